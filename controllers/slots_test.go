package controllers

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

// served lists only in some namespaces, as the operator's cache does, so other tests' Jobs take no slot.
type served struct {
	client.Client
	namespaces []string
}

func (s served) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := s.Client.List(ctx, list, options...); err != nil {
		return err
	}
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	return meta.SetList(list, slices.DeleteFunc(items, func(item runtime.Object) bool {
		object, named := item.(client.Object)
		return !named || !slices.Contains(s.namespaces, object.GetNamespace())
	}))
}

// share returns a resource in another namespace, under the same operator with so many slots.
func (w *world) share(slots int) *world {
	other := newWorld(w.TB, w.minio)
	other.reconciler, other.time = w.reconciler, w.time
	w.MaxRuns, w.cached = slots, served{admin, []string{w.selection.Namespace, other.selection.Namespace}}
	return other
}

func (w *world) applyAndExpect(reason string, phrases ...string) *world {
	w.Helper()
	w.apply()
	w.expect(inProgress, reason, phrases...)
	return w
}

// refusePods leaves the active Job as its controller does when the API server refuses the pods.
func (w *world) refusePods() { w.finish(w.activeJob(), "") }

var unschedulable = corev1.PodStatus{Conditions: []corev1.PodCondition{{
	Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
}}}

// slowAdmission holds each creation in one namespace until it is let through.
type slowAdmission struct {
	client.Client
	namespace        string
	entered, through chan struct{}
}

func (s slowAdmission) Create(ctx context.Context, object client.Object, options ...client.CreateOption) error {
	if object.GetNamespace() == s.namespace {
		close(s.entered)
		<-s.through
	}
	return s.Client.Create(ctx, object, options...)
}

func TestSlots(t *testing.T) {
	all := map[string]func(*world){
		"a Job that hangs in admission lends its slot": func(w *world) {
			other := w.share(1)
			slow := slowAdmission{w.cached, w.selection.Namespace, make(chan struct{}), make(chan struct{})}
			w.cached = slow
			w.apply()
			var hanging sync.WaitGroup
			hanging.Go(func() { w.reconcile() })
			<-slow.entered
			other.applyAndExpect(v1alpha1.ReasonPending)
			close(slow.through)
			hanging.Wait()
			w.expect(inProgress, v1alpha1.ReasonQueued)
			w.expectUnfinished(0)
			other.expectUnfinished(1)
		},
		"a blocked Job keeps its slot from Jobs that would be blocked too": func(w *world) {
			w.share(1)
			w.applyAndExpect(v1alpha1.ReasonPending).pod(w.activeJob(), unschedulable)
			w.sibling("alike").applyAndExpect(v1alpha1.ReasonQueued, "same settings")
			unlike := w.sibling("unlike")
			unlike.selection.Spec.Job.NodeSelector = map[string]string{"pool": "other"}
			unlike.applyAndExpect(v1alpha1.ReasonPending)
		},
		"a Job that gets going finds a slot again, or waits": func(w *world) {
			other := w.share(2)
			second := w.sibling("second")
			for _, blocked := range []*world{w, second} {
				blocked.applyAndExpect(v1alpha1.ReasonPending).refusePods()
			}
			other.applyAndExpect(v1alpha1.ReasonPending)
			for _, freed := range []*world{w, second, other} {
				freed.pod(freed.activeJob(), runningPod())
			}
			other.expect(inProgress, v1alpha1.ReasonRunning)
			w.expect(inProgress, v1alpha1.ReasonRunning)
			second.expect(inProgress, v1alpha1.ReasonQueued)
			second.expectUnfinished(0)
			w.expect(inProgress, v1alpha1.ReasonRunning)
			other.train()
			second.run()
		},
		"namespaces take turns": func(w *world) {
			other := w.share(1)
			w.applyAndExpect(v1alpha1.ReasonPending)
			for _, waiting := range []*world{w.sibling("a1"), w.sibling("a2"), w.sibling("a3"), other.sibling("b1"), other.sibling("b2")} {
				w.pass(time.Second)
				waiting.applyAndExpect(v1alpha1.ReasonQueued)
			}
			var got []string
			for _, name := range w.waitingLine(w.Context()) {
				got = append(got, name.Name)
			}
			if diff := cmp.Diff([]string{"b1", "a1", "b2", "a2", "a3"}, got); diff != "" {
				w.Error(diff)
			}
		},
	}
	for cause, block := range map[string]func(*world){
		"a quota": (*world).refusePods,
		"no node": func(w *world) { w.pod(w.activeJob(), unschedulable) },
		"an image": func(w *world) {
			w.pod(w.activeJob(), podWith(corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}))
		},
		"no known cause": func(w *world) {
			w.time.SetTime(w.pod(w.activeJob(), corev1.PodStatus{Phase: corev1.PodPending}).CreationTimestamp.Add(slowStart))
		},
	} {
		all["a Job blocked by "+cause+" lends its slot"] = func(w *world) {
			other := w.share(1)
			w.applyAndExpect(v1alpha1.ReasonPending)
			other.applyAndExpect(v1alpha1.ReasonQueued)
			block(w)
			other.run()
		}
	}
	scenarios(t, all)
}

