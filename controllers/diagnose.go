package controllers

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// job is a Job as observed. Its methods go by our own container, because a mesh's sidecar can keep
// a pod, and so the Job, alive for ever.
type job struct {
	*batchv1.Job
	// pods are its own, newest first.
	pods []corev1.Pod
	// refusal is why the API server will not create its pods.
	refusal string
	// verdict is why Kueue has not admitted it.
	verdict string
}

func (j job) run() ledger.ID  { return ledger.ID(j.Annotations[runAnnotation]) }
func (j job) suspended() bool { return ptr.Deref(j.Spec.Suspend, false) }

func (j job) condition(kinds ...batchv1.JobConditionType) *batchv1.JobCondition {
	for i, condition := range j.Status.Conditions {
		if slices.Contains(kinds, condition.Type) && condition.Status == corev1.ConditionTrue {
			return &j.Status.Conditions[i]
		}
	}
	return nil
}

// From Kubernetes 1.31, Failed and Complete wait until every pod has stopped, which on a lost node
// is never. FailureTarget and SuccessCriteriaMet give the same verdicts at once.
func (j job) failure() *batchv1.JobCondition {
	return j.condition(batchv1.JobFailureTarget, batchv1.JobFailed)
}

func (j job) complete() bool {
	return j.condition(batchv1.JobSuccessCriteriaMet, batchv1.JobComplete) != nil
}

func (j job) finished() bool { return j.complete() || j.failure() != nil }

// running leaves out a pod that is being deleted. On a lost node it shows as running for ever, and
// its Job does not replace it.
func (j job) running() bool {
	return !j.finished() && slices.ContainsFunc(j.pods, func(pod corev1.Pod) bool {
		return container(pod).Running != nil && pod.DeletionTimestamp == nil
	})
}

func (j job) succeeded() bool {
	indexes := map[string]bool{}
	for _, pod := range j.pods {
		if exit := container(pod).Terminated; exit != nil && exit.ExitCode == 0 {
			indexes[pod.Annotations[batchv1.JobCompletionIndexAnnotation]] = true
		}
	}
	return j.complete() || len(indexes) >= int(ptr.Deref(j.Spec.Completions, 1))
}

func container(pod corev1.Pod) corev1.ContainerState {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == containerName {
			return status.State
		}
	}
	return corev1.ContainerState{}
}

// crashed reports whether a pod or its container failed, unless it was disrupted or deleted.
func crashed(pod corev1.Pod) bool {
	exit := container(pod).Terminated
	failed := exit != nil && exit.ExitCode != 0 || exit == nil && pod.Status.Phase == corev1.PodFailed
	return failed && pod.DeletionTimestamp == nil && podCondition(pod, corev1.DisruptionTarget).Status != corev1.ConditionTrue
}

func podCondition(pod corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.PodCondition{}
}

// fault says why a Job whose run is not in the bucket has ended, if it has. The fault is at work if
// another attempt may cure it.
func (j job) fault() (state, bool) {
	failure := j.failure()
	keptAlive := slices.ContainsFunc(j.pods, func(pod corev1.Pod) bool {
		return crashed(pod) && pod.Status.Phase == corev1.PodRunning && len(pod.Status.ContainerStatuses) > 1
	})
	switch {
	case j.succeeded():
		return working(v1alpha1.ReasonJobFailed, "Job %s succeeded, but its run is not in the bucket", j.Name), true
	case failure == nil && !keptAlive:
		return state{}, false
	case failure != nil && failure.Reason == batchv1.JobReasonDeadlineExceeded:
		return working(v1alpha1.ReasonDeadlineExceeded, "Job %s took too long; raise job.deadline, job.resources or job.shards", j.Name), true
	}
	if worst, ok := j.worstCrash(); ok {
		return worst, true
	}
	return working(v1alpha1.ReasonJobFailed, "Job %s failed, and its pods are gone", j.Name), true
}

