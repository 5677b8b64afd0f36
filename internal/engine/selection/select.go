// Package selection chooses a model and its threshold from validation alone: of all candidates,
// the one that reaches the target coverage with the shortest list.
package selection

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
)

// Problem is one selection to make: one group's rows under one seed.
type Problem struct {
	// Name tells this problem's checkpoints from those of the run's other problems.
	Name   string
	Cohort *cohort.Cohort
	// Rows are the labelled rows. Plan sets some aside for the test and cuts the rest into folds.
	Rows []int32
	Plan split.Plan
	Seed uint64
	// CapacityShare is the share of the roster to list when capacity is the only limit, or else 0.
	CapacityShare float64
	// Incumbent is the candidates that the last published model averaged, if there is one.
	Incumbent []string
	// TestOnly leaves out the final refit, for a selection whose model will not be published.
	TestOnly bool
}

// Result is a finished selection.
type Result struct {
	Summary   summary.Selection
	Predictor *model.Predictor
	// Validation and Test are the selected candidate's scores on the folds and on the test.
	Validation, Test Cases
	// TestLists says whom of Test each compared candidate lists at its own threshold.
	TestLists map[string][]bool
	// BaselineList says whom of Test the highest-F1 candidate lists at 0.5.
	BaselineList []bool
}

// Select runs the university study's six steps under the procedure's rule.
func (p *Procedure) Select(ctx context.Context, problem *Problem, tasks Tasks) (*Result, error) {
	// 1. The problem's plan has set the test aside, and cut the other rows into folds.
	// 2. Every setting of every candidate is scored on those same folds.
	trials, err := p.validate(ctx, problem, tasks)
	if err != nil {
		return nil, err
	}
	choice := p.choose(trials, problem) // steps 3 to 5
	// 6. The winner is refitted, and tested once beside the candidate with the highest F1.
	return p.test(ctx, problem, choice, tasks)
}

func (p *Procedure) choose(trials *trials, problem *Problem) *choice {
	// 3. The target coverage is the user's, or else derived from the candidates.
	c := &choice{failed: trials.failed, target: target{p.coverage, "spec"}}
	if p.coverage == 0 {
		c.target = p.rule.deriveCoverage(trials.options, problem)
	}
	// 4. Each candidate, at its best setting, gets the threshold at which its list reaches the coverage.
	c.candidates = p.rule.tune(trials.options, c.target.coverage, problem)
	for _, candidate := range c.candidates {
		candidate.threshold = p.rule.threshold(candidate.folds, c.target.coverage)
	}
	// 5. The candidate with the least counselling burden wins.
	c.selected, c.why = p.rule.pick(c.candidates, c.target.coverage, problem)
	c.highestF1 = best(singles(c.candidates), f1AtHalf)
	return c
}

// choice is what validation decided.
type choice struct {
	candidates          []*candidate
	failed              map[string]string
	target              target
	selected, highestF1 *candidate
	why                 string
}

// target is a coverage, and who set it.
type target struct {
	coverage float64
	setBy    string
}
