package linear

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// SVM is the linear support vector machine of scikit-learn's LinearSVC: it minimises
// ½‖β‖² + c·Σ max(0, 1 − margin)², with the intercept among the β.
var SVM = learn.Learner{
	Name:       "svm",
	Parameters: []learn.Parameter{{Name: "c", Default: 1, Min: 1e-6, Max: 1e4}},
	OneHot:     true,
	Fit:        fitSVM,
	Decode:     decode,
}

const (
	maxNewtonSteps = 100
	// svmTolerance is the relative gain in the objective below which a step is the last.
	svmTolerance = 1e-5
	// maxFactorised is the most columns for which forming and factorising the Hessian is quicker
	// than conjugate gradients, whose cost is linear in the columns.
	maxFactorised = 256
)

func fitSVM(ctx context.Context, train *dataset.Dataset, settings []learn.Setting, _ uint64) ([]learn.Model, error) {
	d, err := design.Of(ctx, train)
	if err != nil {
		return nil, err
	}
	models := make([]learn.Model, len(settings))
	return models, parallel.For(ctx, len(settings), func(i int) error {
		s := svm{newProblem(d.X, train, squaredHinge), 1 / (settings[i]["c"] * float64(train.Rows))}
		beta, err := s.solve(ctx)
		models[i] = &model{d.Encoder, beta}
		return err
	})
}

func squaredHinge(scores, curvature, targets, weights []float32) (loss float64) {
	for i, score := range scores {
		short := 1 - targets[i]*score
		scores[i], curvature[i] = 0, 0
		if short > 0 {
			scores[i], curvature[i] = -2*weights[i]*targets[i]*short, 2*weights[i]
			loss += float64(weights[i]) * float64(short) * float64(short)
		}
	}
	return loss
}

// svm minimises the mean loss plus ½·ridge·‖β‖², by Newton's method.
type svm struct {
	*problem
	ridge float64
}

func (s svm) penalty(beta []float64) float64 { return s.ridge / 2 * floats.Dot(beta, beta) }

func (s svm) solve(ctx context.Context) ([]float64, error) {
	newtonStep, downhill := s.factorisedStep, make([]float64, s.x.Cols)
	if s.x.Cols > maxFactorised {
		newtonStep = s.conjugateStep
	}
	at := s.evaluate(make([]float64, s.x.Cols))
	for range maxNewtonSteps {
		floats.Scale(-1, floats.AddScaledTo(downhill, at.gradient, s.ridge, at.beta))
		step, err := newtonStep(ctx, downhill)
		if err != nil {
			return nil, err
		}
		var share float64
		at, share = s.descend(at, step, s.penalty)
		if share == 0 || floats.Dot(step, downhill) < svmTolerance*(at.loss+s.penalty(at.beta)) {
			break
		}
	}
	return at.beta, nil
}

func (s svm) factorisedStep(ctx context.Context, downhill []float64) ([]float64, error) {
	const rounding = 1e-5 // what float32 may take from the diagonal of a singular matrix
	n := len(downhill)
	hessian, err := s.hessian(ctx, upTo(n))
	if err != nil {
		return nil, err
	}
	penalised := mat.NewSymDense(n, nil)
	for i := range n {
		for j, value := range hessian.Row(i)[:i] {
			penalised.SetSym(i, j, float64(value))
		}
		penalised.SetSym(i, i, s.ridge+(1+rounding)*float64(hessian.Row(i)[i]))
	}
	var cholesky mat.Cholesky
	step := make([]float64, n)
	if !cholesky.Factorize(penalised) || cholesky.SolveVecTo(mat.NewVecDense(n, step), mat.NewVecDense(n, downhill)) != nil {
		return s.conjugateStep(ctx, downhill)
	}
	return step, nil
}

// conjugateStep solves for the Newton step roughly, with products of the Hessian alone.
func (s svm) conjugateStep(ctx context.Context, downhill []float64) ([]float64, error) {
	const maxProducts, reduction = 200, 0.01
	step, direction, residual := make([]float64, len(downhill)), slices.Clone(downhill), slices.Clone(downhill)
	size := floats.Dot(residual, residual)
	for target, products := reduction*size, 0; size > target && products < maxProducts && ctx.Err() == nil; products++ {
		bent := s.project(direction, func(start int, products []float32) {
			for i := range products {
				products[i] *= s.curvature[start+i]
			}
		})
		floats.AddScaled(bent, s.ridge, direction)
		length := size / floats.Dot(direction, bent)
		floats.AddScaled(step, length, direction)
		floats.AddScaled(residual, -length, bent)
		previous := size
		size = floats.Dot(residual, residual)
		floats.AddScaledTo(direction, residual, size/previous, direction)
	}
	return step, ctx.Err()
}

// upTo returns 0 to n-1.
func upTo(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
