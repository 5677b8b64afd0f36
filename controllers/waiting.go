package controllers

import (
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// A free slot is offered to this many waiting resources in turn, since the first may be unable to
// take it. The rest poll.
const (
	offers        = 25
	offerInterval = time.Second
)

// mayHoldSlot is what a Job or a pod shows on its own. When it turns false, a slot may be free.
func mayHoldSlot(object client.Object) bool {
	switch object := object.(type) {
	case *batchv1.Job:
		return wantsSlot(object) && (object.Status.StartTime == nil || object.Status.Active > 0)
	case *corev1.Pod:
		_, found := obstacle(*object)
		return !found
	}
	return false
}

// offerSlots handles the events of Jobs and pods, and wakes the waiting resources when one frees a slot.
func (r *reconciler) offerSlots() handler.EventHandler {
	type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	offer := func(ctx context.Context, q queue) {
		for place, name := range r.waitingLine(ctx) {
			q.AddAfter(reconcile.Request{NamespacedName: name}, time.Duration(place)*offerInterval)
		}
	}
	return handler.Funcs{
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) {
			was, _ := e.ObjectOld.(*batchv1.Job)
			is, isJob := e.ObjectNew.(*batchv1.Job)
			ended := isJob && wantsSlot(was) && !wantsSlot(is)
			if ended || mayHoldSlot(e.ObjectOld) && !mayHoldSlot(e.ObjectNew) {
				offer(ctx, q)
			}
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q queue) {
			r.slots.lenders.Delete(e.Object.GetUID())
			if j, isJob := e.Object.(*batchv1.Job); isJob && wantsSlot(j) {
				offer(ctx, q)
			}
		},
	}
}

// waitingLine returns the first resources that wait for a slot. Namespaces take turns, beginning
// with the one that has the fewest Jobs, and otherwise the longest wait decides.
func (r *reconciler) waitingLine(ctx context.Context) []types.NamespacedName {
	var jobs batchv1.JobList
	_ = r.listOurs(ctx, &jobs) // Without them the line is less fair, and no more.
	load, hasJob := map[string]int{}, map[types.NamespacedName]bool{}
	for i := range jobs.Items {
		if j := &jobs.Items[i]; !(job{Job: j}).finished() {
			load[j.Namespace]++
			hasJob[types.NamespacedName{Namespace: j.Namespace, Name: j.Annotations[selectionAnnotation]}] = true
		}
	}
	var line []types.NamespacedName
	since := map[types.NamespacedName]time.Time{}
	for name, status := range r.overview.all() {
		condition := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
		if condition.Reason == v1alpha1.ReasonQueued && !hasJob[name] {
			line, since[name] = append(line, name), condition.LastTransitionTime.Time
		}
	}
	slices.SortFunc(line, func(a, b types.NamespacedName) int { return since[a].Compare(since[b]) })
	round := map[types.NamespacedName]int{}
	for _, name := range line {
		round[name] = load[name.Namespace]
		load[name.Namespace]++
	}
	slices.SortStableFunc(line, func(a, b types.NamespacedName) int { return round[a] - round[b] })
	return line[:min(len(line), offers)]
}
