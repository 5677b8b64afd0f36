//go:build e2e

package e2e

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// It runs alone, before the parallel tests, since they share the operator.
func TestKilledOperator(t *testing.T) {
	s := newScenario(t, "killed-operator")
	s.startAndPause()
	job := s.jobs()[0]
	must(kubectl("delete", "pods", "--all", "--namespace", operatorNamespace, "--grace-period=0", "--force"))
	s.link.resume()
	s.publishesUndisturbedResult()
	if jobs := s.jobs(); len(jobs) != 1 || jobs[0].UID != job.UID {
		t.Errorf("the new operator did not adopt the Job: there are %d", len(jobs))
	}
}

func TestKilledPod(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "killed-pod")
	pod := s.startAndPause()
	check(cluster.Delete(t.Context(), pod, client.GracePeriodSeconds(1)))
	s.resumeWithout(pod)
	s.publishesUndisturbedResult()
}

func TestKilledShard(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "killed-shard")
	s.selection.Spec.Job.Shards = 4
	pod := s.startAndPause()
	s.equal(*s.jobs()[0].Spec.Completions, int32(4))
	s.awaitStatus(func(status v1alpha1.DropoutSelectionStatus) bool {
		return status.Active != nil && status.Active.Progress != nil && status.Active.Progress.Done == tasks/2 && status.Active.Progress.Total == tasks
	})
	check(cluster.Delete(t.Context(), pod, client.GracePeriodSeconds(1)))
	s.resumeWithout(pod)
	s.publishesUndisturbedResult()
}

func TestDeletedJob(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "deleted-job")
	pod := s.startAndPause()
	must(kubectl("delete", "jobs", "--all", "--namespace", s.selection.Namespace))
	s.resumeWithout(pod)
	s.publishesUndisturbedResult()
}

func TestStorageCutOff(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "cut-off")
	pod := s.startAndPause()
	s.link.setCut(true)
	s.link.resume()
	s.await(v1alpha1.ConditionReconciling, v1alpha1.ReasonStorageUnavailable)
	must(kubectl("wait", "pod/"+pod.Name, "--namespace", pod.Namespace, "--for=jsonpath={.status.phase}="+string(corev1.PodFailed), "--timeout", patience.String()))
	s.link.setCut(false)
	s.publishesUndisturbedResult()
}

func TestOutOfMemory(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "out-of-memory")
	s.selection.Spec.Job.Resources.Limits.Memory = new(resource.MustParse("10Mi"))
	s.apply()
	failure := s.await(v1alpha1.ConditionStalled, v1alpha1.ReasonOOMKilled).Failure
	s.equal(strings.Contains(failure.Message, "job.resources.limits.memory"), true)

	s.selection.Spec.Job.Resources.Limits.Memory = new(resource.MustParse("512Mi"))
	s.apply()
	s.publishesUndisturbedResult()
}

func TestBadInputIsNamedAndNotRetried(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "bad-input")
	key := s.selection.Spec.Cohort.Path
	check(s.bucket.Put(t.Context(), key, []byte("a,b\n1,2\n"), storage.Always))
	s.apply()
	status := s.await(v1alpha1.ConditionStalled, v1alpha1.ReasonBadInput)
	if !strings.Contains(status.Failure.Message, key) || status.Failure.RetryAt != nil || status.Current != nil {
		t.Errorf("the failure is %+v", status.Failure)
	}
	s.equal(s.link.work().Downloads, 1)

	s.upload(key, 1)
	s.publishesUndisturbedResult()
}

func TestTheBucketIsTheRecord(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "record")
	s.apply()
	published := s.ready(v1alpha1.ReasonPublished)
	before, job := s.link.work(), s.jobs()[0]
	returnsUntrained := func() {
		t.Helper()
		must(kubectl("delete", "--filename", s.manifestFile()))
		s.apply()
		s.equal(s.ready(v1alpha1.ReasonPublished), published)
		s.equal(s.link.work(), before)
		for _, found := range s.jobs() { // the first may not have been collected yet
			s.equal(found.UID, job.UID)
		}
	}
	returnsUntrained()

	original := s.bucket
	s.bucket, s.selection.Spec.Storage.Bucket = newBucket(t, "record-copy"), "record-copy"
	for _, object := range must(original.List(t.Context(), "")) {
		data := must(storage.ReadAll(t.Context(), original, object, object.Size))
		check(s.bucket.Put(t.Context(), object.Key, data, storage.Always))
	}
	returnsUntrained()
}
