package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dropout-operator/dropout-operator/engine/cohort"
	"github.com/dropout-operator/dropout-operator/engine/dataset"
	"github.com/dropout-operator/dropout-operator/engine/learn"
	"github.com/dropout-operator/dropout-operator/engine/learn/learners"
	"github.com/dropout-operator/dropout-operator/engine/metric"
	"github.com/dropout-operator/dropout-operator/engine/sample"
)

// peerRun is what bench/peer's scripts print.
type peerRun struct {
	Leaderboard map[string]peerCandidate
	// HeldRows holds each fold's rows, counted from 0 in the file.
	HeldRows [][]int
}

type peerCandidate struct {
	Params map[string]any
	quality
}

type quality struct{ ROCAUC, AveragePrecision float64 }

func (q quality) plus(other quality, weight float64) quality {
	return quality{q.ROCAUC + weight*other.ROCAUC, q.AveragePrecision + weight*other.AveragePrecision}
}

// ourNames translates the libraries' parameters.
var ourNames = map[string]string{
	"max_depth": "maxDepth", "min_samples_leaf": "minLeaf", "hidden_layer_sizes": "width",
	"n_estimators": "trees", "iterations": "trees", "depth": "depth", "num_leaves": "leaves",
}

func (p peerCandidate) setting(learner learn.Learner) ([]learn.Setting, error) {
	grid := map[string][]float64{}
	for name, value := range p.Params {
		if layers, ok := value.([]any); ok {
			value = layers[0]
		}
		number, _ := value.(float64) // the libraries' None is our 0
		grid[ourNames[name]] = []float64{number}
	}
	return learner.Settings(grid)
}

// folds returns the peer's folds in the cohort's own row order.
func (p peerRun) folds(c *cohort.Cohort) ([]cohort.Split, error) {
	foldOf := map[int]int{}
	for fold, rows := range p.HeldRows {
		for _, row := range rows {
			foldOf[row] = fold
		}
	}
	folds := make([]cohort.Split, len(p.HeldRows))
	for _, row := range c.Labelled {
		number, err := strconv.Atoi(c.ID[0].At(row))
		if err != nil {
			return nil, err
		}
		heldIn, used := foldOf[number-1]
		for i := range folds {
			if used && i == heldIn {
				folds[i].Held = append(folds[i].Held, row)
			} else if used {
				folds[i].Train = append(folds[i].Train, row)
			}
		}
	}
	return folds, nil
}

// measure returns our mean quality over the folds for each of the peer's candidates, at its setting.
func measure(ctx context.Context, c *cohort.Cohort, folds []cohort.Split, peer map[string]peerCandidate, seed uint64) (map[string]quality, error) {
	each := make([]map[string]quality, len(folds))
	var group errgroup.Group
	for i, fold := range folds {
		group.Go(func() (err error) {
			each[i], err = measureFold(ctx, c, fold, peer, seed<<16+uint64(i))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	means := map[string]quality{}
	for _, fold := range each {
		for name, q := range fold {
			means[name] = means[name].plus(q, 1/float64(len(folds)))
		}
	}
	return means, nil
}

func measureFold(ctx context.Context, c *cohort.Cohort, fold cohort.Split, peer map[string]peerCandidate, seed uint64) (map[string]quality, error) {
	dictionary := c.Frame.Dictionary(fold.Train)
	x, _, err := dictionary.Encode(c.Frame, fold.Train)
	if err != nil {
		return nil, err
	}
	held, _, err := dictionary.Encode(c.Frame, fold.Held)
	if err != nil {
		return nil, err
	}
	rows, resampled := &dataset.Dataset{Matrix: x, Left: dataset.Gather(c.Left, fold.Train)}, map[string]*dataset.Dataset{}
	measured := map[string]quality{}
	for name, candidate := range peer {
		learnerName, samplerName, _ := strings.Cut(name, "+")
		learner, known := learners.Named(learnerName)
		sampler := slices.IndexFunc(sample.All, func(s sample.Sampler) bool { return s.Name == samplerName })
		if !known || sampler < 0 {
			return nil, fmt.Errorf("unknown candidate %s", name)
		}
		if resampled[samplerName] == nil {
			if resampled[samplerName], _, err = sample.All[sampler].Resample(ctx, rows, seed); err != nil {
				return nil, err
			}
		}
		setting, err := candidate.setting(learner)
		if err != nil {
			return nil, err
		}
		models, err := learner.Fit(ctx, resampled[samplerName], setting, seed)
		if err != nil {
			return nil, err
		}
		scored := metric.Score(models[0].Score(held), dataset.Gather(c.Left, fold.Held))
		measured[name] = quality{scored.ROCAUC(), scored.AveragePrecision()}
	}
	return measured, nil
}

// allowance is how far below the peer a candidate may be. Single trees and networks are noisy, and
// on oulad the peer interpolates one-hot columns, which we never do.
func allowance(cohortName, candidate string) float64 {
	learner, sampler, _ := strings.Cut(candidate, "+")
	switch {
	case learner == "tree" || learner == "mlp":
		return 0.02
	case cohortName == "oulad" && sampler != "none":
		return 0.01
	}
	return 0.005
}
