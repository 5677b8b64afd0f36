package listing

import (
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
)

// expect says what to expect of the list, of each quota and of each predictor's part.
func (r *Ranking) expect(sizes summary.List, validation map[string]selection.Cases) *List {
	whole := r.tallies(validation, func(_, _ string) string { return "" })
	list := &List{Ranking: r, Summary: whole[""].into(sizes), Parts: map[string]summary.List{}}
	quotas := r.tallies(validation, func(_, quota string) string { return quota })
	for value, quota := range sizes.Quotas {
		list.Summary.Quotas[value] = quotas[value].into(quota)
	}
	for name, part := range r.tallies(validation, func(name, _ string) string { return name }) {
		list.Parts[name] = part.into(summary.List{})
	}
	return list
}

// tally adds up a part of the list, and the validation's dropouts that the same cutoffs reach.
type tally struct {
	size, roster, reached, dropouts int
	listedRisk, risk                float64
}

// tallies adds up the parts that partOf puts the students in.
func (r *Ranking) tallies(validation map[string]selection.Cases, partOf func(predictor, quota string) string) map[string]tally {
	parts := map[string]tally{}
	for name, cases := range validation {
		cases = r.Served(name, cases)
		for i, row := range cases.Rows {
			if !cases.Left[i] {
				continue
			}
			part := partOf(name, r.Cohort.QuotaOf(row))
			t := parts[part]
			t.dropouts++
			if r.Reaches(row, cases.Scores[i]) {
				t.reached++
			}
			parts[part] = t
		}
	}
	for _, student := range r.Students {
		part := partOf(r.Predictors.Serving(student.Group), student.Quota)
		t := parts[part]
		t.roster, t.risk = t.roster+1, t.risk+student.Risk
		if student.Listed {
			t.size, t.listedRisk = t.size+1, t.listedRisk+student.Risk
		}
		parts[part] = t
	}
	return parts
}

// Served returns the cases of a predictor's own groups. The model of all rows is judged on others too.
func (r *Ranking) Served(name string, cases selection.Cases) selection.Cases {
	return cases.Where(func(row int32) bool { return r.Predictors.Serving(r.Cohort.GroupOf(row)) == name })
}

// into returns a list with the tally's sizes and its two estimates of coverage.
func (t tally) into(list summary.List) summary.List {
	list.Size, list.Roster, list.ExpectedCoverage = t.size, t.roster, metric.Ratio(t.reached, t.dropouts)
	if t.risk > 0 {
		list.CoverageByRisk = t.listedRisk / t.risk
	}
	return list
}
