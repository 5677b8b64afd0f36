package controllers

import (
	"net/http"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/faulty"
)

// saboteur breaks one call of a term's reconciles.
type saboteur interface {
	// arm chooses the call, counting from 1.
	arm(w *world, call int64)
	struck() bool
}

type storageSaboteur struct {
	fault faulty.Fault
	*faulty.Store
}

func (s *storageSaboteur) arm(w *world, call int64) {
	s.Store = &faulty.Store{Store: w.store, Fault: s.fault, At: call}
	w.open = func(storage.Connection, storage.Credentials) (bucket, error) { return s, nil }
}

func (s *storageSaboteur) struck() bool { return s.Struck() }
func (*storageSaboteur) Close()         {}

type apiSaboteur struct {
	fault     faulty.Fault
	next      http.RoundTripper
	at, calls int64
}

func (s *apiSaboteur) arm(w *world, call int64) {
	s.at, s.calls = call, 0
	config := rest.CopyConfig(cluster.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { s.next = next; return s })
	sabotaged, err := client.New(config, client.Options{Scheme: admin.Scheme(), Mapper: admin.RESTMapper()})
	must(w, err)
	w.cached, w.live = sabotaged, sabotaged
}

func (s *apiSaboteur) struck() bool { return s.calls >= s.at }

func (s *apiSaboteur) RoundTrip(request *http.Request) (*http.Response, error) {
	s.calls++
	if s.calls < s.at || s.calls > s.at && s.fault != faulty.Killed {
		return s.next.RoundTrip(request)
	}
	if s.fault == faulty.ReplyLost {
		if reply, err := s.next.RoundTrip(request); err == nil {
			reply.Body.Close()
		}
	}
	return nil, faulty.ErrInjected
}

// breakEachCall gives each call a term of its own in which to go wrong, until a term has too few
// calls to reach the fault.
func breakEachCall(w *world, s saboteur) {
	w.apply(cron("@daily"), func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.KeepRuns = 1 })
	old := w.run()
	for call := int64(1); ; call++ {
		w.nextDay()
		s.arm(w, call)
		var made ledger.ID
		for looks := 0; currentRun(w.selection.Status) != string(made) || w.condition(v1alpha1.ConditionReady).Reason != v1alpha1.ReasonPublished; looks++ {
			if looks == 4 {
				w.Fatalf("call %d: no convergence: %+v", call, w.selection.Status)
			}
			w.reconcile()
			if s.struck() {
				w.cached, w.live, w.open = admin, admin, openS3
				if seen := w.published(); seen != old && seen != made || seen == "" {
					w.Fatalf("call %d: a reader finds %q, want %q or %q", call, seen, old, made)
				}
			}
			if len(w.unfinished()) > 0 {
				if made != "" {
					w.Fatalf("call %d: the term got a second Job", call)
				}
				made = w.train()
			}
		}
		if !s.struck() {
			w.expectNoLeftovers(made)
			w.Logf("broke each of %d calls", call-1)
			return
		}
		w.expectPublished(made)
		old = made
	}
}

func (w *world) expectNoLeftovers(run ledger.ID) {
	w.Helper()
	w.expectPublished(run)
	objects, err := w.store.List(w.Context(), w.selection.Prefix()+"/")
	must(w, err)
	if jobs := w.jobs(); len(objects) != 7 || len(jobs) != 1 {
		w.Errorf("there are %d Jobs and the objects %v; want one Job, the log, latest.json, seen.json, one run's two files and the published folder's two", len(jobs), objects)
	}
}

func TestEachCallGoesWrongInTurn(t *testing.T) {
	all := map[string]func(*world){}
	for _, fault := range faulty.Faults {
		all["storage "+string(fault)] = func(w *world) { breakEachCall(w, &storageSaboteur{fault: fault}) }
		all["API "+string(fault)] = func(w *world) { breakEachCall(w, &apiSaboteur{fault: fault}) }
	}
	scenarios(t, all)
}
