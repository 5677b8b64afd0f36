package controllers

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// slowStart is the time after which a pod that is still pending counts as blocked, whatever the cause.
const slowStart = 5 * time.Minute

// blocked reports whether a Job has no running pod, and something keeps its pods from starting.
func (j job) blocked(now time.Time) bool {
	if len(j.pods) == 0 {
		// The Job controller has had its turn and made no pod, so the API server refuses them.
		return j.Status.StartTime != nil && j.Status.Active == 0
	}
	return !j.running() && slices.ContainsFunc(j.pods, func(pod corev1.Pod) bool {
		_, found := obstacle(pod)
		return found || pod.Status.Phase == corev1.PodPending && now.Sub(pod.CreationTimestamp.Time) >= slowStart
	})
}

// obstacle says what keeps a pod from starting, if the cluster has said so.
func obstacle(pod corev1.Pod) (state, bool) {
	switch scheduling := podCondition(pod, corev1.PodScheduled); scheduling.Reason {
	case corev1.PodReasonUnschedulable:
		return working(v1alpha1.ReasonUnschedulable, "no node takes pod %s (%s); lower job.resources, loosen job.nodeSelector, affinity or tolerations, or add a node",
			pod.Name, scheduling.Message), true
	case corev1.PodReasonSchedulingGated:
		return working(v1alpha1.ReasonPending, "pod %s waits for a scheduling gate that the cluster added; see its spec.schedulingGates", pod.Name), true
	}
	// We ask for no init container, so any is a webhook's. Ours cannot start before them.
	for _, injected := range pod.Status.InitContainerStatuses {
		switch waiting := injected.State.Waiting; {
		case cannotPull(waiting):
			return working(v1alpha1.ReasonImagePullBackOff, "pod %s cannot pull %s for the init container %s, which the cluster added; correct that image, or turn the injection off with job.annotations or job.labels",
				pod.Name, injected.Image, injected.Name), true
		case waiting != nil && waiting.Message != "":
			return working(v1alpha1.ReasonPending, "pod %s cannot start the init container %s, which the cluster added: %s", pod.Name, injected.Name, waiting.Message), true
		}
	}
	switch waiting := container(pod).Waiting; {
	case cannotPull(waiting):
		return working(v1alpha1.ReasonImagePullBackOff, "pod %s cannot pull its image; check the image set at install, and job.imagePullSecrets", pod.Name), true
	case waiting != nil && waiting.Message != "":
		return working(v1alpha1.ReasonPending, "pod %s cannot start: %s", pod.Name, waiting.Message), true
	}
	return state{}, false
}

// cannotPull covers the kubelet's ErrImagePull, ImagePullBackOff, ErrImageNeverPull and InvalidImageName.
func cannotPull(waiting *corev1.ContainerStateWaiting) bool {
	return waiting != nil && strings.Contains(waiting.Reason, "Image")
}

// unfinishedInit returns the name of the init container that a pod has not got past, if any. A
// native sidecar never ends, and is passed once it is ready.
func unfinishedInit(pod corev1.Pod) string {
	for _, status := range pod.Status.InitContainerStatuses {
		if exit := status.State.Terminated; !status.Ready && (exit == nil || exit.ExitCode != 0) {
			return status.Name
		}
	}
	return ""
}
