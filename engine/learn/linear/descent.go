package linear

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// lassoTolerance is the squared length of a step, in the Hessian's norm and as a share of the
	// null loss, below which the step is the last.
	lassoTolerance = 1e-7
	maxSweeps      = 1000
	// minWorking is the first size of the working set, which most cohorts fit whole.
	minWorking = 128
	// slow is the ratio of two steps' squared lengths that shows the Hessian to be out of date.
	slow = 0.1
)

// descent solves the lasso for one falling penalty after another. As glmnet does, it runs
// coordinate descent on a quadratic model of the loss. The model is a Hessian, so a sweep never
// touches the rows, and it is kept for as long as it serves: only the gradient has to be exact.
type descent struct {
	*problem
	at        point
	tolerance float64
	// working holds the columns that may leave zero, the intercept first. The others have never
	// had a gradient above the penalty.
	working, resting []int
	// model is the Hessian of the working columns, or nil when it is due again.
	model []float64
}

func newDescent(p *problem, null point) *descent {
	intercept := p.x.Cols - 1
	return &descent{problem: p, at: null, tolerance: lassoTolerance * null.loss, working: []int{intercept}, resting: upTo(intercept)}
}

func (d *descent) solve(ctx context.Context, lambda float64) ([]float64, error) {
	penalty := func(beta []float64) float64 { return lambda * floats.Norm(beta[:len(beta)-1], 1) }
	previous := math.Inf(1)
	for range maxNewtonSteps {
		if err := d.prepare(ctx, lambda); err != nil {
			return nil, err
		}
		step, length := d.minimiseModel(lambda)
		if length < d.tolerance {
			floats.Add(step, d.at.beta)
			return step, nil
		}
		from := d.at
		var share float64
		if d.at, share = d.descend(from, step, penalty); share < 1 || length > slow*previous {
			d.model = nil
		} else {
			d.correctModel(from)
		}
		if share == 0 {
			break
		}
		previous = length
	}
	return d.at.beta, nil
}

// prepare doubles the working set if a column outside it would leave zero, and renews the model.
func (d *descent) prepare(ctx context.Context, lambda float64) (err error) {
	pull := func(j int) float64 { return math.Abs(d.at.gradient[j]) }
	if slices.ContainsFunc(d.resting, func(j int) bool { return pull(j) > lambda }) {
		slices.SortStableFunc(d.resting, func(i, j int) int { return cmp.Compare(pull(j), pull(i)) })
		n := min(len(d.resting), max(minWorking, len(d.working)))
		d.working, d.resting, d.model = append(d.working, d.resting[:n]...), d.resting[n:], nil
	}
	if d.model != nil {
		return ctx.Err()
	}
	d.model, err = d.hessian(ctx, d.working)
	return err
}

// minimiseModel returns the step to the minimum of model plus penalty, and its squared length.
func (d *descent) minimiseModel(lambda float64) (step []float64, length float64) {
	n := len(d.working)
	beta, gradient := make([]float64, n), make([]float64, n)
	for k, j := range d.working {
		beta[k], gradient[k] = d.at.beta[j], d.at.gradient[j]
	}
	for range maxSweeps {
		largest := 0.0
		for k, old := range beta {
			curvature := d.model[k*n+k]
			if curvature <= 0 {
				continue
			}
			target := curvature*old - gradient[k]
			if k > 0 {
				target = math.Copysign(max(math.Abs(target)-lambda, 0), target)
			}
			if change := target/curvature - old; change != 0 {
				beta[k] += change
				floats.AddScaled(gradient, change, d.model[k*n:][:n])
				largest = max(largest, curvature*change*change)
			}
		}
		if largest < d.tolerance/100 {
			break
		}
	}
	step = make([]float64, len(d.at.beta))
	for k, j := range d.working {
		step[j] = beta[k] - d.at.beta[j]
		length += step[j] * (gradient[k] - d.at.gradient[j])
	}
	return step, length
}

// correctModel makes the model agree with the change in the gradient since from (BFGS's update).
// The next step along the path points much the same way, so this spares most passes over the rows.
func (d *descent) correctModel(from point) {
	n := len(d.working)
	moved, seen, expected := make([]float64, n), make([]float64, n), make([]float64, n)
	for k, j := range d.working {
		moved[k], seen[k] = d.at.beta[j]-from.beta[j], d.at.gradient[j]-from.gradient[j]
	}
	for k := range expected {
		expected[k] = floats.Dot(d.model[k*n:][:n], moved)
	}
	seenCurvature, expectedCurvature := floats.Dot(seen, moved), floats.Dot(expected, moved)
	if seenCurvature <= 0 || expectedCurvature <= 0 {
		return
	}
	for k := range n {
		floats.AddScaled(d.model[k*n:][:n], seen[k]/seenCurvature, seen)
		floats.AddScaled(d.model[k*n:][:n], -expected[k]/expectedCurvature, expected)
	}
}
