package selection

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// trials is the validation's result: for each learner and sampler, a candidate per setting or the
// reason why it failed.
type trials struct {
	options [][]*candidate
	failed  map[string]string
}

func (t *trials) allFailed() error {
	first := slices.Min(slices.Collect(maps.Keys(t.failed)))
	return badinput.Errorf("no candidate could be fitted, so change selection.learners, samplers or grids; %s: %s", first, t.failed[first])
}

func (p *Procedure) validate(ctx context.Context, problem *Problem, tasks Tasks) (*trials, error) {
	results := make([][]*taskResult, len(p.samplers)) // by sampler, then fold
	for s := range results {
		results[s] = make([]*taskResult, len(problem.Plan.Folds))
	}
	err := p.runTasks(ctx, problem, tasks, 0, p.TaskCount(problem), func(f, s int, result *taskResult) { results[s][f] = result })
	if err != nil {
		return nil, err
	}
	folds := make([]*holdout, len(problem.Plan.Folds))
	for f, split := range problem.Plan.Folds {
		folds[f] = &holdout{problem.Cohort, split.Eval}
	}
	t := &trials{failed: map[string]string{}}
	for s, sampler := range p.samplers {
		for l, learner := range p.learners {
			r := recipe{learner: learner.Learner, sampler: sampler}
			notes, failure := remarks(results[s], l)
			if failure != "" {
				t.failed[r.name()] = failure
				continue
			}
			options := make([]*candidate, len(learner.settings))
			err := parallel.For(ctx, len(options), func(i int) error {
				scores := make([][]float64, len(folds))
				for f, result := range results[s] {
					scores[f] = result.Scores[l][i]
				}
				options[i] = newCandidate(r.name(), []recipe{{r.learner, r.sampler, learner.settings[i]}}, folds, scores)
				options[i].notes = notes
				return nil
			})
			if err != nil {
				return nil, err
			}
			t.options = append(t.options, options)
		}
	}
	if len(t.options) == 0 {
		return nil, t.allFailed()
	}
	return t, nil
}

// remarks returns the sampler's notes over all folds, and the learner's first failure.
func remarks(folds []*taskResult, learner int) (notes []string, failure string) {
	for _, result := range folds {
		notes = append(notes, result.Notes...)
		failure = cmp.Or(failure, result.Failures[learner])
	}
	slices.Sort(notes)
	return slices.Compact(notes), failure
}
