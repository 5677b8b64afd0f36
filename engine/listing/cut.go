package listing

import (
	"maps"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/model"
)

// cut returns a predictor's thresholds before any capacity. For a coverage that is the score from
// which the students hold that share of the summed risks, and for a capacity to fill it is 0.
func (r *Ranking) cut(name string, limits Limits) model.Cut {
	predictor, students := r.Predictors[name], r.ScoredBy(name)
	thresholdFor := func(students []*Student, coverage float64) float64 {
		if len(students) == 0 {
			return predictor.Threshold
		}
		return predictor.Calibration.ThresholdFor(descending(students), predictor.Uncertainty, coverage, limits.Confidence)
	}
	cut := model.Cut{Threshold: predictor.Threshold}
	if limits.FilledShare(len(r.Students)) > 0 && len(students) > 0 {
		cut.Threshold = 0
	} else if predictor.Coverage > 0 {
		cut.Threshold = thresholdFor(students, predictor.Coverage)
	}
	if limits.Quotas == nil {
		return cut
	}
	cut.QuotaThresholds = map[string]float64{}
	quotaFor, within := limits.quotaFinder(), byQuota(students)
	for _, value := range append([]string{""}, r.Cohort.Quota.Levels...) {
		switch quota := quotaFor(value); {
		case quota.Coverage != "" && len(within[value]) > 0:
			cut.QuotaThresholds[value] = thresholdFor(within[value], quota.Coverage.Share())
		case quota.Coverage != "":
			cut.QuotaThresholds[value] = thresholdFor(students, quota.Coverage.Share())
		case quota.Capacity != "" && limits.Fill && len(within[value]) > 0:
			cut.QuotaThresholds[value] = 0
		}
	}
	return cut
}

func descending(students []*Student) []float64 {
	scores := make([]float64, len(students))
	for i, s := range students {
		scores[i] = s.Score
	}
	slices.Sort(scores)
	slices.Reverse(scores)
	return scores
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
