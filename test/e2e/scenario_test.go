//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/minio/minio-go/v7"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

const (
	secretName = "registrar-s3"
	patience   = 4 * time.Minute
	// tasks is the number in a scenario's run: five folds for each of two samplers.
	tasks = 10
)

// scenario is a small resource with a namespace, a bucket and a link to S3 of its own.
type scenario struct {
	*testing.T
	selection *v1alpha1.DropoutSelection
	bucket    storage.Store
	link      *link
}

func newScenario(t *testing.T, name string) *scenario {
	check(createNamespace(name))
	createSecret(t, name)
	s := &scenario{T: t, bucket: newBucket(t, name), link: newLink(t)}
	_, cohort := synthetic.Flat(1, 12, 0)
	cohort.Path = "snapshots/cohort.csv"
	s.upload(cohort.Path, 1)
	s.selection = &v1alpha1.DropoutSelection{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "students"},
		Spec: v1alpha1.DropoutSelectionSpec{
			Storage:   v1alpha1.Storage{Endpoint: s.link.endpoint, Bucket: name, SecretRef: &v1alpha1.LocalReference{Name: secretName}},
			Cohort:    cohort,
			Selection: spec.Selection{Learners: []string{"tree", "lasso"}, Samplers: []string{"none", "smote"}},
			Job:       v1alpha1.Job{Resources: v1alpha1.Resources{Requests: v1alpha1.Amounts{CPU: new(resource.MustParse("20m"))}}},
		},
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(kubectl("get", "dropoutselections,jobs,pods,events", "--namespace", name))
		}
		_ = cluster.Delete(context.Background(), s.selection)
	})
	return s
}

func createNamespace(name string) error {
	labels := map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
	return cluster.Create(context.Background(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}})
}

func createSecret(t *testing.T, namespace string) {
	check(cluster.Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: secretName},
		StringData: map[string]string{storage.AccessKeyIDName: keys.AccessKeyID, storage.SecretAccessKeyName: keys.SecretAccessKey},
	}))
}

func newBucket(t *testing.T, name string) storage.Store {
	check(admin.MakeBucket(t.Context(), name, minio.MakeBucketOptions{}))
	return s3test.Open(t, storage.Connection{Endpoint: s3.String(), Bucket: name}, keys)
}

func (s *scenario) upload(key string, seed uint64) {
	files, _ := synthetic.Flat(1500, 12, seed)
	check(s.bucket.Put(s.Context(), key, files["cohort.csv"], storage.Always))
}

func (s *scenario) manifestFile() string {
	file := filepath.Join(s.TempDir(), "selection.json")
	check(os.WriteFile(file, must(json.Marshal(s.selection)), 0o600))
	return file
}

func (s *scenario) apply() { must(kubectl("apply", "--server-side", "--filename", s.manifestFile())) }

// startAndPause applies the resource, and returns a running pod once half the tasks are done and the rest wait.
func (s *scenario) startAndPause() *corev1.Pod {
	s.Helper()
	s.link.pauseAfter(tasks / 2)
	s.apply()
	var paused *corev1.Pod
	s.eventually(func() error {
		var pods corev1.PodList
		check(cluster.List(s.Context(), &pods, client.InNamespace(s.selection.Namespace)))
		for _, pod := range pods.Items {
			if s.link.isWaiting() && pod.Status.Phase == corev1.PodRunning {
				paused = &pod
				return nil
			}
		}
		return fmt.Errorf("none of %d pods is halfway", len(pods.Items))
	})
	return paused
}

// resumeWithout lets the other pods go on once this one is dead.
func (s *scenario) resumeWithout(pod *corev1.Pod) {
	s.Helper()
	s.eventually(func() error {
		// The kubelet lets a pod be removed only when its containers have stopped.
		if err := cluster.Get(s.Context(), client.ObjectKeyFromObject(pod), new(corev1.Pod)); !apierrors.IsNotFound(err) {
			return fmt.Errorf("pod %s lives on", pod.Name)
		}
		return nil
	})
	s.link.resume()
}

