package engine

import (
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/metric"
	"github.com/dropout-operator/dropout-operator/engine/summary"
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
		validation := u.published().Validation
		for i, row := range validation.Rows {
			if group, quota := s.cohort.GroupOf(row), s.cohort.QuotaOf(row); validation.Left[i] && u.serves(group) {
				t := parts[partOf(u, quota)]
				if t.dropouts++; validation.Scores[i] >= ranking.Cutoff(group, quota) {
					t.reached++
				}
				parts[partOf(u, quota)] = t
			}
		}
		for _, student := range ranking.Students {
			if u.serves(student.Group) {
				t := parts[partOf(u, student.Quota)]
				if t.roster, t.risk = t.roster+1, t.risk+student.Risk; student.Listed {
					t.size, t.listedRisk = t.size+1, t.listedRisk+student.Risk
				}
				parts[partOf(u, student.Quota)] = t
			}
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
	quotas := s.tallies(ranking, func(_ *unit, quota string) string { return quota })
	for value, quota := range list.Quotas {
		list.Quotas[value] = quotas[value].into(quota)
	}
	return s.tallies(ranking, func(*unit, string) string { return "" })[""].into(list)
}
