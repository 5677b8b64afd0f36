package linear

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// Lasso is logistic regression with an L1 penalty on all but the intercept, fitted along glmnet's
// path of penalties (Friedman, Hastie and Tibshirani, 2010). Its parameter is the step on that
// path: at 1 every coefficient is zero, and at 50 the penalty is slight.
var Lasso = learn.Learner{
	Name:       "lasso",
	Parameters: []learn.Parameter{{Name: "step", Default: 25, Min: 1, Max: pathSteps, Integer: true}},
	OneHot:     true,
	Fit:        fitLasso,
	Decode:     decode,
}

const (
	pathSteps = 50
	// The last penalty as a share of the first, with more rows than columns and with fewer.
	tallRatio, wideRatio = 1e-4, 1e-2
	// saturated is the share of the null loss below which the outcomes are as good as separated.
	// Later steps would only inflate the coefficients, so they repeat that one.
	saturated = 1e-3
)

func fitLasso(ctx context.Context, train *dataset.Dataset, settings []learn.Setting, _ uint64) ([]learn.Model, error) {
	d, err := design.Of(ctx, train)
	if err != nil {
		return nil, err
	}
	steps := 0
	for _, setting := range settings {
		steps = max(steps, setting.Int("step"))
	}
	path, err := lassoPath(ctx, newProblem(d.X, train, logistic), steps)
	if err != nil {
		return nil, err
	}
	models := make([]learn.Model, len(settings))
	for i, setting := range settings {
		models[i] = &model{d.Encoder, path[min(setting.Int("step"), len(path))-1]}
	}
	return models, nil
}

// lassoPath returns the coefficients at each step, up to the given one or to saturation.
func lassoPath(ctx context.Context, p *problem, steps int) ([][]float64, error) {
	intercept := p.x.Cols - 1
	beta := make([]float64, p.x.Cols)
	share := 0.5 - p.evaluate(beta).gradient[intercept] // of dropouts, by weight
	share = min(max(share, 1e-9), 1-1e-9)
	beta[intercept] = math.Log(share / (1 - share))
	null := p.evaluate(beta)

	largest, ratio := floats.Norm(null.gradient[:intercept], math.Inf(1)), tallRatio
	if p.wide() {
		ratio = wideRatio
	}
	solver, path := newDescent(p, null), [][]float64{beta}
	for len(path) < steps && solver.at.loss > saturated*null.loss {
		beta, err := solver.solve(ctx, largest*math.Pow(ratio, float64(len(path))/(pathSteps-1)))
		if err != nil {
			return nil, err
		}
		path = append(path, beta)
	}
	return path, ctx.Err()
}

// logistic takes one logarithm for each run of equal weights, of a product that is at most 2^passRows.
func logistic(scores, curvature, targets, weights []float32) (loss float64) {
	product := 1.0
	for i, score := range scores {
		weight, margin := float64(weights[i]), float64(targets[i]*score)
		odds := math.Exp(-math.Abs(margin))
		wrong := odds / (1 + odds) // the probability of the other outcome
		if margin < 0 {
			wrong, loss = 1-wrong, loss-weight*margin
		}
		scores[i] = vec.Flush(-targets[i] * float32(weight*wrong))
		curvature[i] = vec.Flush(float32(weight * wrong * (1 - wrong)))
		product *= 1 + odds
		if i+1 == len(scores) || weights[i+1] != weights[i] {
			loss, product = loss+weight*math.Log(product), 1
		}
	}
	return loss
}
