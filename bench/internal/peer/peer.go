// Package peer reads what the scripts in bench/peer print, and repeats their fits with our learners.
package peer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learners"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/sample"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
)

// Run is one run of the peer.
type Run struct {
	Leaderboard map[string]Candidate
	// HeldRows holds each fold's rows, counted from 0 in the file.
	HeldRows [][]int
}

// Candidate is a setting, in its library's words, and how it did.
type Candidate struct {
	Params map[string]any
	Result
}

// Result is a fit's quality on held rows, and the seconds that fitting and scoring took.
type Result struct{ ROCAUC, AveragePrecision, Seconds float64 }

// Plus returns r + weight × other.
func (r Result) Plus(other Result, weight float64) Result {
	return Result{r.ROCAUC + weight*other.ROCAUC, r.AveragePrecision + weight*other.AveragePrecision, r.Seconds + weight*other.Seconds}
}

// Folds returns the peer's folds in the cohort's own row order.
func (r Run) Folds(c *cohort.Cohort) ([]split.Split, error) {
	foldOf := map[int]int{}
	for fold, rows := range r.HeldRows {
		for _, row := range rows {
			foldOf[row] = fold
		}
	}
	folds := make([]split.Split, len(r.HeldRows))
	for _, row := range c.Labelled {
		number, err := strconv.Atoi(c.ID[0].At(row))
		if err != nil {
			return nil, err
		}
		heldIn, used := foldOf[number-1]
		for i := range folds {
			if used && i == heldIn {
				folds[i].Eval = append(folds[i].Eval, row)
			} else if used {
				folds[i].Train = append(folds[i].Train, row)
			}
		}
	}
	return folds, nil
}

// Repeat fits our version of each of the peer's candidates on one fold, on one thread. No fit
// reuses another's bins, so that each is timed alone.
func (r Run) Repeat(ctx context.Context, c *cohort.Cohort, fold split.Split, seed uint64) (map[string]Result, error) {
	dictionary := c.Frame.Dictionary(fold.Train)
	x, _, err := dictionary.Encode(c.Frame, fold.Train)
	if err != nil {
		return nil, err
	}
	held, _, err := dictionary.Encode(c.Frame, fold.Eval)
	if err != nil {
		return nil, err
	}
	rows, results := &dataset.Dataset{Matrix: x, Left: dataset.Gather(c.Left, fold.Train)}, map[string]Result{}
	for name, candidate := range r.Leaderboard {
		learnerName, samplerName, _ := strings.Cut(name, "+")
		learner, known := learners.Named(learnerName)
		sampler := slices.IndexFunc(sample.All, func(s sample.Sampler) bool { return s.Name == samplerName })
		if !known || sampler < 0 {
			return nil, fmt.Errorf("unknown candidate %s", name)
		}
		train, _, err := sample.All[sampler].Resample(ctx, rows, seed)
		if err != nil {
			return nil, err
		}
		setting, err := candidate.setting(learner)
		if err != nil {
			return nil, err
		}
		start := time.Now()
		models, err := learner.Fit(ctx, &dataset.Dataset{Matrix: train.Matrix, Left: train.Left}, setting, seed)
		if err != nil {
			return nil, err
		}
		scores := models[0].Score(held)
		seconds := time.Since(start).Seconds()
		scored := metric.Score(scores, dataset.Gather(c.Left, fold.Eval))
		results[name] = Result{scored.ROCAUC(), scored.AveragePrecision(), seconds}
	}
	return results, nil
}

// ourNames translates the libraries' parameters.
var ourNames = map[string]string{
	"max_depth": "maxDepth", "min_samples_leaf": "minLeaf", "hidden_layer_sizes": "width",
	"n_estimators": "trees", "iterations": "trees", "depth": "depth", "num_leaves": "leaves",
}

func (c Candidate) setting(learner learn.Learner) ([]learn.Setting, error) {
	grid := map[string][]float64{}
	for name, value := range c.Params {
		if layers, ok := value.([]any); ok {
			value = layers[0]
		}
		number, _ := value.(float64) // the libraries' None is our 0
		grid[ourNames[name]] = []float64{number}
	}
	return learner.Settings(grid)
}