func (s *scenario) eventually(attempt func() error) {
	s.Helper()
	deadline := time.Now().Add(patience)
	for err := attempt(); err != nil; err = attempt() {
		if time.Now().After(deadline) {
			s.Fatal(err)
		}
		time.Sleep(500 * time.Millisecond)
	}
}

// awaitOutput waits until kubectl prints exactly this.
func (s *scenario) awaitOutput(want string, args ...string) {
	s.Helper()
	s.eventually(func() error {
		got, err := kubectl(args...)
		if err == nil && got != want {
			return fmt.Errorf("kubectl %s prints %q, want %q", args, got, want)
		}
		return err
	})
}

func (s *scenario) awaitStatus(accept func(v1alpha1.DropoutSelectionStatus) bool) v1alpha1.DropoutSelectionStatus {
	s.Helper()
	var live v1alpha1.DropoutSelection
	s.eventually(func() error {
		live = v1alpha1.DropoutSelection{}
		check(cluster.Get(s.Context(), client.ObjectKeyFromObject(s.selection), &live))
		if live.Status.ObservedGeneration != live.Generation || !accept(live.Status) {
			return fmt.Errorf("the conditions stay at %+v", live.Status.Conditions)
		}
		return nil
	})
	return live.Status
}

// await returns the status once a condition is true for this reason.
func (s *scenario) await(condition, reason string) v1alpha1.DropoutSelectionStatus {
	s.Helper()
	return s.awaitStatus(func(status v1alpha1.DropoutSelectionStatus) bool {
		found := meta.FindStatusCondition(status.Conditions, condition)
		return found != nil && found.Status == metav1.ConditionTrue && found.Reason == reason
	})
}

// ready waits to be Ready for this reason, and returns the run on which status and bucket agree.
func (s *scenario) ready(reason string) *ledger.Manifest {
	s.Helper()
	current := s.await(v1alpha1.ConditionReady, reason).Current
	book := ledger.New(s.bucket, s.selection.Prefix())
	latest := must(book.Latest(s.Context()))
	run := must(book.Manifest(s.Context(), latest.Run))
	if current == nil || run == nil {
		s.Fatalf("status shows %+v and the bucket %+v", current, latest)
	}
	must(book.ReadFile(s.Context(), run, ledger.ListFile))
	s.equal([]any{current.Run, current.Model, current.Threshold, current.List.Size, current.List.SHA256, latest.Owner},
		[]any{string(run.ID), run.Selected, run.Threshold, run.List.Size, run.Files[ledger.ListFile].SHA256, s.selection.Owner()})
	return run
}

// publishesUndisturbedResult waits for the model and list that the command line makes of the same
// manifest, from one run in which no finished task was repeated.
func (s *scenario) publishesUndisturbedResult() {
	s.Helper()
	run := s.ready(v1alpha1.ReasonPublished)
	done := s.link.work()
	s.equal([]int{done.Tasks, done.RepeatedTasks}, []int{tasks, 0})
	s.sameResult(run, onLaptop(s.T, "--filename", s.manifestFile()))
	s.equal(len(must(ledger.New(s.bucket, s.selection.Prefix()).Runs(s.Context()))), 1)
	s.eventually(func() error {
		if left := must(s.bucket.List(s.Context(), s.selection.Prefix()+"/scratch/")); len(left) > 0 {
			return fmt.Errorf("scratch still holds %v", left)
		}
		return nil
	})
}

func onLaptop(t *testing.T, args ...string) *ledger.Manifest {
	run := new(ledger.Manifest)
	check(json.Unmarshal([]byte(must(command("dropout", append([]string{"run", "--json", "--out", t.TempDir()}, args...)...))), run))
	return run
}

func (s *scenario) sameResult(got, want *ledger.Manifest) {
	s.Helper()
	if want.List.Size == 0 {
		s.Error("nobody is listed")
	}
	for _, name := range []string{ledger.ModelFile, ledger.ListFile, ledger.ScoresFile} {
		s.equal(got.Files[name], want.Files[name])
	}
}

func (s *scenario) jobs() []batchv1.Job {
	var jobs batchv1.JobList
	check(cluster.List(s.Context(), &jobs, client.InNamespace(s.selection.Namespace)))
	return jobs.Items
}

func (s *scenario) equal(got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("(-want +got):\n%s", diff)
	}
}
