package linear

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine/dataset"
	"github.com/dropout-operator/dropout-operator/engine/internal/design"
	"github.com/dropout-operator/dropout-operator/engine/internal/vec"
)

// lossFunc returns a row's loss and its first two derivatives. The margin is positive when the row
// is on the right side.
type lossFunc func(margin float64) (value, slope, curvature float64)

// problem is the weighted mean loss of a linear model on some rows. It sums a block of rows in
// float32 and the blocks in float64, so its precision does not fall as rows are added.
type problem struct {
	x     vec.Matrix
	train *dataset.Dataset
	loss  lossFunc
	// curvature is each row's weighted second derivative at the point evaluated last.
	curvature []float32
}

func newProblem(x vec.Matrix, train *dataset.Dataset, loss lossFunc) *problem {
	return &problem{x: x, train: train, loss: loss, curvature: make([]float32, x.Rows)}
}

// point is the loss and its gradient at some coefficients.
type point struct {
	beta, gradient []float64
	loss           float64
}

func (p *problem) evaluate(beta []float64) point {
	total := 0.0
	gradient := p.project(beta, func(i int, score float32) float32 {
		sign, weight := -1.0, 1.0
		if p.train.Left[i] {
			sign = 1
		}
		if p.train.Weights != nil {
			weight = float64(p.train.Weights[i])
		}
		value, slope, curvature := p.loss(sign * float64(score))
		total += weight * value
		p.curvature[i] = vec.Flush(float32(weight * curvature))
		return vec.Flush(float32(sign * weight * slope))
	})
	return point{beta: beta, gradient: gradient, loss: total / float64(p.x.Rows)}
}

// project returns the mean of each row times f of its inner product with v, in one pass over x.
func (p *problem) project(v []float64, f func(i int, product float32) float32) []float64 {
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
		for i, product := range factors {
			factors[i] = f(start+i, product)
		}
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

// hessian returns the loss's second derivatives at the point evaluated last, for the given columns,
// as a square matrix by row.
func (p *problem) hessian(ctx context.Context, columns []int) ([]float64, error) {
	n := len(columns)
	hessian, scaled, gram := make([]float64, n*n), vec.NewMatrix(design.BlockRows, n), vec.NewMatrix(n, n)
	for next := 0; next < p.x.Rows; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		filled := 0
		for ; next < p.x.Rows && filled < scaled.Rows; next++ {
			if p.curvature[next] > 0 {
				root, from, to := float32(math.Sqrt(float64(p.curvature[next]))), p.x.Row(next), scaled.Row(filled)
				for k, j := range columns {
					to[k] = root * from[j]
				}
				filled++
			}
		}
		if filled == 0 {
			break
		}
		vec.Gram(gram, scaled.Slice(0, filled))
		for i := range n {
			sums := hessian[i*n+i : (i+1)*n]
			for j, value := range gram.Row(i)[i:] {
				sums[j] += float64(value)
			}
		}
	}
	for i := range n {
		for j := i; j < n; j++ {
			hessian[i*n+j] /= float64(p.x.Rows)
			hessian[j*n+i] = hessian[i*n+j]
		}
	}
	return hessian, nil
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