// The whole operator runs here. It polls once an hour and no hung request ends, so the healthy
// resource cannot be getting by on either. With -v the test prints how long each step took.
func TestAHealthyResourceBesideBlockedAndHungOnes(t *testing.T) {
	const neighbours = 20
	minio := s3test.MinIO(t)
	var hanging, ended atomic.Int32
	hung := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		hanging.Add(1)
		<-r.Context().Done()
		ended.Add(1)
	}))
	t.Cleanup(hung.Close)
	healthy := newWorld(t, minio)
	options := Options{
		Image: healthy.Image, Namespaces: []string{healthy.selection.Namespace}, MaxRuns: 4, PollInterval: time.Hour, MetricsAddress: "0", ProbeAddress: "0",
	}
	var blocked []*world
	for range neighbours {
		neighbour := newWorld(t, minio)
		neighbour.apply()
		blocked, options.Namespaces = append(blocked, neighbour), append(options.Namespaces, neighbour.selection.Namespace)
	}
	stopped := make(chan error)
	go func() { stopped <- Run(t.Context(), cluster.Config, options) }()
	t.Cleanup(func() { must(t, <-stopped) })
	for _, neighbour := range blocked {
		eventually(t, "a neighbour's first status", func() bool {
			neighbour.refresh()
			return len(neighbour.selection.Status.Conditions) > 0
		})
	}
	hang := func(wave string) {
		for i := range neighbours {
			healthy.sibling(fmt.Sprint(wave, i)).apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Storage.Endpoint = hung.URL })
		}
	}
	patch := func(spec string) {
		must(t, admin.Patch(t.Context(), healthy.selection, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))))
	}
	awaitJob := func() {
		eventually(t, "the healthy resource's Job", func() bool {
			var jobs batchv1.JobList
			must(t, served{admin, options.Namespaces[1:]}.List(t.Context(), &jobs))
			for _, j := range jobs.Items {
				// Its pods are refused, unless it was slow to create and has lost its slot since.
				if j.Status.StartTime == nil {
					j.Status.StartTime = new(metav1.Now())
					_ = admin.Status().Update(t.Context(), &j)
				}
			}
			return len(healthy.unfinished()) > 0
		})
	}

	hang("first-")
	began := time.Now()
	healthy.apply()
	healthy.await(v1alpha1.ReasonQueued)
	awaitJob()
	t.Logf("its Job started after %s", time.Since(began))
	id := healthy.train()
	healthy.await(v1alpha1.ReasonPublished)
	patch(`{"selection":{"seed":1}}`)
	awaitJob()
	later := healthy.train()
	eventually(t, "the second list", func() bool { return healthy.published() == later })

	hang("second-")
	began = time.Now()
	patch(fmt.Sprintf(`{"publish":{"pin":%q}}`, id))
	healthy.await(v1alpha1.ReasonPinned)
	t.Logf("its pin landed after %s", time.Since(began))
	healthy.expectPublished(id)
	if hanging.Load() < neighbours || ended.Load() > 0 {
		t.Errorf("%d requests hung and %d of them ended, want at least %d and none", hanging.Load(), ended.Load(), neighbours)
	}
}
