package controllers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

const (
	// needsAnnotation is a digest of what a Job asks of its namespace and the nodes.
	needsAnnotation = "dropout-operator.io/needs"

	// A free slot is offered to this many waiting resources in turn, since the first may be unable
	// to take it. The rest poll.
	offers        = 25
	offerInterval = time.Second
)

// slots caps the runs across the operator. The Jobs themselves are the count, so it survives a restart.
//
// A Job that is blocked lends its slot to others, except to Jobs with the same needs in its own
// namespace, which would only be blocked too.
type slots struct {
	counting sync.Mutex
	// lenders holds the UIDs of the Jobs that must find a slot again once they can start.
	lenders sync.Map
}

// takeSlot calls create if there is room for the Job. One that waits in Kueue's queue needs none.
func (r *reconciler) takeSlot(ctx context.Context, j *batchv1.Job, create func() error) error {
	r.slots.counting.Lock()
	defer r.slots.counting.Unlock()
	others, err := r.rivals(ctx, j)
	if err != nil {
		return err
	}
	var holders, alike int
	for _, other := range others {
		switch {
		case !other.blocked(r.clock.Now()):
			holders++
		case other.Namespace == j.Namespace && other.Annotations[needsAnnotation] == j.Annotations[needsAnnotation]:
			alike++
		default:
			r.slots.lenders.Store(other.UID, true)
		}
	}
	switch {
	case !wantsSlot(j) || holders+alike < r.MaxRuns:
	case alike > 0:
		return working(v1alpha1.ReasonQueued, "%s, of which %d are held by Jobs in this namespace that have the same settings and cannot start",
			r.queued().message, alike)
	default:
		return r.queued()
	}
	if err := create(); err != nil {
		return err
	}
	// The next count must include this Job. If the cache is slower than this, the cap gives way.
	_ = wait.PollUntilContextTimeout(ctx, 2*time.Millisecond, 5*time.Second, true, func(ctx context.Context) (bool, error) {
		err := r.cached.Get(ctx, client.ObjectKeyFromObject(j), new(batchv1.Job))
		return err == nil, client.IgnoreNotFound(err)
	})
	return nil
}

// regainSlot gives a Job that lent its slot one again when it is no longer blocked. If all are
// taken, the Job is deleted and its resource waits.
func (r *reconciler) regainSlot(ctx context.Context, j job) error {
	if _, lent := r.slots.lenders.Load(j.UID); !lent || !wantsSlot(j.Job) || j.blocked(r.clock.Now()) || j.Labels[queueLabel] != "" {
		return nil
	}
	r.slots.counting.Lock()
	defer r.slots.counting.Unlock()
	others, err := r.rivals(ctx, j.Job)
	if err != nil {
		return err
	}
	holders := slices.DeleteFunc(others, func(other job) bool {
		_, lent := r.slots.lenders.Load(other.UID)
		return lent || other.blocked(r.clock.Now())
	})
	if len(holders) >= r.MaxRuns {
		return cmp.Or(r.removeJobs(ctx, []*batchv1.Job{j.Job}), error(r.queued()))
	}
	r.slots.lenders.Delete(j.UID)
	return nil
}

func (r *reconciler) queued() state {
	return working(v1alpha1.ReasonQueued, "waiting for one of the operator's %d slots for runs", r.MaxRuns)
}

// rivals returns the Job of each other resource that wants a slot. They are the cache's own objects.
func (r *reconciler) rivals(ctx context.Context, of *batchv1.Job) ([]job, error) {
	var jobs batchv1.JobList
	var pods corev1.PodList
	if err := errors.Join(r.listOurs(ctx, &jobs), r.listOurs(ctx, &pods)); err != nil {
		return nil, apiFault("counting the runs", err)
	}
	podsOf := map[types.UID][]corev1.Pod{}
	for i := range pods.Items {
		if owner := metav1.GetControllerOfNoCopy(&pods.Items[i]); owner != nil {
			podsOf[owner.UID] = append(podsOf[owner.UID], pods.Items[i])
		}
	}
	var rivals []job
	counted := map[types.UID]bool{metav1.GetControllerOfNoCopy(of).UID: true}
	for i := range jobs.Items {
		j := &jobs.Items[i]
		if owner := metav1.GetControllerOfNoCopy(j); wantsSlot(j) && !counted[owner.UID] {
			counted[owner.UID] = true
			rivals = append(rivals, job{Job: j, pods: podsOf[j.UID]})
		}
	}
	return rivals, nil
}

func (r *reconciler) listOurs(ctx context.Context, list client.ObjectList) error {
	return r.cached.List(ctx, list, client.MatchingLabels{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy}, client.UnsafeDisableDeepCopy)
}

func wantsSlot(j *batchv1.Job) bool {
	owner := metav1.GetControllerOfNoCopy(j)
	return owner != nil && owner.Kind == v1alpha1.Kind && !job{Job: j}.finished() && !job{Job: j}.suspended()
}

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
