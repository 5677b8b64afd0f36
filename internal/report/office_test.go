package report_test

import (
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/summary"
)

func TestTheHeadOfCounsellingsPartComesFirst(t *testing.T) {
	run := study(t, func(r *engine.Request) { r.Selection.Coverage = "" })
	group := func(name string, coverage, margin float64) summary.AuditedGroup {
		return summary.AuditedGroup{Values: []string{name}, Students: 500, Coverage: summary.Estimate{Value: coverage, Low: coverage - margin, High: coverage + margin}}
	}
	run.Evidence.Audits = []summary.Audit{
		{Column: "age", Groups: []summary.AuditedGroup{group("young", 0.6, 0.2), group("old", 0.8, 0.1)}},
		{Column: "sex", Clear: true, Groups: []summary.AuditedGroup{group("few", 0.6, 0.3), group("<i>women", 0.72, 0.03), group("men", 0.85, 0.03)}},
	}
	run.TrackRecord = []summary.TermResult{{
		Term: "2025-1", Counts: summary.Counts{TP: 30, FN: 20, Rates: summary.Rates{Recall: 0.6}},
		Contacts: &summary.Contacts{Reached: summary.Fate{Students: 90, Left: 10}, CoverageWithoutHelp: 0.75},
	}}
	run.Lottery = &summary.Lottery{
		Places: 50, MoreTerms: 3, Effect: &summary.Estimate{Value: 0.04, Low: -0.1, High: 0.18},
		Draws: []summary.Draw{{Term: "2025-1", Drawn: summary.Half{Students: 50, Left: 8}, NotDrawn: summary.Half{Students: 50, Left: 10}}},
	}
	first, technical, _ := strings.Cut(open(t, run).text, "Technical details")
	headlines, _, _ := strings.Cut(first, "How earlier lists turned out")
	holds(t, headlines, "held 30 of the 50 students who then left (60%)", "without their help, it would have held about 75%", "Against a simple rule",
		"72% of the leavers among “<i>women”, against 85% among “men”", "about 3 more terms", "10.0 more to 18.0 fewer")
	holds(t, first, "2025-1 90 of 90 listed 80 10 left", "does not show what counselling achieved", "2025-1 50 8 16.0% 50 10 20.0%")
	if strings.Contains(headlines, "By age") {
		t.Error("a gap that may be chance is called clear")
	}
	for _, jargon := range []string{"svm", "naive-bayes", "F1", "Jaccard", "ROC AUC"} {
		if strings.Contains(first, jargon) || !strings.Contains(technical, jargon) {
			t.Errorf("%s is not in the technical part alone", jargon)
		}
	}
}
