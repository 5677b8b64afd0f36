package controllers

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/notify"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/faulty"
)

// inbox is a webhook that takes CloudEvents.
type inbox struct {
	*world
	sync.Mutex
	// answer gives the HTTP status for a message.
	answer func(notify.Message) int
	taken  []notify.Message
	read   int
}

// listen adds a webhook to the resource, which is yet to be applied.
func (w *world) listen(secret string, events ...v1alpha1.Event) *inbox {
	in := &inbox{world: w, answer: func(notify.Message) int { return http.StatusOK }}
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		var event struct{ Data notify.Message }
		if err := json.NewDecoder(request.Body).Decode(&event); err != nil {
			w.Error(err)
		}
		in.Lock()
		defer in.Unlock()
		status := in.answer(event.Data)
		if status == http.StatusOK {
			in.taken = append(in.taken, event.Data)
		}
		reply.WriteHeader(status)
	}))
	w.Cleanup(server.Close)
	must(w, admin.Create(w.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.selection.Namespace, Name: secret}, StringData: map[string]string{notify.AddressKey: server.URL},
	}))
	w.courier.lifetime, w.courier.wake = w.Context(), func(client.ObjectKey, time.Duration) {}
	w.selection.Spec.Notify = append(w.selection.Spec.Notify, v1alpha1.Webhook{
		SecretRef: v1alpha1.LocalReference{Name: secret}, Format: v1alpha1.FormatCloudEvents, Events: events, Link: "https://example.edu/{term}/{run}",
	})
	return in
}

func (in *inbox) answers(answer func(notify.Message) int) {
	in.Lock()
	defer in.Unlock()
	in.answer = answer
}

// flush reconciles until status shows the outcome of every trip.
func (w *world) flush() {
	eventually(w, "the end of all trips", func() bool {
		w.reconcile()
		w.courier.mutex.Lock()
		defer w.courier.mutex.Unlock()
		return len(w.courier.trips) == 0
	})
}

// expectNews checks and returns what has been taken since the last call.
func (in *inbox) expectNews(want ...v1alpha1.Event) []notify.Message {
	in.Helper()
	in.flush()
	in.Lock()
	defer in.Unlock()
	fresh := in.taken[in.read:]
	in.read = len(in.taken)
	if !slices.EqualFunc(fresh, want, func(m notify.Message, event v1alpha1.Event) bool { return m.Event == event }) {
		in.Fatalf("the webhook got %+v, want %v", fresh, want)
	}
	return fresh
}

func (w *world) expectAnnounced(reason, phrase string) {
	w.Helper()
	if got := w.condition(v1alpha1.ConditionAnnounced); got.Reason != reason || !strings.Contains(got.Message, phrase) {
		w.Fatalf("Announced is %s: %s; want %s with %q", got.Reason, got.Message, reason, phrase)
	}
}

// unwritable fails to write one object.
type unwritable struct {
	storage.Store
	name string
}

func (u unwritable) Put(ctx context.Context, key string, data []byte, condition storage.Condition) error {
	if strings.HasSuffix(key, "/"+u.name) {
		return faulty.ErrInjected
	}
	return u.Store.Put(ctx, key, data, condition)
}

func (unwritable) Close() {}

