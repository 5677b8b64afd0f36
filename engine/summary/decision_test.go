package summary_test

import (
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/summary"
)

func TestTheDecisionGivesTheRange(t *testing.T) {
	for want, list := range map[string]summary.List{
		"Contact these 412 of 4,990 students; expect to reach about 45% (39% to 52%)": {Size: 412, Roster: 4990, ExpectedCoverage: 0.45, CoverageRange: &summary.Range{0.39, 0.52}},
		"expect to reach 50% to 76%": {Size: 200, Roster: 794, ExpectedCoverage: 0.76, CoverageByRisk: 0.5},
		"None of the 80 students":    {Roster: 80},
		"no enrolled students":       {},
	} {
		if got := (&summary.Run{List: list}).Decision(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
