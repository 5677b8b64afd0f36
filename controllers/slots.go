package controllers

import (
	"context"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// slots caps the runs across the operator. The Jobs themselves are the count, so it survives a restart.
type slots struct{ starting sync.Mutex }

// take calls create if there is room for the Job. One that waits in Kueue's queue needs none.
func (s *slots) take(ctx context.Context, cache client.Reader, limit int, j *batchv1.Job, create func() error) error {
	s.starting.Lock()
	defer s.starting.Unlock()
	var all batchv1.JobList
	if err := cache.List(ctx, &all, client.MatchingLabels{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy}, client.UnsafeDisableDeepCopy); err != nil {
		return apiFault("counting the runs", err)
	}
	others := map[types.UID]bool{}
	for i := range all.Items {
		if other := &all.Items[i]; holdsSlot(other) {
			others[metav1.GetControllerOf(other).UID] = true
		}
	}
	delete(others, metav1.GetControllerOf(j).UID)
	if holdsSlot(j) && len(others) >= limit {
		return working(v1alpha1.ReasonQueued, "waiting for one of the operator's %d slots for runs", limit)
	}
	if err := create(); err != nil {
		return err
	}
	// The next count must include this Job. If the cache is slower than this, the cap gives way.
	_ = wait.PollUntilContextTimeout(ctx, 2*time.Millisecond, 5*time.Second, true, func(ctx context.Context) (bool, error) {
		err := cache.Get(ctx, client.ObjectKeyFromObject(j), new(batchv1.Job))
		return err == nil, client.IgnoreNotFound(err)
	})
	return nil
}

func holdsSlot(object client.Object) bool {
	j, isJob := object.(*batchv1.Job)
	owner := metav1.GetControllerOfNoCopy(object)
	return isJob && owner != nil && owner.Kind == v1alpha1.Kind && !job{Job: j}.finished() && !job{Job: j}.suspended()
}

// slotFreed passes the events after which a queued resource may start.
var slotFreed = predicate.Funcs{
	CreateFunc: func(event.CreateEvent) bool { return false },
	UpdateFunc: func(e event.UpdateEvent) bool { return holdsSlot(e.ObjectOld) && !holdsSlot(e.ObjectNew) },
	DeleteFunc: func(e event.DeleteEvent) bool { return holdsSlot(e.Object) },
}

// nextInQueue returns the resources that have waited longest for a slot. Any that it misses poll.
func (r *reconciler) nextInQueue(context.Context, client.Object) []reconcile.Request {
	var queue []reconcile.Request
	since := map[reconcile.Request]time.Time{}
	for name, status := range r.overview.all() {
		condition := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
		if condition.Reason == v1alpha1.ReasonQueued && status.Active == nil {
			request := reconcile.Request{NamespacedName: name}
			queue, since[request] = append(queue, request), condition.LastTransitionTime.Time
		}
	}
	slices.SortFunc(queue, func(a, b reconcile.Request) int { return since[a].Compare(since[b]) })
	return queue[:min(len(queue), r.MaxRuns)]
}
