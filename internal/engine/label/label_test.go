package label_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

func TestEachEnrolmentIsLearnedFromScoredOrNeither(t *testing.T) {
	const history = `id,term,degree
quits,1,
pauses,1,
pauses,3,
pauses,4,
graduates,1,2
graduates,2,2
finishes,4,4
`
	s := spec.Cohort{ID: []string{"id"}, Term: "term", History: &spec.History{}, Outcome: spec.Outcome{DegreeTerm: "degree"}}
	r, err := records.Request{
		Source: func(_ context.Context, path string) ([]table.File, error) {
			return []table.File{table.Bytes(path, []byte(history))}, nil
		},
		Schema: records.NewSchema(s, ""), Uses: records.SpecUses(s, ""), Path: "terms.csv",
	}.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	terms, _ := r.Schema.Regular(r.Terms)
	for absentTerms, want := range map[int32][]string{
		1: {"graduates 1 false", "pauses 1 true", "pauses 3 false", "quits 1 true", "pauses 4 false"},
		2: {"graduates 1 false", "pauses 1 false", "quits 1 true", "pauses 4 false"},
	} {
		s.Outcome.AbsentTerms = absentTerms
		l, err := label.Rules{Outcome: s.Outcome, Learnable: []bool{true, true, true, true}}.Apply(r, terms)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, row := range slices.Concat(l.Labelled, l.Roster) {
			got = append(got, fmt.Sprint(r.Keys[l.Student[row]], " ", terms.Names[l.Term[row]], " ", l.Left[row]))
		}
		if now := l.Census.Now(); !slices.Equal(got, want) || now.Students != 2 || now.Returning != 1 || now.Graduates != 1 {
			t.Errorf("after %d absent terms: %q, want %q; the last term is %+v", absentTerms, got, want, now)
		}
	}
}

func TestUsualIsTheMedianOfTheLatestFive(t *testing.T) {
	if got, _ := label.Usual([]float64{100, 100, 5, 1, 2, 4, 3}); got != 3 {
		t.Errorf("got %v", got)
	}
}
