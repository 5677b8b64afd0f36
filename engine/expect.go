package engine

import (
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// tally adds up a part of the list, and the validation's dropouts that the same cutoffs held.
type tally struct {
	size, roster, reached, dropouts int
	listedRisk, risk                float64
}

// tallies adds up the parts that partOf puts the students in.
func (s *Study) tallies(ranking *listing.Ranking, partOf func(u *unit, quota string) string) map[string]tally {
	parts := map[string]tally{}
	for _, u := range s.units {
		validation := s.served(u, u.published().Validation)
		for i, row := range validation.Rows {
			if quota := s.cohort.QuotaOf(row); validation.Left[i] {
				t := parts[partOf(u, quota)]
				if t.dropouts++; validation.Scores[i] >= ranking.Cutoff(s.cohort.GroupOf(row), quota) {
					t.reached++
				}
				parts[partOf(u, quota)] = t
			}
		}
		for _, student := range u.students {
			t := parts[partOf(u, student.Quota)]
			if t.roster, t.risk = t.roster+1, t.risk+student.Risk; student.Listed {
				t.size, t.listedRisk = t.size+1, t.listedRisk+student.Risk
			}
			parts[partOf(u, student.Quota)] = t
		}
	}
	return parts
}

// into returns a list with the tally's sizes and its two estimates of coverage.
func (t tally) into(list summary.List) summary.List {
	list.Size, list.Roster, list.ExpectedCoverage = t.size, t.roster, metric.Ratio(t.reached, t.dropouts)
	if t.risk > 0 {
		list.CoverageByRisk = t.listedRisk / t.risk
	}
	return list
}

// list makes the list, and says what to expect of it and of each quota.
func (s *Study) list(ranking *listing.Ranking) summary.List {
	list := ranking.List()
	ranking.RaiseThresholds()
	if s.procedure.FillsCapacity() {
		list = filled(list, ranking.Model)
	}
	quotas := s.tallies(ranking, func(_ *unit, quota string) string { return quota })
	for value, quota := range list.Quotas {
		list.Quotas[value] = quotas[value].into(quota)
	}
	return s.tallies(ranking, func(*unit, string) string { return "" })[""].into(list)
}

// filled corrects a list that was asked for no coverage: its capacities cut nothing short, except
// in a quota with a coverage of its own.
func filled(list summary.List, m *model.File) summary.List {
	if list.CutByCapacity = false; m.Quotas == nil {
		return list
	}
	quotaFor := m.QuotaFinder()
	for value, quota := range list.Quotas {
		quota.CutByCapacity = quota.CutByCapacity && quotaFor(value).Coverage != ""
		list.Quotas[value], list.CutByCapacity = quota, list.CutByCapacity || quota.CutByCapacity
	}
	return list
}
