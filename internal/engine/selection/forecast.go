package selection

import (
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// leastSensitivity keeps a candidate that finds almost nobody from being best at anything.
const leastSensitivity = 0.15

// forecast judges every candidate on one later year, as the school study does.
func forecast(c *cohort.Cohort, year []int32, tested *refit, candidates []*candidate) summary.Forecast {
	term := c.Term[year[0]]
	f := summary.Forecast{Term: c.Timeline.Names[term], Candidates: map[string]summary.Judged{}, Best: map[string]string{}}
	records := map[string]float64{}
	for _, candidate := range candidates {
		scored := tested.cases(candidate).Where(func(row int32) bool { return c.Term[row] == term }).Scored()
		threshold := schoolThreshold(candidate)
		judged := summary.Judged{Counts: scored.At(threshold), Threshold: threshold, ROCAUC: scored.ROCAUC()}
		f.Candidates[candidate.name] = judged
		if judged.Recall < leastSensitivity {
			continue
		}
		for _, figure := range judged.Figures() {
			if figure.Value > records[figure.Name] {
				f.Best[figure.Name], records[figure.Name] = candidate.name, figure.Value
			}
		}
	}
	return f
}

// schoolThreshold is Youden's on the validation scores for the lasso, and 0.5 for the others.
func schoolThreshold(c *candidate) float64 {
	if c.parts[0].learner.Name == "lasso" {
		return metric.Pool(c.folds).Youden()
	}
	return 0.5
}
