package rule_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/rule"
)

// five is five students, of whom the first has two rows. The first, second and fourth left.
func five() *cohort.Cohort {
	return &cohort.Cohort{
		Labels: &label.Labels{Student: []int32{0, 0, 1, 2, 3, 4}, Term: make([]int32, 6), Left: []bool{true, true, true, false, true, false}},
		Frame: &dataset.Frame{
			Rows: 6, Features: []dataset.Feature{{Name: "gpa"}, {Name: "absences"}, {Name: "campus", Categorical: true}, {Name: "gpa@mean"}},
			Values: [][]float32{{3.5, 1, 2.1, 2.1, float32(math.NaN()), 4}, {9, 8, 7, 1, 2, 3}, {0, 0, 0, 1, 0, 1}, {1, 1, 1, 4, 1, 4}},
		},
		Summary: summary.Cohort{Columns: []summary.Column{{Name: "GPA"}, {Name: "Absences"}, {Name: "Campus"}, {Name: "Age"}}},
	}
}

var cases = []rule.Case{
	{Row: 0, Risk: 0.9, Listed: true, Left: true}, {Row: 2, Risk: 0.8, Listed: true, Left: true},
	{Row: 3, Risk: 0.1}, {Row: 4, Risk: 0.7, Left: true}, {Row: 5, Risk: 0.2},
}

func TestAContestIsAtEqualListSize(t *testing.T) {
	for _, c := range []struct {
		given spec.OfficeRule
		want  summary.Contest
	}{
		// The second place is shared by a leaver and one who stayed.
		{spec.OfficeRule{Direction: spec.Lowest}, summary.Contest{ListSize: 2, RuleCoverage: 1.5 / 3, ModelCoverage: 2.0 / 3}},
		// 2.1 is not under 2.1, and a missing value is under nothing.
		{spec.OfficeRule{Below: new(2.1)}, summary.Contest{ListSize: 1, RuleCoverage: 1.0 / 3, ModelCoverage: 1.0 / 3}},
		{spec.OfficeRule{Below: new(2.5)}, summary.Contest{ListSize: 3, RuleCoverage: 2.0 / 3, ModelCoverage: 1}},
		{spec.OfficeRule{Above: new(3.9)}, summary.Contest{ListSize: 1, ModelCoverage: 1.0 / 3}},
		{spec.OfficeRule{Below: new(0.0)}, summary.Contest{}},
	} {
		c.given.Column = "gpa"
		r, err := rule.Named(five(), c.given)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, *r.Contest(cases), cmpopts.IgnoreFields(c.want, "Rule", "RuleInTopTenth"), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%s: %s", r.Rule, diff)
		}
	}
}

func TestTheBestColumnIsOneThatTheOfficeHas(t *testing.T) {
	if best := rule.Best(five(), []int32{0, 1, 2, 3, 4, 5}); best.String() != "highest Absences" {
		t.Errorf("got %s", best.Rule)
	}
}

func TestARuleNeedsAColumnWithAnOrder(t *testing.T) {
	for _, column := range []string{"GAP", "Campus"} {
		if _, err := rule.Named(five(), spec.OfficeRule{Column: column, Direction: spec.Lowest}); !badinput.Is(err) {
			t.Errorf("%s: %v", column, err)
		}
	}
	if r, err := rule.Named(five(), spec.OfficeRule{Column: "Age", Direction: spec.Lowest}); err != nil || r.Contest(cases) != nil {
		t.Errorf("a column that is not learned from gives %v, %v", r, err)
	}
}