// worstCrash explains the newest crash that a retry cannot cure, or else the newest.
func (j job) worstCrash() (worst state, found bool) {
	for _, pod := range j.pods {
		if crashed(pod) {
			explained := explainCrash(pod)
			if explained.condition != v1alpha1.ConditionReconciling {
				return explained, true
			}
			if !found {
				worst, found = explained, true
			}
		}
	}
	return worst, found
}

// explainCrash repeats only what the engine or the kubelet wrote, since other output could hold a record.
func explainCrash(pod corev1.Pod) state {
	exit := ptr.Deref(container(pod).Terminated, corev1.ContainerStateTerminated{})
	failure, written := dispatch.ParseFailure(exit.Message)
	switch {
	case exit.Reason == "OOMKilled":
		return stalled(v1alpha1.ReasonOOMKilled, `pod %s ran out of memory; raise job.resources.limits.memory ("dropout check" estimates the need)`, pod.Name)
	case pod.Status.Message != "":
		// The pod outgrew its ephemeral storage, or its node did not admit it.
		return working(v1alpha1.ReasonJobFailed, "its node stopped pod %s (%s); check job.resources", pod.Name, pod.Status.Message)
	case exit.ExitCode == 0 && unfinishedInit(pod) != "":
		return working(v1alpha1.ReasonJobFailed, "pod %s failed in the init container %s, which the cluster added; see that container's log", pod.Name, unfinishedInit(pod))
	case exit.ExitCode == 0:
		return working(v1alpha1.ReasonJobFailed, "pod %s failed before the run began; see its events", pod.Name)
	case !written:
		return working(v1alpha1.ReasonJobFailed, "pod %s exited with code %d; see its log", pod.Name, exit.ExitCode)
	case failure.Kind == dispatch.BadInput:
		return stalled(v1alpha1.ReasonBadInput, "%s", failure.Message)
	case failure.Kind == dispatch.StaleSnapshot:
		return ready(v1alpha1.ReasonWaitingForSnapshot, "%s", failure.Message)
	case failure.Kind == dispatch.Denied:
		// The operator got in with the same Secret, so a token expired or a policy is too narrow.
		// Neither cure is a change that the operator could see.
		return working(v1alpha1.ReasonAccessDenied, "%s", failure.Message)
	case failure.Kind == dispatch.Refused:
		return working(v1alpha1.ReasonStorageError, "%s", failure.Message)
	}
	return working(v1alpha1.ReasonJobFailed, "%s", failure.Message)
}

// state says what a Job that has not ended is doing or waiting for.
func (j job) state() state {
	switch {
	case j.suspended():
		return j.inQueue()
	case j.running():
		return working(v1alpha1.ReasonRunning, "Job %s is working on run %s", j.Name, j.run())
	case j.refusal != "":
		reason, cure := explainRefusal(j.refusal)
		return working(reason, "%s; %s", j.refusal, cure)
	}
	for _, pod := range j.pods {
		switch found, blocked := obstacle(pod); {
		case container(pod).Running != nil:
			return working(v1alpha1.ReasonPending, "pod %s is being deleted; if that lasts, check its node", pod.Name)
		case blocked:
			return found
		case pod.Status.Phase == corev1.PodPending && unfinishedInit(pod) != "":
			return working(v1alpha1.ReasonPending, "pod %s waits for the init container %s, which the cluster added", pod.Name, unfinishedInit(pod))
		}
	}
	if worst, ok := j.worstCrash(); ok && worst.condition != v1alpha1.ConditionReady {
		return working(worst.reason, "%s", worst.message)
	}
	return working(v1alpha1.ReasonPending, "Job %s is starting", j.Name)
}

// explainRefusal reads the API server's refusal of a Job or a pod.
func explainRefusal(message string) (reason, cure string) {
	if strings.Contains(message, " quota") { // With the space, it is no part of a name.
		return v1alpha1.ReasonQuotaExceeded, "raise the namespace's quota, or fit job.resources to it"
	}
	return v1alpha1.ReasonJobRejected, "correct spec.job, or the policy that refuses it"
}
