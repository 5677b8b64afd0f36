// Package controllers keeps each DropoutSelection's list published for the current term.
//
// Nothing fires, so nothing can be missed. A reconcile observes the calendar, the Jobs and the
// bucket; decides, in pure functions, what should be published and whether a run is due; acts; and
// reports in status. The bucket is the record, and the training happens in Jobs.
package controllers

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// workTimeout keeps a server that never answers from holding a worker.
const workTimeout = 2 * time.Minute

type reconciler struct {
	Options
	// cached writes, and reads Jobs and pods from the cache.
	cached client.Client
	// live reads from the API server: Secrets, which must not be cached, and the resource itself,
	// so that a stale pin or back-off is never acted on.
	live   client.Reader
	events events.EventRecorder
	clock  clock.PassiveClock
	open   opener

	slots    slots
	overview overview
	courier  courier
}

// Reconcile brings one resource a step closer to having the current term's list.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	selection := new(v1alpha1.DropoutSelection)
	if err := r.live.Get(ctx, request.NamespacedName, selection); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	} else if err != nil || selection.DeletionTimestamp != nil {
		r.overview.forget(request.NamespacedName)
		r.courier.forget(request.NamespacedName, r.courier.receipts(request.NamespacedName))
		return reconcile.Result{}, nil
	}
	selection.Spec.Job = withDefaults(selection.Spec.Job, r.JobDefaults)
	work, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()

	seen, err := r.observe(work, selection)
	defer seen.close()
	todo := unchanged(selection)
	if err == nil {
		todo = decide(seen, r.Options)
		err = r.act(work, seen, &todo)
	}
	if err != nil {
		todo.state = stateOf(err)
	}

	switch err := r.conclude(ctx, seen, describe(seen, todo)); {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: time.Second}, nil
	case err != nil:
		return reconcile.Result{}, client.IgnoreNotFound(err)
	case todo.state.passing():
		return reconcile.Result{}, todo.state
	}
	return reconcile.Result{RequeueAfter: nextLook(seen, todo, r.PollInterval)}, nil
}
