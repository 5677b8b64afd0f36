package engine

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
)

// Result is a finished run.
type Result struct {
	Summary summary.Run
	Model   *model.File
	Ranking *listing.Ranking
}

// Run selects, tests and lists. Tasks that have a checkpoint are not repeated.
func (s *Study) Run(ctx context.Context) (*Result, error) {
	ctx = parallel.WithThreads(ctx, s.threads)
	meter := newMeter(s.request.Progress, Validating, s.Tasks())
	tasks := selection.Tasks{Checkpoints: s.request.Checkpoints, Done: meter.taskDone}
	err := s.eachProblem(ctx, func(u *unit, seed, _ int) (err error) {
		u.outcomes[seed], err = s.procedure.Select(ctx, u.problems[seed], tasks)
		return err
	})
	if err != nil {
		return nil, err
	}

	meter.enter(Listing)
	result := &Result{Model: s.model()}
	if result.Ranking, err = listing.Rank(ctx, s.cohort, result.Model); err != nil {
		return nil, err
	}
	s.assign(result.Ranking)
	s.fitThresholds(result.Model)
	result.Summary = s.summary(s.list(result.Ranking))
	if err := s.recall(result); err != nil {
		return nil, err
	}
	return result, s.explain(ctx, result)
}

// RunShard runs one of count equal shares of the tasks into the request's Checkpoints. A share is
// contiguous, so that the samplers of a fold mostly share one search for neighbours.
func (s *Study) RunShard(ctx context.Context, index, count int) error {
	ctx = parallel.WithThreads(ctx, s.threads)
	first, end := s.Tasks()*index/count, s.Tasks()*(index+1)/count
	tasks := selection.Tasks{Checkpoints: s.request.Checkpoints, Done: newMeter(s.request.Progress, Validating, s.Tasks()).taskDone}
	return s.eachProblem(ctx, func(u *unit, seed, offset int) error {
		return s.procedure.Prevalidate(ctx, u.problems[seed], tasks, first-offset, end-offset)
	})
}

// eachProblem calls do for every unit and seed, with the number of tasks before that problem's.
func (s *Study) eachProblem(ctx context.Context, do func(u *unit, seed, offset int) error) error {
	var calls []func() error
	tasks := 0
	for _, u := range s.units {
		for seed, problem := range u.problems {
			offset := tasks
			calls = append(calls, func() error { return inGroup(u.name, do(u, seed, offset)) })
			tasks += s.procedure.TaskCount(problem)
		}
	}
	return parallel.For(ctx, len(calls), func(i int) error { return calls[i]() })
}

func (s *Study) model() *model.File {
	asked := s.request.Selection
	file := &model.File{
		FormatVersion: model.FormatVersion, Seed: asked.Seed, Layout: s.cohort.Layout,
		Roster: s.RosterSize(), Capacity: asked.Capacity, Quotas: asked.Quotas, Groups: map[string]*model.Predictor{},
	}
	for _, u := range s.units {
		file.Groups[u.name] = u.published().Predictor
	}
	return file
}

func (s *Study) summary(list summary.List) summary.Run {
	run := summary.Run{
		Preset: string(s.procedure.Preset), Seed: s.request.Selection.Seed, Cohort: s.cohort.Summary,
		List: list, Findings: slices.Clone(s.findings),
	}
	groups := map[string]*summary.Selection{}
	for _, u := range s.units {
		for _, group := range u.groups {
			selected := u.published().Summary
			selected.Threshold = u.published().Predictor.Threshold
			selected.Pooled = s.cohort.Group != nil && u.name == ""
			groups[group] = &selected
		}
		run.Findings = append(run.Findings, s.cohort.CheckResult(u.result())...)
	}
	if s.cohort.Group == nil {
		run.Selection = groups[""]
	} else {
		run.Groups = groups
	}
	return run
}

// result is what the checks on a finished selection look at.
func (u *unit) result() cohort.Result {
	outcome := u.published()
	validated, threshold := outcome.Validation.Scored(), outcome.Summary.Threshold
	r := cohort.Result{
		Group: u.name, ROCAUC: outcome.Summary.Leaderboard[outcome.Summary.Selected].ROCAUC,
		Dropouts: len(validated.Left), Others: len(validated.Stayed), ValidatedShare: validated.ShareAt(threshold),
	}
	scores := u.scores()
	if r.Roster = len(scores); r.Roster > 0 {
		below, _ := slices.BinarySearch(scores, threshold)
		r.RosterShare = 1 - float64(below)/float64(r.Roster)
	}
	return r
}