func TestAnnouncements(t *testing.T) {
	const published, needsApproval, failure, overdue = v1alpha1.EventPublished, v1alpha1.EventNeedsApproval, v1alpha1.EventFailed, v1alpha1.EventOverdue
	scenarios(t, map[string]func(*world){
		"each is made once, to those who ask for it": func(w *world) {
			people, pipeline := w.listen("people"), w.listen("pipeline", published)
			w.apply(showIDs(true))
			first := w.run()
			got := people.expectNews(published)[0]
			if got.Run != string(first) || got.List.Size != 3 || got.List.Entries != nil || got.Link != "https://example.edu//"+string(first) {
				w.Errorf("got %+v", got)
			}
			w.apply(seed(1))
			w.reconcile()
			second := w.train(listOf(5), heldBy("half the roster is missing"))
			got = people.expectNews(needsApproval)[0]
			if got.Run != string(second) || got.Message != "half the roster is missing" || got.Difference.ListSize != 2 {
				w.Errorf("got %+v", got)
			}
			w.apply(approve(string(second)))
			people.expectNews(published)
			pipeline.expectNews(published, published)
			w.expectAnnounced(v1alpha1.ReasonDelivered, "")
			version := w.selection.ResourceVersion
			w.pass(100 * day)
			people.expectNews()
			if w.selection.ResourceVersion != version {
				w.Error("an idle resource was written")
			}
		},
		"a list that comes back has a new id, so that a pipeline imports it again": func(w *world) {
			pipeline := w.listen("pipeline")
			w.apply()
			first := w.run()
			w.apply(seed(1))
			w.run()
			w.apply(pin(first))
			w.flush()
			w.apply(pin(""))
			ids := map[string]bool{}
			for _, message := range pipeline.expectNews(published, published, published, published) {
				ids[message.ID] = true
			}
			if rollback := pipeline.taken[2]; len(ids) != 4 || rollback.Run != string(first) || rollback.Reason != v1alpha1.ReasonPinned {
				w.Errorf("got %+v", pipeline.taken)
			}
		},
		"a list is announced only once it is where programs read it": func(w *world) {
			pipeline := w.listen("pipeline", published)
			w.apply()
			for version, key := range []string{"latest.json", "published/list.csv"} {
				w.apply(seed(int64(version)))
				w.reconcile()
				w.train()
				w.open = func(storage.Connection, storage.Credentials) (bucket, error) { return unwritable{w.store, key}, nil }
				pipeline.expectNews()
				w.open = openS3
				pipeline.expectNews(published)
			}
		},
		"a restored resource repeats its list under the same id": func(w *world) {
			pipeline := w.listen("pipeline")
			w.apply()
			w.run()
			before := pipeline.expectNews(published)[0]
			must(w, admin.Delete(w.Context(), w.selection))
			w.pass(day)
			w.selection = w.sibling(w.selection.Name).selection
			w.apply()
			if after := pipeline.expectNews(published)[0]; after.ID != before.ID {
				w.Errorf("%s came back as %s", before.ID, after.ID)
			}
		},
		"a failure is announced when it needs somebody, and not at each attempt": func(w *world) {
			people := w.listen("people", failure)
			w.apply()
			for attempt := 1; attempt <= patience+1; attempt++ {
				w.flush()
				w.reconcile()
				w.crash(exited(2, "Error", "panic: "+studentMark+"1"))
				if attempt != patience {
					people.expectNews()
				} else if got := people.expectNews(failure)[0]; got.Reason != v1alpha1.ReasonJobFailed || strings.Contains(got.Message, studentMark) {
					w.Errorf("got %+v", got)
				}
				w.pass(2 * time.Hour)
			}
		},
		"a list is overdue from when it was due, and again a month later": func(w *world) {
			people := w.listen("people")
			w.apply(func(s *v1alpha1.DropoutSelection) {
				s.Spec.Schedule, s.Spec.Cohort.Path = &v1alpha1.Schedule{Terms: []v1alpha1.Term{{Name: "spring", At: "2027-03-02"}}}, "{term}.csv"
			})
			for _, wait := range []time.Duration{0, 59 * day, day, day - time.Second} {
				w.pass(wait)
				people.expectNews()
			}
			w.pass(time.Second)
			if got := people.expectNews(overdue)[0]; got.Term != "spring" || !strings.Contains(got.Message, "since 2027-03-02") || !strings.Contains(got.Message, "spring.csv") {
				w.Errorf("got %+v", got)
			}
			w.pass(29 * day)
			people.expectNews()
			w.pass(day)
			people.expectNews(overdue)
			w.apply(suspend(true))
			w.pass(100 * day)
			people.expectNews()
		},
		"a receiver that hangs delays neither the list nor another webhook": func(w *world) {
			slow, quick := w.listen("slow"), w.listen("quick")
			release := make(chan struct{})
			slow.answers(func(notify.Message) int { <-release; return http.StatusOK })
			w.apply()
			w.run()
			w.apply(seed(1))
			w.run()
			eventually(w, "both at the quick one", func() bool { w.reconcile(); return len(w.selection.Status.Notify[1].Pending) == 0 })
			w.expectAnnounced(v1alpha1.ReasonDelivering, "")
			close(release)
			slow.expectNews(published, published)
			quick.expectNews(published, published)
		},
		"a failed delivery shows in status and is tried ever less often": func(w *world) {
			people := w.listen("people")
			people.answers(func(notify.Message) int { return http.StatusBadGateway })
			w.apply()
			w.run()
			for _, step := range []struct {
				wait    time.Duration
				attempt string
			}{{0, "1"}, {4 * time.Second, "1"}, {time.Second, "2"}, {time.Minute, "3"}, {time.Minute, "3"}, {5 * time.Second, "4"}} {
				w.pass(step.wait)
				w.flush()
				w.expectAnnounced(v1alpha1.ReasonDeliveryFailed, "attempt "+step.attempt+" to reach the webhook in Secret people failed: the receiver is busy or failing (HTTP 502)")
			}
			w.expect(current, v1alpha1.ReasonPublished)
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Notify = nil })
			w.flush()
			w.expectAnnounced("", "")
		},
		"an event that the receiver refuses does not hold up the others": func(w *world) {
			pipeline := w.listen("pipeline")
			pipeline.answers(func(m notify.Message) int {
				return map[bool]int{true: http.StatusOK, false: http.StatusBadRequest}[m.Event == published]
			})
			w.apply()
			w.reconcile()
			run := w.train(heldBy("drift"))
			pipeline.expectNews()
			w.apply(approve(string(run)))
			pipeline.expectNews(published)
			w.expectAnnounced(v1alpha1.ReasonDeliveryFailed, "HTTP 400")
		},
		"an address off the install's list is never contacted": func(w *world) {
			people := w.listen("people")
			w.AllowedEndpoints = []string{w.minio.Endpoint}
			w.apply()
			w.run()
			people.expectNews()
			w.expectAnnounced(v1alpha1.ReasonDeliveryFailed, "as set at install")
		},
	})
}

func TestAFullOutboxKeepsTheNewestOfEachEvent(t *testing.T) {
	var outbox v1alpha1.Outbox
	enqueue(&outbox, v1alpha1.Announcement{ID: "list", Event: v1alpha1.EventPublished})
	for i := range 30 {
		enqueue(&outbox, v1alpha1.Announcement{ID: strings.Repeat("f", i+1), Event: v1alpha1.EventFailed})
	}
	if pending := outbox.Pending; len(pending) != v1alpha1.MaxPending || outbox.Dropped != 11 || pending[0].ID != "list" || len(pending[1].ID) != 12 {
		t.Errorf("got %+v", outbox)
	}
}
