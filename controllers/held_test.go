package controllers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// listing is a list of the students with these numbers.
func listing(students ...int) func(*result) {
	return func(r *result) {
		listOf(len(students))(r)
		r.list = []byte("id,rank,score,reasons\n")
		for i, student := range students {
			r.list = fmt.Appendf(r.list, "%s%d,%d,0.5,\n", studentMark, student, i+1)
		}
	}
}

func TestWhatAnApproverSees(t *testing.T) {
	hold := func(w *world) *v1alpha1.HeldRun {
		w.nextDay()
		w.reconcile()
		w.train(listing(2, 3, 4, 5, 6), heldBy("half the roster is missing"))
		w.expect(current, v1alpha1.ReasonHeld)
		return w.selection.Status.Held
	}
	scenarios(t, map[string]func(*world){
		"a held run has its own figures, causes and difference": func(w *world) {
			w.apply(cron("@daily"), func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.Gates.MaxListSize = 4 })
			first := w.run(listing(1, 2, 3))
			held := hold(w)
			want := &v1alpha1.Difference{From: string(first), ListSize: 2, Roster: 20, Students: &v1alpha1.Turnover{Kept: 2, Added: 3, Removed: 1}}
			if diff := cmp.Diff(want, held.Difference); diff != "" {
				w.Errorf("the difference (-want +got):\n%s", diff)
			}
			if held.Term != "2027-01-02" || held.List.Roster != 50 || held.Test.Recall != 0.75 ||
				len(held.Causes) != 2 || held.Causes[0].Check != "drift" || held.Causes[1].Check != "gate" {
				w.Errorf("the held run is %+v", held)
			}
			table := strings.Join(strings.Fields(mustExecute(w, "", "kubectl", "get", "dsel", "-n", w.selection.Namespace)), " ")
			for _, want := range []string{"REASON PUBLISHED MODEL", "LIST HELD AGE", "Held 2027-01-01 ", " 3 5 students for 2027-01-02 "} {
				if !strings.Contains(table, want) {
					w.Errorf("kubectl get lacks %q: %s", want, table)
				}
			}
			version := w.selection.ResourceVersion
			w.reconcile()
			if w.selection.ResourceVersion != version {
				w.Error("a second look wrote status again")
			}
		},
		"row numbers are not compared as if they were students": func(w *world) {
			w.apply(cron("@daily"), func(s *v1alpha1.DropoutSelection) { s.Spec.Cohort.ID = nil })
			w.run(listing(1, 2, 3))
			if difference := hold(w).Difference; difference.ListSize != 2 || difference.Students != nil {
				w.Errorf("the difference is %+v", difference)
			}
		},
		"kubectl describe does not grow with the list": func(w *world) {
			w.apply()
			w.run(listOf(600))
			described := mustExecute(w, "", "kubectl", "describe", "dsel", "-n", w.selection.Namespace)
			lines := strings.Count(described, "\n")
			w.Logf("%d lines", lines)
			if lines > 150 {
				w.Errorf("it prints %d lines", lines)
			}
		},
	})
}
