package controllers

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// staleCache lists nothing.
type staleCache struct{ client.Client }

func (staleCache) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

func shards(count int32) edit {
	return func(s *v1alpha1.DropoutSelection) { s.Spec.Job.Shards = count }
}

// restart takes the two looks that clear the old Job away and start the next.
func (w *world) restart() {
	w.Helper()
	w.expect(inProgress, v1alpha1.ReasonPending)
	w.expect(inProgress, v1alpha1.ReasonPending)
}

func (w *world) removeJob(j *batchv1.Job) { must(w, w.removeJobs(w.Context(), []*batchv1.Job{j})) }

func TestFailedAttempts(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"bad input shows in the engine's words and waits for a corrected snapshot": func(w *world) {
			w.apply()
			w.reconcile()
			w.crash(failedWith(dispatch.BadInput, "cohort.csv has no column status"))
			w.expect(broken, v1alpha1.ReasonBadInput, "cohort.csv has no column status")
			w.removeJob(&w.jobs()[0])
			w.pass(365 * day)
			w.expect(broken, v1alpha1.ReasonBadInput)
			w.expectUnfinished(0)
			if history := w.selection.Status.History; len(history) != 1 || history[0].Outcome != v1alpha1.OutcomeFailed {
				w.Errorf("the history is %+v", history)
			}
			w.upload("cohort.csv", "corrected")
			w.run()
		},
		"a passing fault backs off": func(w *world) {
			w.apply()
			w.reconcile()
			for i, wait := range []time.Duration{30 * time.Second, 2 * time.Minute, 10 * time.Minute} {
				health := inProgress
				if i == 2 {
					health = broken
				}
				w.crash(failedWith(dispatch.Passing, "the server failed"))
				w.expect(health, v1alpha1.ReasonJobFailed, "the server failed")
				w.pass(wait - time.Second)
				if next := w.reconcile(); next != time.Second {
					w.Fatalf("after failure %d the next look is in %s", i+1, next)
				}
				w.expectUnfinished(0)
				w.pass(time.Second)
				w.restart()
			}
			w.run()
			if failure := w.selection.Status.Failure; failure != nil {
				w.Errorf("status still holds %+v", failure)
			}
		},
		"running out of memory waits for more": func(w *world) {
			w.apply()
			w.reconcile()
			w.pod(w.activeJob(), exited(137, "OOMKilled", ""))
			w.expect(inProgress, v1alpha1.ReasonOOMKilled)
			w.failJob(w.activeJob(), batchv1.JobReasonBackoffLimitExceeded)
			w.expect(broken, v1alpha1.ReasonOOMKilled, "job.resources.limits.memory")
			w.apply(func(s *v1alpha1.DropoutSelection) {
				s.Spec.Job.Resources.Limits.Memory = new(resource.MustParse("4Gi"))
			})
			w.restart()
			if got := w.activeJob().Spec.Template.Spec.Containers[0].Resources.Limits.Memory().String(); got != "4Gi" {
				w.Errorf("the limit is %s", got)
			}
		},
		"a deadline names its setting": func(w *world) {
			w.apply()
			w.reconcile()
			w.failJob(w.activeJob(), batchv1.JobReasonDeadlineExceeded)
			w.expect(inProgress, v1alpha1.ReasonDeadlineExceeded, "job.deadline")
		},
		"a verdict counts before the pods have stopped": func(w *world) {
			w.apply(shards(2))
			w.reconcile()
			j := w.activeJob()
			w.pod(j, runningPod())
			w.pod(j, failedWith(dispatch.BadInput, "one class only"))
			w.finish(j, batchv1.JobReasonPodFailurePolicy, batchv1.JobFailureTarget)
			w.expect(broken, v1alpha1.ReasonBadInput)
			w.reconcile()
			if len(w.jobs()) != 1 {
				w.Error("the Job is gone, and its logs with it")
			}

			w.apply(seed(1))
			w.reconcile()
			w.finish(w.activeJob(), batchv1.JobReasonCompletionsReached, batchv1.JobSuccessCriteriaMet)
			w.reconcile()
			if order := w.orderOf(w.activeJob()); order.Shards != 0 {
				w.Error("the last Job has not started")
			}
		},
		"a Job that succeeds without a run has failed": func(w *world) {
			w.apply()
			w.reconcile()
			w.complete(w.activeJob())
			w.expect(inProgress, v1alpha1.ReasonJobFailed, "not in the bucket")
		},
		"an evicted pod is no failure": func(w *world) {
			w.apply()
			w.reconcile()
			evicted := withSidecar(exited(137, "Error", ""))
			evicted.Conditions = []corev1.PodCondition{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}}
			w.pod(w.activeJob(), evicted)
			w.expect(inProgress, v1alpha1.ReasonPending)
		},
		"a pod on a lost node does not hold the run for ever": func(w *world) {
			w.apply()
			w.reconcile()
			pod := w.pod(w.activeJob(), runningPod())
			w.expect(inProgress, v1alpha1.ReasonRunning)
			pod.Finalizers = []string{batchv1.JobTrackingFinalizer}
			must(w, admin.Update(w.Context(), pod))
			must(w, admin.Delete(w.Context(), pod))
			w.expect(inProgress, v1alpha1.ReasonPending, "check its node")
			w.pass(defaultPendingDeadline)
			w.expect(inProgress, v1alpha1.ReasonPending, "job.pendingDeadline")
			w.reconcile()
			w.expectUnfinished(0)
			w.pass(time.Minute)
			w.run()
		},
		"a pod that its node stops shows the node's words": func(w *world) {
			w.apply()
			for i, status := range []corev1.PodStatus{failedWith(dispatch.Passing, "context canceled"), {Phase: corev1.PodFailed}} {
				w.apply(seed(int64(i)))
				w.reconcile()
				status.Message = "no room"
				w.crash(status)
				w.expect(inProgress, v1alpha1.ReasonJobFailed, "no room", "job.resources")
			}
		},
		"what the bucket refused is tried again unasked": func(w *world) {
			w.apply()
			w.reconcile()
			w.crash(failedWith(dispatch.Refused, "the object is archived"))
			w.expect(inProgress, v1alpha1.ReasonStorageError, "archived", "attempt 2")
			w.pass(time.Minute)
			w.restart()
		},
		"a pod that stays pending has a reason and a deadline": func(w *world) {
			w.apply()
			w.reconcile()
			w.pod(w.activeJob(), corev1.PodStatus{Conditions: []corev1.PodCondition{{
				Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: "Insufficient memory",
			}}})
			w.pass(29 * time.Minute)
			w.expect(inProgress, v1alpha1.ReasonUnschedulable, "Insufficient memory", "lower job.resources")
			w.pass(time.Minute)
			w.expect(inProgress, v1alpha1.ReasonUnschedulable, "job.pendingDeadline")
			w.expect(inProgress, v1alpha1.ReasonUnschedulable, "attempt 2")
			w.expectUnfinished(0)
			w.pass(time.Minute)
			w.run()
		},
		"an image that cannot be pulled is cured by an upgrade": func(w *world) {
			w.apply()
			w.reconcile()
			w.pod(w.activeJob(), podWith(corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}))
			w.expect(inProgress, v1alpha1.ReasonImagePullBackOff, "job.imagePullSecrets")
			w.Image = "localhost/dropout:2"
			w.restart()
			if got := w.activeJob().Spec.Template.Spec.Containers[0].Image; got != w.Image {
				w.Errorf("the image is %s", got)
			}
		},
		"a quota shows": func(w *world) {
			w.apply()
			w.reconcile()
			j := w.activeJob()
			w.finish(j, "")
			must(w, admin.Create(w.Context(), &corev1.Event{
				ObjectMeta:     metav1.ObjectMeta{Namespace: j.Namespace, Name: j.Name},
				InvolvedObject: corev1.ObjectReference{Namespace: j.Namespace, Kind: "Job", Name: j.Name, UID: j.UID},
				Reason:         "FailedCreate", Message: "Error creating: exceeded quota: compute",
			}))
			w.expect(inProgress, v1alpha1.ReasonQuotaExceeded, "compute", "raise the namespace's quota")
		},
		"a Job that the API server refuses shows": func(w *world) {
			w = w.sibling("quota-students")
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Job.NodeSelector = map[string]string{"pool": "no spaces"} })
			w.expect(broken, v1alpha1.ReasonJobRejected, "nodeSelector")
		},
	})
}

