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
func (r *reconciler) nextInQueue(ctx context.Context, _ client.Object) []reconcile.Request {
	var all v1alpha1.DropoutSelectionList
	if r.cached.List(ctx, &all, client.UnsafeDisableDeepCopy) != nil {
		return nil
	}
	type waiting struct {
		name  types.NamespacedName
		since time.Time
	}
	var queue []waiting
	for i := range all.Items {
		selection := &all.Items[i]
		condition := meta.FindStatusCondition(selection.Status.Conditions, v1alpha1.ConditionReady)
		if condition != nil && condition.Reason == v1alpha1.ReasonQueued && selection.Status.Active == nil {
			queue = append(queue, waiting{client.ObjectKeyFromObject(selection), condition.LastTransitionTime.Time})
		}
	}
	slices.SortFunc(queue, func(a, b waiting) int { return a.since.Compare(b.since) })
	requests := make([]reconcile.Request, min(len(queue), r.MaxRuns))
	for i := range requests {
		requests[i].NamespacedName = queue[i].name
	}
	return requests
}
