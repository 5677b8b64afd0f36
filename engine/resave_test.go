package engine_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

// saved is a request for a file that holds a [tabletest.Cohort]. Its lasso is hardly penalised, so
// that every column moves the scores.
func saved(file string) engine.Request {
	return engine.Request{
		Cohort: spec.Cohort{
			Path: "cohort", ID: []string{"id"}, Categorical: []string{"Course"}, Outcome: spec.Outcome{Column: "Left", Dropout: []string{"Yes"}},
		},
		Selection: spec.Selection{Learners: []string{"lasso"}, Grids: map[string]spec.Grid{"lasso": {"step": {45}}}},
		Source:    inMemory(map[string][]byte{"cohort": []byte(file)}),
	}
}

func TestResavingsGiveTheSameList(t *testing.T) {
	s := tabletest.Cohort(200)
	clean := run(t, saved(s.Text(',')))
	if list := clean.Summary.List; list.Size == 0 || list.Size == list.Roster {
		t.Fatalf("such a list would be equal by chance: %+v", list)
	}
	for _, column := range []string{"Home region", "GPA", "Income", "Attendance", "Born", "Grant", "Balance", "Course"} {
		lost := run(t, saved(s.With(column, func(any) any { return nil }).Text(',')))
		if bytes.Equal(lost.Ranking.ScoreSheet().CSV(), clean.Ranking.ScoreSheet().CSV()) {
			t.Errorf("misreading %s would go unseen", column)
		}
	}
	for name, file := range tabletest.Resavings(s) {
		t.Run(name, func(t *testing.T) { sameFiles(t, run(t, saved(file)), clean) })
	}
}

func TestResavingsThatLoseMeaningNameTheCause(t *testing.T) {
	s := tabletest.Cohort(200)
	plain := s.Text(',')
	same := func(text string) func(any) any { return func(any) any { return text } }
	for cause, file := range map[string]string{
		"cohort.dateOrder":     s.With("Born", same("03/04/2004")).Text(','),
		"cohort.decimal":       "id;Course;Left;Income\n1;9;yes;1,234\n",
		`column "id"`:          s.With("id", same("1.23E+11")).Text(','),
		`line 2, column "GPA"`: strings.Replace(plain, tabletest.Spell(s[1][3]), "absent", 1),
		"have the same id":     slices.Concat(s, s[1:2]).XLSX(nil),
		"damaged or cut short": s.Parquet(true)[:2000],
	} {
		if _, err := engine.Run(t.Context(), saved(file)); !badinput.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want bad input that says %s", err, cause)
		}
	}
}
