package engine

import (
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// leastQuotaDropouts is the fewest validation dropouts from which a quota derives its threshold.
// With fewer, it is derived from all of the model's students.
const leastQuotaDropouts = 30

// checkQuotas refuses a quota for a value that no row has, which would otherwise limit nobody.
func (s *Study) checkQuotas() error {
	quotas := s.request.Selection.Quotas
	if quotas == nil {
		return nil
	}
	held := map[string]bool{}
	for _, level := range s.cohort.Quota.Levels {
		held[table.Level(level)] = true
	}
	for _, value := range slices.Sorted(maps.Keys(quotas.Values)) {
		if !held[table.Level(value)] {
			return badinput.Errorf("selection.quotas.values names %q, which no row of column %q holds: spell it as the file does", value, quotas.Column)
		}
	}
	return nil
}

// capacityShare is the share of the roster to list when a capacity is the only limit, or else 0.
func (s *Study) capacityShare() float64 {
	capacity := s.request.Selection.Capacity
	if capacity == "" || !s.procedure.FillsCapacity() {
		return 0
	}
	roster := s.RosterSize()
	return metric.Ratio(capacity.Of(roster), roster)
}

// fitThresholds sets the thresholds that depend on the counsellors' limits: those of the quotas,
// and 0 where a capacity is to be filled, which leaves the choice to the cut.
func (s *Study) fitThresholds(m *model.File) {
	onlyCapacity := s.capacityShare() > 0
	for _, u := range s.units {
		predictor := u.published().Predictor
		if onlyCapacity && len(u.students) > 0 {
			predictor.Threshold = 0
		}
		if s.cohort.Quota == nil {
			continue
		}
		predictor.QuotaThresholds = map[string]float64{}
		quotaFor, dropoutsOf := m.QuotaFinder(), s.quotaDropouts(u)
		for _, value := range append([]string{""}, s.cohort.Quota.Levels...) {
			quota := quotaFor(value)
			switch {
			case quota.Coverage != "":
				predictor.QuotaThresholds[value] = s.quotaThreshold(dropoutsOf(value), quota.Coverage.Share())
			case quota.Capacity != "" && s.procedure.FillsCapacity():
				predictor.QuotaThresholds[value] = 0
			}
		}
	}
}

// quotaDropouts returns a function that gives the validation dropouts from whose scores a quota
// derives its threshold.
func (s *Study) quotaDropouts(u *unit) func(value string) metric.Scored {
	validation, byValue := u.published().Validation, map[string][]float64{}
	for i, row := range validation.Rows {
		if value := s.cohort.QuotaOf(row); validation.Left[i] {
			byValue[value] = append(byValue[value], validation.Scores[i])
		}
	}
	all := validation.Scored()
	return func(value string) metric.Scored {
		if len(byValue[value]) < leastQuotaDropouts {
			return all
		}
		return metric.Scored{Left: slices.Sorted(slices.Values(byValue[value]))}
	}
}

// quotaThreshold is the threshold for a coverage of one quota's dropouts. Where they are too few
// to promise it, the lowest dropout's score is the best that can be done.
func (s *Study) quotaThreshold(scored metric.Scored, coverage float64) float64 {
	confidence := s.request.Selection.Confidence.Share()
	if confidence == 0 {
		return scored.ThresholdFor(coverage)
	}
	if threshold, ok := scored.PromisedThreshold(coverage, confidence); ok {
		return threshold
	}
	return scored.ThresholdFor(1)
}
