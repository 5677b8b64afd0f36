package listing

import (
	"maps"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
)

// leastQuotaDropouts is the fewest validation dropouts from which a quota derives its threshold.
// With fewer, it is derived from all of the model's students.
const leastQuotaDropouts = 30

// cut returns a predictor's thresholds before any capacity: validation's for a coverage, and 0
// where a capacity is to be filled.
func (r *Ranking) cut(name string, validation selection.Cases, limits Limits) model.Cut {
	cut := r.Predictors[name].Cut
	if limits.FilledShare(len(r.Students)) > 0 && len(r.ScoredBy(name)) > 0 {
		cut.Threshold = 0
	}
	if limits.Quotas == nil {
		return cut
	}
	dropouts := map[string][]float64{}
	for i, row := range validation.Rows {
		if validation.Left[i] {
			dropouts[r.Cohort.QuotaOf(row)] = append(dropouts[r.Cohort.QuotaOf(row)], validation.Scores[i])
		}
	}
	cut.QuotaThresholds = map[string]float64{}
	quotaFor, all := limits.quotaFinder(), validation.Scored()
	for _, value := range append([]string{""}, r.Cohort.Quota.Levels...) {
		quota, scored := quotaFor(value), all
		if len(dropouts[value]) >= leastQuotaDropouts {
			scored = metric.Scored{Left: slices.Sorted(slices.Values(dropouts[value]))}
		}
		if quota.Coverage != "" {
			cut.QuotaThresholds[value] = thresholdFor(scored, quota.Coverage.Share(), limits.Confidence)
		} else if quota.Capacity != "" && limits.Fill {
			cut.QuotaThresholds[value] = 0
		}
	}
	return cut
}

// thresholdFor is the threshold for a coverage of one quota's dropouts. Where they are too few to
// promise it, the lowest dropout's score is the best that can be done.
func thresholdFor(scored metric.Scored, coverage, confidence float64) float64 {
	if confidence == 0 {
		return scored.ThresholdFor(coverage)
	}
	if threshold, ok := scored.PromisedThreshold(coverage, confidence); ok {
		return threshold
	}
	return scored.ThresholdFor(1)
}

// raise returns a predictor's cut, lifted to the scores that it took to be listed within the
// capacities, so that a student who is scored later is judged as the roster was.
func (r *Ranking) raise(name string, limits Limits) model.Cut {
	cut, students := r.Cuts[name], r.ScoredBy(name)
	if limits.Quotas != nil {
		cut.QuotaThresholds = maps.Clone(cut.QuotaThresholds)
		for value, within := range byQuota(students) {
			cut.QuotaThresholds[value] = raised(cut.ThresholdFor(value), within)
		}
	}
	if limits.Capacity != "" {
		cut.Threshold = raised(cut.Threshold, students)
	}
	return cut
}

// raised returns the lowest listed score if a student who reached the threshold was left out.
func raised(threshold float64, students []*Student) float64 {
	lowestListed, highestLeftOut := math.Inf(1), math.Inf(-1)
	for _, s := range students {
		if s.Listed {
			lowestListed = min(lowestListed, s.Score)
		} else {
			highestLeftOut = max(highestLeftOut, s.Score)
		}
	}
	switch {
	case highestLeftOut < threshold:
		return threshold
	case math.IsInf(lowestListed, 1):
		return math.Nextafter(highestLeftOut, 2)
	}
	return max(threshold, lowestListed)
}
