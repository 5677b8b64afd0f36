package controllers

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// terms takes each term's name and beginning.
func terms(namesAndStarts ...string) edit {
	return func(s *v1alpha1.DropoutSelection) {
		s.Spec.Schedule = new(v1alpha1.Schedule)
		for term := range slices.Chunk(namesAndStarts, 2) {
			s.Spec.Schedule.Terms = append(s.Spec.Schedule.Terms, v1alpha1.Term{Name: term[0], At: term[1]})
		}
	}
}

func prefix(name string) edit {
	return func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.Prefix = name }
}

func requireApproval(s *v1alpha1.DropoutSelection) { s.Spec.Publish.RequireApproval = true }

// restored is the same manifest in a new cluster, without status and without Jobs.
func (w *world) restored() *world {
	must(w, admin.Delete(w.Context(), w.selection))
	w = w.sibling(w.selection.Name)
	w.apply()
	return w
}

func TestTheListOnlyMovesForward(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"a term moved into the future or removed does not bring back the one before": func(w *world) {
			w.upload("autumn.csv", "old")
			w.upload("spring.csv", "new")
			w.apply(terms("autumn", "2026-09-01", "spring", "2026-12-20"), func(s *v1alpha1.DropoutSelection) { s.Spec.Cohort.Path = "{term}.csv" })
			spring := w.run()
			for _, change := range []edit{terms("autumn", "2026-09-01"), terms("autumn", "2026-09-01", "spring", "2027-01-02")} {
				w.apply(change)
				w.expect(current, v1alpha1.ReasonWaitingForTerm, "autumn comes before spring", "that of term spring")
				w.expectUpToDate(metav1.ConditionFalse, v1alpha1.ReasonWaitingForTerm)
				w.expectUnfinished(0)
			}
			w.pass(day)
			w.expect(current, v1alpha1.ReasonPublished)
			w.expectPublished(spring)
		},
		"an edit of cron takes effect from its next match": func(w *world) {
			w.apply(cron("0 6 2 3,9 *"))
			september := w.run()
			w.upload("cohort.csv", "overwritten since")
			for _, expression := range []string{"0 6 1 3,9 *", "0 6 5 3,9 *"} {
				w.apply(cron(expression))
				w.expect(current, v1alpha1.ReasonPublished)
				w = w.restored()
				w.expect(current, v1alpha1.ReasonPublished)
				w.expectPublished(september)
			}
			w.pass(64 * day)
			w.run()
			if history := w.selection.Status.History; len(history) != 2 || history[0].Term != "2027-03-05" {
				w.Errorf("the history is %+v", history)
			}
		},
		"a match that was still ahead at the edit is a new term, however near": func(w *world) {
			w.apply(cron("@daily"))
			w.run()
			w.apply(cron("0 0 2 * *"))
			w.expect(current, v1alpha1.ReasonPublished)
			w.nextDay()
			w.run()
		},
		"a renamed term keeps its list, and can be run again": func(w *world) {
			w.apply(terms("sprnig", "2026-12-20"))
			first := w.run()
			w.apply(terms("spring", "2026-12-20"))
			w.expect(current, v1alpha1.ReasonPublished)
			w.expectUpToDate(metav1.ConditionTrue, v1alpha1.ReasonPublished)
			w.expectPublished(first)
			w.apply(seed(1))
			second := w.run()
			latest, err := w.ledger().Latest(w.Context())
			if err != nil || !slices.Equal(latest.Terms, []ledger.Published{{Run: second, Term: "spring"}}) {
				w.Errorf("the terms are %v, %v", latest.Terms, err)
			}
		},
		"a run on an earlier roster takes a pin, and no approval will do": func(w *world) {
			roster := func(term string) func(*result) { return func(r *result) { r.Cohort.RosterTerm = term } }
			w.apply()
			w.run(roster("Fall 2026"))
			w.apply(rerun("1"))
			w.reconcile()
			earlier := w.train(roster("Spring 2026"))
			w.apply(approve(string(earlier)))
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "publish.pin", "those of Spring 2026")
			w.apply(pin(earlier))
			w.expect(current, v1alpha1.ReasonPinned)
			w.expectPublished(earlier)
		},
		"a term that replaces the last one in the schedule is no renaming": func(w *world) {
			w.apply(terms("autumn", "2026-09-01"))
			w.run()
			w.apply(terms("spring", "2026-12-20"))
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "still the one")
		},
	})
}

