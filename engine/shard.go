package engine

import (
	"context"

	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
)

// RunShard runs one of count equal shares of the tasks into the request's Checkpoints. A share is
// contiguous, so that the samplers of a fold mostly share one search for neighbours. With fewer than
// two tasks for each shard and no resampling, they share single fits instead, and the refits too.
func (s *Study) RunShard(ctx context.Context, index, count int) error {
	if s.Tasks() < 2*count && !s.procedure.Resamples() {
		return s.runFits(ctx, index, count)
	}
	ctx = parallel.WithThreads(ctx, s.threads)
	first, end := s.Tasks()*index/count, s.Tasks()*(index+1)/count
	tasks := selection.Tasks{Checkpoints: s.request.Checkpoints, Done: newMeter(s.request.Progress, Validating, s.Tasks()).taskDone}
	return s.eachProblem(ctx, func(u *unit, seed, offset int) error {
		return s.procedure.Prevalidate(ctx, u.problems[seed], tasks, first-offset, end-offset)
	})
}

// runFits takes the fits in turns with the other shards.
func (s *Study) runFits(ctx context.Context, index, count int) error {
	var fits []selection.Fit
	for _, u := range s.units {
		for _, problem := range u.problems {
			fits = append(fits, s.procedure.Fits(problem, s.request.Checkpoints)...)
		}
	}
	meter := newMeter(s.request.Progress, Validating, len(fits))
	// Each fit holds a fold of its own, and [Study.Memory] allows for one a task.
	ctx = parallel.WithThreads(ctx, min(s.threads, s.Tasks()))
	return parallel.For(ctx, (len(fits)-index+count-1)/count, func(turn int) error {
		if err := fits[index+turn*count].Run(ctx); err != nil {
			return err
		}
		meter.taskDone()
		return nil
	})
}
