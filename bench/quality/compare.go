package main

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dropout-operator/dropout-operator/bench/internal/peer"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
)

// measure returns our mean over the folds for each of the peer's candidates, at its setting.
func measure(ctx context.Context, c *cohort.Cohort, folds []split.Split, theirs peer.Run, seed uint64) (map[string]peer.Result, error) {
	each := make([]map[string]peer.Result, len(folds))
	var group errgroup.Group
	for i, fold := range folds {
		group.Go(func() (err error) {
			each[i], err = theirs.Repeat(ctx, c, fold, seed<<16+uint64(i))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	means := map[string]peer.Result{}
	for _, fold := range each {
		for name, result := range fold {
			means[name] = means[name].Plus(result, 1/float64(len(folds)))
		}
	}
	return means, nil
}

// allowance is how far below the peer a candidate may be. Single trees and networks are noisy, samplers
// draw other rows than the peer's, and on oulad the peer interpolates one-hot columns, which we never do.
func allowance(cohortName, candidate string) float64 {
	learner, sampler, _ := strings.Cut(candidate, "+")
	noisy, sampled := learner == "tree" || learner == "mlp", sampler != "none"
	switch {
	case sampled && learner == "tree":
		return 0.02
	case sampled && (noisy || cohortName == "oulad"):
		return 0.01
	case sampled || noisy:
		return 0.005
	}
	return 0.003
}
