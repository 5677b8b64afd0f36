package controllers

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

const (
	// needsAnnotation is a digest of what a Job asks of its namespace and the nodes.
	needsAnnotation = "dropout-operator.io/needs"
	// slowCreation is how long the creation of a Job may keep other namespaces waiting.
	slowCreation = 2 * time.Second
)

// slots caps the runs across the operator. The Jobs themselves are the count, so it survives a restart.
//
// A Job that is blocked lends its slot to others, except to Jobs with the same needs in its own
// namespace, which would only be blocked too.
type slots struct {
	counting sync.Mutex
	// creating holds a *sync.Mutex for each namespace, so that one Job of each waits for counting.
	creating sync.Map
	// lenders holds the UIDs of the Jobs that must find a slot again once they can start.
	lenders sync.Map
}

// takeSlot calls create if there is room for the Job. One that waits in Kueue's queue needs none.
//
// A creation that outlasts its turn, as behind an admission webhook that hangs, lends its slot as a
// blocked Job does, and from then on holds up only its own namespace.
func (r *reconciler) takeSlot(ctx context.Context, j *batchv1.Job, create func() error) error {
	if !wantsSlot(j) {
		return create()
	}
	stored, _ := r.slots.creating.LoadOrStore(j.Namespace, new(sync.Mutex))
	namespace, _ := stored.(*sync.Mutex)
	namespace.Lock()
	defer namespace.Unlock()
	r.slots.counting.Lock()
	endTurn := sync.OnceFunc(r.slots.counting.Unlock)
	defer endTurn()
	if err := r.requireRoom(ctx, j); err != nil {
		return err
	}
	turn := time.AfterFunc(slowCreation, endTurn)
	if err := create(); err != nil {
		return err
	}
	// The next count must include this Job. If the cache is slower than this, the cap gives way.
	_ = wait.PollUntilContextTimeout(ctx, 2*time.Millisecond, 5*time.Second, true, func(ctx context.Context) (bool, error) {
		err := r.cached.Get(ctx, client.ObjectKeyFromObject(j), new(batchv1.Job))
		return err == nil, client.IgnoreNotFound(err)
	})
	if inTime := turn.Stop(); !inTime && j.UID != "" {
		r.slots.lenders.Store(j.UID, true)
	}
	return nil
}

// requireRoom counts the slots that are taken, and notes the Jobs that lend theirs.
func (r *reconciler) requireRoom(ctx context.Context, j *batchv1.Job) error {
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
	case holders+alike < r.MaxRuns:
		return nil
	case alike > 0:
		return working(v1alpha1.ReasonQueued, "%s, of which %d are held by Jobs in this namespace that have the same settings and cannot start",
			r.queued().message, alike)
	}
	return r.queued()
}

// regainSlot gives a Job that lent its slot one again when it is no longer blocked, if one is free.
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
		return r.queued()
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
