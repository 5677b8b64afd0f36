package label_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// rows labels term records, whose columns are id, term, degree and status.
func rows(t *testing.T, history string, rules label.Rules) (learned, roster []string) {
	t.Helper()
	s := spec.Cohort{ID: []string{"id"}, Term: "term", History: &spec.History{}, Outcome: rules.Outcome}
	r, err := records.Request{
		Source: func(_ context.Context, path string) ([]table.File, error) {
			return []table.File{table.Bytes(path, []byte("id,term,degree,status\n"+strings.Join(strings.Fields(history), "\n")))}, nil
		},
		Schema: records.NewSchema(s, ""), Uses: records.SpecUses(s, ""), Path: "terms.csv",
	}.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	terms, _ := r.Schema.Regular(r.Terms)
	rules.Learnable = slices.Repeat([]bool{true}, len(terms.Terms))
	l, err := rules.Apply(r, terms)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range l.Labelled {
		learned = append(learned, fmt.Sprint(r.Keys[l.Student[row]], " ", terms.Names[l.Term[row]], " ", l.Left[row]))
	}
	return learned, dataset.Gather(r.Keys, dataset.Gather(l.Student, l.Roster))
}

func TestTheExcusedAndTheAwayAreNeitherListedNorLeavers(t *testing.T) {
	learned, roster := rows(t, `
		died,1,, died,2,,deceased
		serves,1,,service serves,5,,
		silent,3,,
		withdrew,2,,withdrawn
		dies,4,, dies,5,,deceased
		goes,5,,service
		withdraws,5,,withdrawn`,
		label.Rules{Outcome: spec.Outcome{Column: "status", DegreeTerm: "degree", Dropout: []string{"withdrawn"}, Excused: []string{"deceased"}, Away: []string{"service"}}})
	if want := []string{"died 1 false", "silent 3 true", "withdrew 2 true"}; !slices.Equal(learned, want) || !slices.Equal(roster, []string{"serves"}) {
		t.Errorf("learned %q, want %q; the roster is %q", learned, want, roster)
	}
}

func TestWhoHasNotRegisteredYetIsNoLeaver(t *testing.T) {
	const history = "gone,1,, slow,2,, stays,3,, stays,4,,"
	for open, want := range map[bool][]string{false: {"gone 1 true", "slow 2 true"}, true: {"gone 1 true"}} {
		if learned, _ := rows(t, history, label.Rules{Outcome: spec.Outcome{DegreeTerm: "degree"}, Open: open}); !slices.Equal(learned, want) {
			t.Errorf("with registration open %v: learned %q, want %q", open, learned, want)
		}
	}
}
