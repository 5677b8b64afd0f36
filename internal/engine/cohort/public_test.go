package cohort_test

import (
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

func TestProposedSpecsLoadThePublicCohorts(t *testing.T) {
	for _, e := range []struct {
		folder, path, students, asOf string
		shape                        records.Shape
		labelled, dropouts, roster   int
	}{
		// The counts were made with pandas.
		{"uci-697", "data.csv", "", "", records.Flat, 3630, 1421, 794},
		{"oulad", "day60.csv", "", "", records.ByTerm, 17543, 2548, 8818},
		{"synthetic-university", "wide.csv", "", "", records.Flat, 19717, 2554, 0},
		{"midfield-j", "terms.parquet", "students.parquet", "20021", records.History, 76346, 8070, 4028},
	} {
		source, given := public(t, e.folder), spec.Cohort{Path: e.path}
		switch e.shape {
		case records.History:
			given.History = &spec.History{Students: e.students}
		case records.ByTerm:
			given.Outcome = spec.Outcome{Column: "final_result", Dropout: []string{"Withdrawn"}, Stayed: []string{"Distinction", "Pass", "Fail"}}
		}
		proposed, _, err := propose.Cohort(t.Context(), source, given, func(propose.Question) ([]int, bool) { return nil, false })
		if err != nil {
			t.Fatal(err)
		}
		c, err := cohort.Load(t.Context(), source, proposed, cohort.Options{AsOf: e.asOf})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, e.folder, []any{c.Layout.Shape, c.Summary.Labelled, c.Summary.Dropouts, len(c.Roster)}, []any{e.shape, e.labelled, e.dropouts, e.roster})
		wantNoHolds(t, c.Findings)
	}
}

func TestMissingDegreesHoldMidfieldJ(t *testing.T) {
	s := spec.Cohort{
		Path: "terms.parquet", ID: []string{"mcid"}, Term: "term", Include: []string{"gpa_term"},
		History: &spec.History{Students: "students.parquet"}, Outcome: spec.Outcome{DegreeTerm: "term_degree"},
	}
	c, err := cohort.Load(t.Context(), public(t, "midfield-j"), s, cohort.Options{AsOf: "20061"})
	if err != nil {
		t.Fatal(err)
	}
	wantHolds(t, c.Findings, spec.CheckOutcomeBreak, "the usual in 20041, 20043, 20051, 20053:")
}
