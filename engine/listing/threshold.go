package listing

import (
	"math"

	"github.com/dropout-operator/dropout-operator/engine/model"
)

// RaiseThresholds lifts the model's thresholds to the scores that it took to be listed within the
// capacities, so that a student who is scored later is judged as the roster was. It follows
// [Ranking.List].
func (r *Ranking) RaiseThresholds() {
	byPredictor := map[*model.Predictor][]*Student{}
	for i := range r.Students {
		predictor, _ := r.Model.For(r.Students[i].Group) // it has scored the student
		byPredictor[predictor] = append(byPredictor[predictor], &r.Students[i])
	}
	for predictor, students := range byPredictor {
		if r.Model.Quotas != nil {
			for value, within := range byQuota(students) {
				predictor.QuotaThresholds[value] = raised(predictor.ThresholdFor(value), within)
			}
		}
		if r.Model.Capacity != "" {
			predictor.Threshold = raised(predictor.Threshold, students)
		}
	}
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
