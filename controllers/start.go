package controllers

import (
	"cmp"
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// quotaLag is how long a quota may go on counting a Job that has been deleted.
const quotaLag = time.Minute

func (r *reconciler) replaceJobs(ctx context.Context, f *facts, p *plan) error {
	err := r.removeJobs(ctx, p.remove)
	if p.start == nil {
		return cmp.Or(err, r.keepJob(ctx, f, p))
	}
	if err == nil {
		err = r.takeSlot(ctx, p.start, func() error { return r.createJob(ctx, f.selection, p.start) })
	}
	switch {
	case err == nil:
	case stateOf(err).reason == v1alpha1.ReasonQuotaExceeded:
		return r.awaitQuota(ctx, f, p, stateOf(err))
	case f.awaited(p.start.Name) != nil:
		p.active = f.awaited(p.start.Name)
	default:
		p.active = nil
	}
	return err
}

// keepJob lets the active Job go on if it has a slot. Otherwise it is deleted, and its resource waits.
func (r *reconciler) keepJob(ctx context.Context, f *facts, p *plan) error {
	if p.active == nil || f.job(p.active.Job) == nil {
		return nil
	}
	active := f.job(p.active.Job)
	refusal := r.regainSlot(ctx, *active)
	if refusal == nil || stateOf(refusal).reason != v1alpha1.ReasonQueued {
		return refusal
	}
	if err := r.removeJobs(ctx, []*batchv1.Job{active.Job}); err != nil {
		return err
	}
	p.active = nil
	return refusal
}

// awaitQuota makes room by deleting the resource's own earlier Jobs. Status goes on naming the Job
// that is due, which is how the next look knows that the shards are done.
func (r *reconciler) awaitQuota(ctx context.Context, f *facts, p *plan, refusal state) error {
	p.active = cmp.Or(f.awaited(p.start.Name), p.active)
	if since := p.active.PendingSince; since == nil || f.now.Sub(since.Time) < quotaLag {
		p.active.PendingSince = cmp.Or(since, stamp(f.now))
		refusal.condition = v1alpha1.ConditionReconciling
	}
	return cmp.Or(r.removeJobs(ctx, f.jobsBut(p.start.Name)), error(refusal))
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
	if err := r.requestResources(ctx, j); err != nil {
		return err
	}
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
