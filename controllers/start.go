package controllers

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

func (r *reconciler) replaceJobs(ctx context.Context, f *facts, p *plan) error {
	err := r.removeJobs(ctx, p.remove)
	if p.start == nil {
		return err
	}
	if err == nil {
		err = r.slots.take(ctx, r.cached, r.MaxRuns, p.start, func() error { return r.createJob(ctx, f.selection, p.start) })
	}
	if err != nil {
		p.active = nil
	}
	return err
}

func (r *reconciler) removeJobs(ctx context.Context, jobs []*batchv1.Job) error {
	for _, j := range jobs {
		// The UID spares a successor of the same name that the cache has yet to show.
		err := r.cached.Delete(ctx, j, client.Preconditions{UID: &j.UID}, client.PropagationPolicy(metav1.DeletePropagationBackground))
		if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
			return apiFault("deleting Job "+j.Name, err)
		}
	}
	return nil
}

func (r *reconciler) createJob(ctx context.Context, selection *v1alpha1.DropoutSelection, j *batchv1.Job) error {
	err := r.cached.Create(ctx, j)
	switch {
	case apierrors.IsAlreadyExists(err):
		var existing batchv1.Job
		if err = r.live.Get(ctx, client.ObjectKeyFromObject(j), &existing); err == nil &&
			(!metav1.IsControlledBy(&existing, selection) || existing.Labels[v1alpha1.ManagedByLabel] != v1alpha1.ManagedBy) {
			return stalled(v1alpha1.ReasonJobRejected, "a Job named %s exists and is not this resource's; delete it", j.Name)
		}
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err), apierrors.IsBadRequest(err):
		reason, cure := explainRefusal(err.Error())
		return stalled(reason, "%v; %s", err, cure)
	}
	return apiFault("creating Job "+j.Name, err)
}