// readCounter counts the requests that read a bucket.
type readCounter struct {
	storage.Store
	requests int
}

func (c *readCounter) Stat(ctx context.Context, key string) (storage.Object, error) {
	c.requests++
	return c.Store.Stat(ctx, key)
}

func (c *readCounter) List(ctx context.Context, prefix string) ([]storage.Object, error) {
	objects, err := c.Store.List(ctx, prefix)
	c.requests += 1 + len(objects) // as if each page held one
	return objects, err
}

func (c *readCounter) Open(ctx context.Context, object storage.Object) (io.ReadCloser, error) {
	c.requests++
	return c.Store.Open(ctx, object)
}

func (*readCounter) Close() {}

func (w *world) requestsOfALook() int {
	counter := &readCounter{Store: w.store}
	w.open = func(storage.Connection, storage.Credentials) (bucket, error) { return counter, nil }
	w.reconcile()
	w.open = openS3
	return counter.requests
}

func TestTheRecord(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"an approval that is reverted stays on record, beyond retention and a restore": func(w *world) {
			w.apply(requireApproval, func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.KeepRuns = 1 })
			var want []v1alpha1.Publication
			for version := range int64(2) {
				w.apply(seed(version))
				w.reconcile()
				w.apply(approve(string(w.train())))
				w.expect(current, v1alpha1.ReasonPublished)
				want = slices.Insert(want, 0, v1alpha1.Publication{Reason: "approved", At: *stamp(w.time.Now()), Generation: w.selection.Generation})
				w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.Approved = nil })
			}
			w = w.restored()
			w.expect(current, v1alpha1.ReasonPublished)
			var got []v1alpha1.Publication
			for _, record := range w.selection.Status.History {
				if record.Outcome == v1alpha1.OutcomePublished {
					got = append(got, *record.Publication)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				w.Errorf("(-want +got):\n%s", diff)
			}
		},
		"an approval that names no run is pointed out": func(w *world) {
			w.apply(requireApproval)
			w.reconcile()
			id := w.train()
			w.reconcile()
			recorder := events.NewFakeRecorder(10)
			w.events = recorder
			w.apply(approve(string(id[1:])))
			for range 2 {
				w.expect(current, v1alpha1.ReasonHeld, "publish.approved names "+string(id[1:]))
			}
			if got := w.selection.Status.UnknownApprovals; !slices.Equal(got, w.selection.Spec.Publish.Approved) {
				w.Errorf("the unknown approvals are %v", got)
			}
			if len(recorder.Events) != 1 || !strings.HasPrefix(<-recorder.Events, "Warning UnknownApproval") {
				w.Error("want one warning")
			}
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.Approved[0] = v1alpha1.RunID(id) })
			w.expect(current, v1alpha1.ReasonPublished)
			if got := w.selection.Status.UnknownApprovals; got != nil {
				w.Errorf("once corrected, the unknown approvals are %v", got)
			}
		},
		"removing the rerun annotation spares its Job and its held run": func(w *world) {
			w.apply()
			w.run()
			w.apply(rerun("1"))
			w.reconcile()
			w.pod(w.activeJob(), runningPod())
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Annotations = nil })
			w.expect(inProgress, v1alpha1.ReasonRunning)
			id := w.train(heldBy("drift"))
			w.expect(current, v1alpha1.ReasonHeld, string(id))
			w.restored().expect(current, v1alpha1.ReasonHeld, string(id))
		},
		"a renamed resource takes over its prefix": func(w *world) {
			w.apply(prefix("results"))
			id := w.run()
			renamed := w.sibling("renamed")
			renamed.apply()
			renamed.expect(broken, v1alpha1.ReasonPrefixOwned, "publish.formerOwner")
			for _, former := range []string{"students", ""} {
				renamed.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.FormerOwner = former })
				renamed.expect(current, v1alpha1.ReasonPublished)
				renamed.expectPublished(id)
				w.expect(broken, v1alpha1.ReasonPrefixOwned, "/renamed")
			}
		},
		"a resource that never ran is in no successor's way, and one that began can be named": func(w *world) {
			w.apply(prefix("results"), suspend(true))
			w.expect(current, v1alpha1.ReasonSuspended)
			second := w.sibling("second")
			second.apply(suspend(false))
			second.expect(inProgress, v1alpha1.ReasonPending)
			w.expect(broken, v1alpha1.ReasonPrefixOwned)
			third := second.sibling("third")
			third.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.FormerOwner = second.selection.Owner() })
			third.run()
		},
		"a list that is altered or deleted after its publication stalls until it is restored or made again": func(w *world) {
			w.apply()
			key := w.selection.Prefix() + "/runs/" + string(w.run()) + "/" + ledger.ListFile
			list, err := storage.ReadAll(w.Context(), w.store, storage.Object{Key: key}, 1<<20)
			must(w, err)
			w.upload(key, "edited")
			w.expect(broken, v1alpha1.ReasonStorageError, ledger.ListFile)
			w.expectUpToDate(metav1.ConditionFalse, v1alpha1.ReasonStorageError)
			w.upload(key, string(list))
			w.expect(current, v1alpha1.ReasonPublished)
			must(w, w.store.Delete(w.Context(), key))
			w.expect(broken, v1alpha1.ReasonStorageError, "rerun")
			w.apply(rerun("1"))
			w.run()
		},
		"a prefix from before the log migrates without a Job": func(w *world) {
			const stored = "../internal/run/testdata/v1"
			objects, err := storage.Folder(stored).List(w.Context(), "history/")
			must(w, err)
			for _, object := range objects {
				data, err := os.ReadFile(filepath.Join(stored, object.Key))
				must(w, err)
				w.upload(object.Key, string(data))
			}
			old, err := resource.Load("testdata/v0.1.0.yaml")
			must(w, err)
			w.apply(prefix("history"), rerun(old.Rerun()), terms("2023-2", "2024-01-10", "2024-1", "2024-07-10"), func(s *v1alpha1.DropoutSelection) {
				s.Spec.Cohort, s.Spec.Selection = old.Spec.Cohort, old.Spec.Selection
			})
			w.expect(current, v1alpha1.ReasonPublished)
			if history := w.selection.Status.History; len(history) != 2 || history[1].Publication.Reason != "imported" || len(w.jobs()) > 0 {
				w.Errorf("%d Jobs started, and the history is %+v", len(w.jobs()), history)
			}
			w.apply(terms("2023-2", "2024-01-10"))
			w.expect(current, v1alpha1.ReasonWaitingForTerm)
		},
		"an idle look costs the same however many runs are kept": func(w *world) {
			w.apply(cron("@daily"), func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.KeepRuns = 100 })
			costs := func() (published, waiting, held int) {
				w.nextDay()
				w.run()
				published = w.requestsOfALook()
				w.pass(day)
				w.expect(current, v1alpha1.ReasonWaitingForSnapshot)
				waiting = w.requestsOfALook()
				w.nextDay()
				w.reconcile()
				w.train(heldBy("drift"))
				w.expect(current, v1alpha1.ReasonHeld)
				return published, waiting, w.requestsOfALook()
			}
			few := fmt.Sprint(costs())
			for range 12 {
				costs()
			}
			if many := fmt.Sprint(costs()); many != few {
				w.Errorf("looks take %s requests beside 2 runs, and %s beside 28", few, many)
			}
			w.Logf("published, waiting and held looks take %s requests", few)
		},
	})
}