func TestJobs(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"a pod is confined, and carries the settings": func(w *world) {
			w.apply(func(s *v1alpha1.DropoutSelection) {
				s.Spec.Job = v1alpha1.Job{
					Labels: map[string]string{"team": "a", v1alpha1.ManagedByLabel: "me"}, Annotations: map[string]string{"mesh": "off"},
					NodeSelector: map[string]string{"pool": "spot"}, Tolerations: []corev1.Toleration{{Key: "spot", Operator: corev1.TolerationOpExists}},
					Affinity: &corev1.Affinity{}, PriorityClassName: "low", ImagePullSecrets: []v1alpha1.LocalReference{{Name: "pull"}},
					Deadline: &metav1.Duration{Duration: time.Hour},
				}
			})
			w.reconcile()
			j := w.activeJob()
			pod, rules := j.Spec.Template, j.Spec.PodFailurePolicy.Rules
			for what, holds := range map[string]bool{
				"no API token":        !*pod.Spec.AutomountServiceAccountToken,
				"read-only root":      *pod.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem,
				"our label wins":      pod.Labels["team"] == "a" && pod.Labels[v1alpha1.ManagedByLabel] == v1alpha1.ManagedBy,
				"annotations":         pod.Annotations["mesh"] == "off",
				"placement":           pod.Spec.NodeSelector["pool"] == "spot" && len(pod.Spec.Tolerations) == 1 && pod.Spec.Affinity != nil,
				"priority and pull":   pod.Spec.PriorityClassName == "low" && pod.Spec.ImagePullSecrets[0].Name == "pull",
				"deadline":            *j.Spec.ActiveDeadlineSeconds == 3600,
				"evictions are free":  rules[0].Action == batchv1.PodFailurePolicyActionIgnore,
				"bad input is final":  rules[1].Action == batchv1.PodFailurePolicyActionFailJob && rules[1].OnExitCodes.Values[0] == 2,
				"no key in the clear": !strings.Contains(j.String(), w.minio.Credentials.SecretAccessKey),
			} {
				if !holds {
					w.Errorf("not so: %s", what)
				}
			}
		},
		"a stale cache starts no second Job": func(w *world) {
			w.apply()
			w.reconcile()
			first := w.activeJob()
			w.cached = staleCache{admin}
			w.expect(inProgress, v1alpha1.ReasonPending)
			if w.activeJob().UID != first.UID {
				w.Error("the Job was replaced")
			}
		},
		"another's Job is neither adopted nor deleted": func(w *world) {
			w.apply()
			w.reconcile()
			foreign := w.activeJob()
			foreign.OwnerReferences = nil
			must(w, admin.Update(w.Context(), foreign))
			w.expect(broken, v1alpha1.ReasonJobRejected, foreign.Name)
			w.apply(seed(1))
			w.run()
			must(w, admin.Get(w.Context(), client.ObjectKeyFromObject(foreign), foreign))
		},
		"a Job is told the gates, and is not replaced when they change": func(w *world) {
			for _, size := range []int32{5, 6} {
				w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.Gates.MaxListSize = size })
				w.reconcile()
				if gates := w.orderOf(w.activeJob()).Policy.Gates; gates.MaxListSize != 5 {
					w.Errorf("the Job has the gates %+v", gates)
				}
			}
		},
		"a deleted Job comes back": func(w *world) {
			w.apply()
			w.reconcile()
			w.removeJob(w.activeJob())
			w.run()
		},
		"long names are shortened and stay apart": func(w *world) {
			for _, end := range []string{"a", "b"} {
				long := w.sibling(strings.Repeat("abcdefghi.", 25) + end)
				long.apply(shards(256))
				long.expect(inProgress, v1alpha1.ReasonPending)
				long.pod(long.activeJob(), runningPod())
				long.expect(inProgress, v1alpha1.ReasonRunning)
			}
		},
		"the manifest decides, although a sidecar keeps the Job alive": func(w *world) {
			w.apply()
			w.reconcile()
			j := w.activeJob()
			w.commit(w.orderOf(j))
			w.pod(j, withSidecar(exited(0, "Completed", "")))
			w.expect(current, v1alpha1.ReasonPublished)
			w.expectUnfinished(1)
			w.pass(2 * exitGrace)
			w.reconcile()
			w.expectUnfinished(0)

			w.apply(seed(1))
			w.reconcile()
			w.pod(w.activeJob(), withSidecar(failedWith(dispatch.BadInput, "one class only")))
			w.expect(broken, v1alpha1.ReasonBadInput, "one class only")
		},
		"shards come first, then one Job writes the run": func(w *world) {
			w.apply(shards(4))
			w.reconcile()
			indexed := w.activeJob()
			order := w.orderOf(indexed)
			if *indexed.Spec.CompletionMode != batchv1.IndexedCompletion || *indexed.Spec.Parallelism != 4 || indexed.Spec.BackoffLimitPerIndex == nil || order.Shards != 4 {
				w.Fatalf("the Job is %+v, with %d shards in its order", indexed.Spec, order.Shards)
			}
			w.pod(indexed, runningPod())
			for index := range 2 {
				must(w, w.ledger().ReportProgress(w.Context(), order.ID, &ledger.Shard{Index: index, Count: 4}, ledger.Progress{Done: 3, Total: 40}))
			}
			w.expect(inProgress, v1alpha1.ReasonRunning)
			if diff := cmp.Diff(&v1alpha1.Progress{Done: 6, Total: 40}, w.selection.Status.Active.Progress); diff != "" {
				w.Error(diff)
			}
			w.complete(indexed)
			w.expect(inProgress, v1alpha1.ReasonPending)
			if final := w.orderOf(w.activeJob()); final.Shards != 0 || final.ID != order.ID {
				w.Errorf("the last Job has the order %+v", final)
			}
			w.run()
		},
		"time in Kueue's queue counts towards no deadline": func(w *world) {
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Job.Labels = map[string]string{queueLabel: "research"} })
			w.reconcile()
			w.pass(7 * day)
			w.expect(inProgress, v1alpha1.ReasonQueued, "suspended")
			admitted := w.activeJob()
			admitted.Spec.Suspend = new(false)
			must(w, admin.Update(w.Context(), admitted))
			w.pass(7 * day)
			w.run()
		},
	})
}
