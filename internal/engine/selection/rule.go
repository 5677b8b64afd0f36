package selection

import (
	"fmt"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// rule is how a preset reads the validation scores. Options holds, for each learner and sampler,
// one candidate per setting.
type rule interface {
	deriveCoverage(options [][]*candidate, problem *Problem) target
	tune(options [][]*candidate, coverage float64, problem *Problem) []*candidate
	threshold(folds []metric.Scored, coverage float64) float64
	pick(candidates []*candidate, coverage float64, problem *Problem) (selected *candidate, why string)
}

// published is the university study's rule. The two studies differ in what a setting maximises.
type published struct {
	merit func(*candidate) float64
}

func (r published) tune(options [][]*candidate, _ float64, _ *Problem) []*candidate {
	return bestSettings(options, r.merit)
}

// deriveCoverage is the highest mean recall at 0.5.
func (r published) deriveCoverage(options [][]*candidate, _ *Problem) target {
	setter := best(bestSettings(options, r.merit), recallAtHalf)
	return target{recallAtHalf(setter), setter.name}
}

// threshold is the mean of the folds' thresholds.
func (published) threshold(folds []metric.Scored, coverage float64) float64 {
	return mean(folds, func(fold metric.Scored) float64 { return fold.ThresholdFor(coverage) })
}

// pick takes the highest mean precision, then the higher recall, then the earlier candidate.
func (published) pick(candidates []*candidate, coverage float64, _ *Problem) (*candidate, string) {
	selected := candidates[0]
	for _, c := range candidates[1:] {
		rates, lead := c.ratesAt(c.threshold), selected.ratesAt(selected.threshold)
		if rates.Precision > lead.Precision || rates.Precision == lead.Precision && rates.Recall > lead.Recall {
			selected = c
		}
	}
	return selected, fmt.Sprintf("No candidate had a higher validation precision (%s) at its threshold for %s coverage.",
		summary.Percent(selected.ratesAt(selected.threshold).Precision), summary.Percent(coverage))
}
