package controllers

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

const week = 7 * day

// springStart is a Tuesday.
var springStart = time.Date(2027, time.March, 2, 6, 0, 0, 0, time.UTC)

func refreshing(expression string) edit {
	return func(s *v1alpha1.DropoutSelection) {
		s.Spec.Cohort.Path = "export.csv"
		s.Spec.Schedule = &v1alpha1.Schedule{Refresh: expression, Terms: []v1alpha1.Term{{Name: "spring", At: "2027-03-02T06:00"}, {Name: "autumn", At: "2027-09-01"}}}
	}
}

// firstOfSpring publishes the term's first list, with fresh ones due on Mondays.
func (w *world) firstOfSpring() ledger.ID {
	w.time.SetTime(springStart)
	w.upload("export.csv", "week 0")
	w.apply(refreshing("0 6 * * 1"))
	return w.run()
}

func onDay(date spec.Date) func(*result) {
	return func(r *result) { r.Cohort.RosterTerm, r.Cohort.On = "2027-1", date }
}

func TestRefresh(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"each refresh waits for a newer export, and publishes it": func(w *world) {
			first := w.firstOfSpring()
			monday := springStart.Add(6 * day)
			if next := w.selection.Status.NextRefresh; next == nil || !next.Time.Equal(monday) {
				w.Fatalf("the next refresh is at %v, want %v", next, monday)
			}
			w.time.SetTime(monday.Add(-time.Second))
			if wait := w.reconcile(); wait > time.Second {
				w.Errorf("the operator sleeps for %v, past the refresh", wait)
			}
			w.pass(time.Second)
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "a refresh is due", string(first))
			w.expectUpToDate(metav1.ConditionFalse, v1alpha1.ReasonWaitingForSnapshot)
			w.expectUnfinished(0)

			w.upload("export.csv", "week 1")
			second := w.run()
			w.expectPublished(second)
			w.upload("export.csv", "between refreshes")
			w.reconcile()
			w.expectUnfinished(0)
			w.pass(week)
			third := w.run()
			if third == second || second == first {
				w.Errorf("the lists are %s, %s and %s", first, second, third)
			}
			w.expectPublished(third)
		},
		"an outage across two refresh times causes one run": func(w *world) {
			w.firstOfSpring()
			w.upload("export.csv", "week 2")
			w.pass(2 * week)
			w.expectPublished(w.run())
			w.reconcile()
			w.expectUnfinished(0)
			if runs, _ := w.ledger().Runs(w.Context()); len(runs) != 2 {
				w.Errorf("%d runs, want 2", len(runs))
			}
		},
		"a refresh waits for the marker to be written again": func(w *world) {
			w.upload("done", "")
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Snapshot.Marker = "done" })
			w.firstOfSpring()
			time.Sleep(1100 * time.Millisecond) // the bucket's clock counts whole seconds
			w.upload("export.csv", "week 1")
			w.pass(week)
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "was written after the marker")
			w.upload("done", "")
			w.expectPublished(w.run())
		},
		"a held refresh leaves the list, and can be approved after the next is due": func(w *world) {
			first := w.firstOfSpring()
			w.upload("export.csv", "week 1")
			w.pass(week)
			w.reconcile()
			held := w.train(heldBy("too few"))
			w.expect(current, v1alpha1.ReasonHeld)
			w.expectPublished(first)
			w.pass(week)
			w.expect(current, v1alpha1.ReasonHeld, string(held))
			w.apply(approve(string(held)))
			w.reconcile()
			w.expectPublished(held)
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "a refresh is due")
		},
		"a refresh that passed is published although the next came first": func(w *world) {
			w.firstOfSpring()
			w.upload("export.csv", "week 1")
			w.pass(week)
			w.reconcile()
			second := w.train()
			w.pass(week)
			w.reconcile()
			w.expectPublished(second)
			w.upload("export.csv", "week 2")
			w.run()
		},
		"a Job goes on through the next refresh, unless a newer export has come": func(w *world) {
			w.firstOfSpring()
			for _, export := range []string{"week 1", "week 3"} {
				w.upload("export.csv", export)
				w.pass(week)
				w.expect(inProgress, v1alpha1.ReasonPending)
				w.pod(w.activeJob(), runningPod())
				w.pass(week)
				w.expect(inProgress, v1alpha1.ReasonRunning)
			}
			id := w.train()
			w.reconcile()
			w.expectPublished(id)
		},
		"removing the refresh does not bring the first list back": func(w *world) {
			w.firstOfSpring()
			w.upload("export.csv", "week 1")
			w.pass(week)
			second := w.run()
			w.apply(refreshing(""))
			w.reconcile()
			w.expectPublished(second)
			w.expectUpToDate(metav1.ConditionTrue, v1alpha1.ReasonPublished)
		},
		"an edit of the spec does not wait for an export": func(w *world) {
			w.firstOfSpring()
			w.pass(week)
			w.apply(seed(7))
			w.expectPublished(w.run())
		},
		"an export of an earlier day is not published": func(w *world) {
			w.firstOfSpring()
			w.upload("export.csv", "week 1")
			w.pass(week)
			second := w.run(onDay("2027-03-07"))
			w.upload("export.csv", "restored from a backup")
			w.pass(week)
			w.reconcile()
			w.train(onDay("2027-03-03"))
			w.reconcile()
			w.expectPublished(second)
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "the one of 2027-03-07 has been published")
		},
		"an expression that is none stalls": func(w *world) {
			w.apply(refreshing("0 6 30 2 *"))
			w.expect(kstatus.FailedStatus, v1alpha1.ReasonInvalidSpec, "schedule.refresh")
		},
	})
}
