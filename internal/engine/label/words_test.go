package label_test

import (
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
)

func TestLeavingNamesEveryRuleThatCounts(t *testing.T) {
	const absence, status = "no record and no degree in the next 2 regular terms", "no later record, and a value of left in column status"
	for want, outcome := range map[string]spec.Outcome{
		absence:                    {Column: "status", DegreeTerm: "degree", Excused: []string{"deceased"}},
		status:                     {Column: "status", Dropout: []string{"left"}},
		absence + "; or " + status: {Column: "status", DegreeTerm: "degree", Dropout: []string{"left"}},
	} {
		if got := label.Leaving(spec.Cohort{History: &spec.History{}, Outcome: outcome}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
