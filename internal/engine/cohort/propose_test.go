package cohort_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func proposed(t *testing.T, source records.Source, path, students string) spec.Cohort {
	t.Helper()
	s, _, err := propose.Cohort(t.Context(), source, path, students, spec.Format{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestProposeAHistory(t *testing.T) {
	generated, want := synthetic.University(1000, 1)
	f := files(generated).edit("students.csv", func(r record) {
		if r["e-mail"], r["honours"] = r["student_id"]+"@example.edu", "unclassed"; r["degree_term"] != "" {
			r["honours"] = "pass"
		}
	}).edit("terms.csv", func(r record) {
		if r["term"] == "2024-2" {
			r["gpa"], r["credits_earned"], r["standing"], r["library_visits"] = "", "", "", ""
		}
	})
	want.Carry, want.History.KnownAtStart = []string{"e-mail"}, []string{"credits_attempted", "fees_overdue", "programme"}
	want.Include = []string{
		"credits_attempted", "credits_earned", "fees_overdue", "gpa", "library_visits", "programme", "standing",
		"admission", "entrance_score", "first_generation",
	}
	equal(t, "spec", proposed(t, f.open, "terms.csv", "students.csv"), want)
}

func TestProposeTellsAFinalStatusFromATermsOutcome(t *testing.T) {
	generated, _ := synthetic.School(600, 1)
	s := proposed(t, files(generated).open, "network.csv", "")
	equal(t, "by term", []any{s.Term, s.History == nil, s.Outcome.Dropout}, []any{"year", true, []string{"1"}})

	generated, _ = synthetic.University(600, 1)
	status := map[string]string{}
	f := files(generated).edit("students.csv", func(r record) {
		status[r["student_id"]] = map[bool]string{true: "Withdrawn", false: "Graduated"}[r["degree_term"] == ""]
	}).edit("terms.csv", func(r record) { r["status"] = status[r["student_id"]] })
	if s = proposed(t, f.open, "terms.csv", ""); s.History == nil || slices.Contains(s.Include, "status") {
		t.Errorf("got %+v", s)
	}
}

func TestProposeNeedsAnOutcome(t *testing.T) {
	_, _, err := propose.Cohort(t.Context(), pupils.with("cohort.csv", "age,mark\n19,7\n20,3\n").open, "cohort.csv", "", spec.Format{})
	wantBadInput(t, err, "who dropped out")
}

func TestProposeFindsDegreesInAnySpelling(t *testing.T) {
	for first, second := range map[string]string{"Winter %[1]d": "Fall %[1]d", "SS %[1]d": "WS %d/%02d", "%02[2]d/%02[2]d-1": "%02[2]d/%02[2]d-2"} {
		f, _ := respelled(first, second)
		f = f.edit("students.csv", func(r record) {
			r["expected_graduation"], r["HS Grad Term"] = r["degree_term"], r["degree_term"]
			r["a_prior_degree"] = r["degree_term"]
		})
		s := proposed(t, f.open, "terms.csv", "students.csv")
		equal(t, first, []string{s.Term, s.Outcome.DegreeTerm}, []string{"term", "degree_term"})
	}
}

func TestProposeTakesNoNameForAnIDAndNoBirthdayForATerm(t *testing.T) {
	generated, want := synthetic.Flat(300, 3, 1)
	row := 0
	f := files(generated).edit("cohort.csv", func(r record) {
		row++
		r["id"], r["student"] = strconv.Itoa(5000+max(2, row)), "Ana Lima"+strconv.Itoa(row)
		r["born"] = fmt.Sprintf("2003-%02d-%02d", 1+row%12, 1+row%25)
		delete(r, want.ID[0])
	})
	s := proposed(t, f.open, "cohort.csv", "")
	equal(t, "id, term and carry", []any{s.ID, s.Term, s.Carry}, []any{[]string{"id"}, "", []string{"student"}})
}

func TestProposeReadsAGermanExport(t *testing.T) {
	f, _ := respelled("SS %[1]d", "WS %d/%02d")
	f = f.edit("students.csv", func(r record) {
		r["Abschlusssemester"], r["Geschlecht"] = r["degree_term"], r["gender"]
		delete(r, "degree_term")
		delete(r, "gender")
	})
	s := proposed(t, f.open, "terms.csv", "students.csv")
	equal(t, "degree and protected", []any{s.Outcome.DegreeTerm, s.Protected}, []any{"Abschlusssemester", []string{"Geschlecht"}})
	if _, err := cohort.Load(t.Context(), f.open, s, cohort.Options{}); err != nil {
		t.Error(err)
	}
}

func TestProposeSortsStatuses(t *testing.T) {
	for _, want := range []spec.Outcome{
		{Column: "Status", Dropout: []string{"inactive", "not enrolled", "withdrawn"}, Stayed: []string{"inactive, graduated"}, Unresolved: []string{"active", "leave of absence"}},
		{Column: "Situação", Dropout: []string{"desligado", "evadido"}, Stayed: []string{"formado"}, Unresolved: []string{"cursando", "trancado"}},
	} {
		text, statuses := "id,mark,"+want.Column+"\n", slices.Concat(want.Dropout, want.Stayed, want.Unresolved)
		for i := range 120 {
			text += fmt.Sprintf("s%d,%d,%q\n", i, i%7, statuses[i%len(statuses)])
		}
		equal(t, want.Column, proposed(t, pupils.with("cohort.csv", text).open, "cohort.csv", "").Outcome, want)
	}
}
