package controllers

import (
	"cmp"
	"context"
	"errors"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// jobsOf returns the Jobs that the resource owns, and never another's that carry its labels.
func (r *reconciler) jobsOf(ctx context.Context, selection *v1alpha1.DropoutSelection) ([]job, error) {
	var jobs batchv1.JobList
	var pods corev1.PodList
	within, labelled := client.InNamespace(selection.Namespace), client.MatchingLabels(labelsOf(selection))
	if err := errors.Join(r.cached.List(ctx, &jobs, within, labelled), r.cached.List(ctx, &pods, within, labelled)); err != nil {
		return nil, err
	}
	var owned []job
	for i := range jobs.Items {
		j := job{Job: &jobs.Items[i]}
		if !metav1.IsControlledBy(j.Job, selection) {
			continue
		}
		j.pods = slices.DeleteFunc(slices.Clone(pods.Items), func(pod corev1.Pod) bool { return !metav1.IsControlledBy(&pod, j.Job) })
		slices.SortFunc(j.pods, func(a, b corev1.Pod) int {
			return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
		})
		if j.Status.StartTime != nil && j.Status.Active == 0 && !j.finished() && !j.suspended() {
			var err error
			if j.refusal, err = r.podRefusal(ctx, j.Job); err != nil {
				return nil, err
			}
		}
		if j.suspended() && j.Labels[queueLabel] != "" {
			j.verdict = r.queueVerdict(ctx, j.Job)
		}
		owned = append(owned, j)
	}
	return owned, nil
}

// podRefusal returns why the API server refuses a Job's pods, which only an event records.
func (r *reconciler) podRefusal(ctx context.Context, of *batchv1.Job) (string, error) {
	var events corev1.EventList
	err := r.live.List(ctx, &events, client.InNamespace(of.Namespace),
		client.MatchingFields{"involvedObject.uid": string(of.UID), "reason": "FailedCreate"})
	if err != nil || len(events.Items) == 0 {
		return "", err
	}
	return events.Items[len(events.Items)-1].Message, nil
}
