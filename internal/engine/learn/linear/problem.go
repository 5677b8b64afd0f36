package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// lossFunc returns the weighted loss of a block of rows. It replaces each row's score with the
// loss's first derivative, and sets the second. A target is 1 for a dropout and -1 otherwise.
type lossFunc func(scores, curvature, targets, weights []float32) float64

// problem is the weighted mean loss of a linear model on some rows. The gradient sums a block of
// rows in float32 and the blocks in float64, so its precision does not fall as rows are added.
type problem struct {
	x                vec.Matrix
	targets, weights []float32
	loss             lossFunc
	// curvature is each row's second derivative at the point evaluated last.
	curvature []float32
}

func newProblem(x vec.Matrix, train *dataset.Dataset, loss lossFunc) *problem {
	p := &problem{x: x, targets: make([]float32, x.Rows), weights: train.Weights, loss: loss, curvature: make([]float32, x.Rows)}
	if p.weights == nil {
		p.weights = slices.Repeat([]float32{1}, x.Rows)
	}
	for i, left := range train.Left {
		p.targets[i] = -1
		if left {
			p.targets[i] = 1
		}
	}
	return p
}

// wide reports whether the columns, without the intercept, outnumber the rows.
func (p *problem) wide() bool { return p.x.Rows < p.x.Cols-1 }

// point is the loss and its gradient at some coefficients.
type point struct {
	beta, gradient []float64
	loss           float64
}

func (p *problem) evaluate(beta []float64) point {
	total := 0.0
	gradient := p.project(beta, func(start int, scores []float32) {
		total += p.loss(scores, p.curvature[start:], p.targets[start:], p.weights[start:])
	})
	return point{beta: beta, gradient: gradient, loss: total / float64(p.x.Rows)}
}

// project returns the mean of the rows, each times a factor, in one pass. For each block, transform
// turns the rows' inner products with v into their factors.
func (p *problem) project(v []float64, transform func(start int, products []float32)) []float64 {
	narrow, sum, mean := vec.NewVector(len(v)), vec.NewVector(len(v)), make([]float64, len(v))
	for j, value := range v {
		narrow[j] = float32(value)
	}
	factors := make([]float32, passRows)
	for start := 0; start < p.x.Rows; start += passRows {
		block := p.x.Slice(start, min(start+passRows, p.x.Rows))
		factors := factors[:block.Rows]
		for i := range factors {
			factors[i] = vec.Dot(block.Padded(i), narrow)
		}
		transform(start, factors)
		vec.Combine(sum, factors, block)
		for j := range mean {
			mean[j] += float64(sum[j])
		}
	}
	floats.Scale(1/float64(p.x.Rows), mean)
	return mean
}

// passRows keeps a block in the first-level cache between its two uses.
const passRows = 64

// hessian returns the loss's second derivatives at the point evaluated last, for the given columns.
func (p *problem) hessian(ctx context.Context, columns []int) (vec.Matrix, error) {
	n := len(columns)
	hessian, gram, scaled := vec.NewMatrix(n, n), vec.NewMatrix(n, n), vec.NewMatrix(design.BlockRows, n)
	for next := 0; next < p.x.Rows && ctx.Err() == nil; {
		filled := 0
		for ; next < p.x.Rows && filled < scaled.Rows; next++ {
			if p.curvature[next] > 0 {
				gatherScaled(scaled.Row(filled), p.x.Row(next), columns, float32(math.Sqrt(float64(p.curvature[next]))))
				filled++
			}
		}
		if filled == 0 {
			break
		}
		vec.Gram(gram, scaled.Slice(0, filled))
		for i := range n {
			vec.AddScaled(hessian.Padded(i), 1/float32(p.x.Rows), gram.Padded(i))
		}
	}
	hessian.Mirror()
	return hessian, ctx.Err()
}

func gatherScaled(to, from []float32, columns []int, factor float32) {
	for k, j := range columns {
		to[k] = factor * from[j]
	}
}

// descend moves from a point along step, halving it until loss plus penalty falls. It returns the
// share of the step that it took, which is zero at the limit of float32's precision.
func (p *problem) descend(from point, step []float64, penalty func(beta []float64) float64) (point, float64) {
	const shortest = 1e-4
	before := from.loss + penalty(from.beta)
	for share := 1.0; share > shortest; share /= 2 {
		to := p.evaluate(floats.AddScaledTo(make([]float64, len(step)), from.beta, share, step))
		if to.loss+penalty(to.beta) < before {
			return to, share
		}
	}
	return from, 0
}
