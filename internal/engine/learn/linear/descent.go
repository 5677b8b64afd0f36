package linear

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

const (
	// lassoTolerance is the squared length of a step, in the Hessian's norm and as a share of the
	// loss, below which the step is the last.
	lassoTolerance = 2e-8
	// sweepReduction ends the sweeps for a long step early, where the model itself is no more exact.
	sweepReduction = 1e-4
	maxSweeps      = 1000
	// minWorking is the first size of a doubling working set, which most cohorts fit whole.
	minWorking = 128
	// strong is the share of the penalty from which a column's gradient may soon reach it.
	strong = 0.8
	// slow is the ratio of two steps' squared lengths that shows the Hessian to be out of date.
	slow = 0.1
)

// descent solves the lasso for one falling penalty after another. As glmnet does, it runs
// coordinate descent on a quadratic model of the loss. The model is a Hessian, so a sweep never
// touches the rows, and it is kept for as long as it serves: only the gradient has to be exact.
type descent struct {
	*problem
	at point
	// working holds the columns that may leave zero, the intercept first. The others' gradients
	// were within the penalty when last seen.
	working, resting []int
	// model is the Hessian of the working columns. It is empty when it is due again.
	model vec.Matrix
}

func newDescent(p *problem, null point) *descent {
	intercept := p.x.Cols - 1
	return &descent{problem: p, at: null, working: []int{intercept}, resting: upTo(intercept)}
}

func (d *descent) solve(ctx context.Context, lambda float64) ([]float64, error) {
	penalty := func(beta []float64) float64 { return lambda * floats.Norm(beta[:len(beta)-1], 1) }
	previous := math.Inf(1)
	for range maxNewtonSteps {
		if err := d.prepare(ctx, lambda); err != nil {
			return nil, err
		}
		step, length := d.minimiseModel(lambda)
		if length < lassoTolerance*d.at.loss {
			floats.Add(step, d.at.beta)
			return step, nil
		}
		from := d.at
		var share float64
		d.at, share = d.descend(from, step, penalty)
		if share < 1 || length > slow*previous {
			d.model = vec.Matrix{}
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

// prepare renews the model if it is due, or if a column outside it would leave zero.
func (d *descent) prepare(ctx context.Context, lambda float64) (err error) {
	outgrown := slices.ContainsFunc(d.resting, func(j int) bool { return d.pull(j) > lambda })
	switch {
	case !outgrown && d.model.Rows > 0:
		return ctx.Err()
	case d.wide():
		d.screen(lambda)
	case outgrown:
		d.double()
	}
	d.model, err = d.hessian(ctx, d.working)
	return err
}

func (d *descent) pull(j int) float64 { return math.Abs(d.at.gradient[j]) }

// double suits tall data, where most columns enter in the end and a new model takes long.
func (d *descent) double() {
	slices.SortStableFunc(d.resting, func(i, j int) int { return cmp.Compare(d.pull(j), d.pull(i)) })
	n := min(len(d.resting), max(minWorking, len(d.working)))
	d.working, d.resting = append(d.working, d.resting[:n]...), d.resting[n:]
}

// screen keeps only the columns that are in use or about to be, as glmnet's strong rule does. It
// suits wide data, where most columns never enter.
func (d *descent) screen(lambda float64) {
	d.working, d.resting = d.working[:1], nil
	for j, beta := range d.at.beta[:d.x.Cols-1] {
		if beta != 0 || d.pull(j) > strong*lambda {
			d.working = append(d.working, j)
		} else {
			d.resting = append(d.resting, j)
		}
	}
}

// minimiseModel returns the step to the minimum of model plus penalty, and its squared length.
func (d *descent) minimiseModel(lambda float64) (step []float64, length float64) {
	step = make([]float64, len(d.at.beta))
	shift := vec.NewVector(len(d.working)) // of the gradient; small, so float32 loses nothing of note
	enough := lassoTolerance * d.at.loss / 100
	for sweep := range maxSweeps {
		largest := 0.0
		for k, j := range d.working {
			old, gradient := d.at.beta[j]+step[j], d.at.gradient[j]+float64(shift[k])
			threshold := lambda
			if k == 0 {
				threshold = 0
			}
			if old == 0 && math.Abs(gradient) <= threshold {
				continue
			}
			row := d.model.Padded(k)
			curvature := float64(row[k])
			if curvature <= 0 {
				continue
			}
			target := curvature*old - gradient
			beta := math.Copysign(max(math.Abs(target)-threshold, 0), target) / curvature
			step[j] = beta - d.at.beta[j]
			vec.AddScaled(shift, float32(beta-old), row)
			largest = max(largest, curvature*(beta-old)*(beta-old))
		}
		if sweep == 0 {
			enough = max(enough, sweepReduction*largest)
		}
		if largest < enough {
			break
		}
	}
	for k, j := range d.working {
		length += step[j] * float64(shift[k])
	}
	return step, length
}

// correctModel makes the model agree with the change in the gradient since from (BFGS's update).
// The next step along the path points much the same way, so this spares most passes over the rows.
func (d *descent) correctModel(from point) {
	n := len(d.working)
	moved, seen, expected := vec.NewVector(n), vec.NewVector(n), vec.NewVector(n)
	for k, j := range d.working {
		moved[k], seen[k] = float32(d.at.beta[j]-from.beta[j]), float32(d.at.gradient[j]-from.gradient[j])
	}
	for k := range n {
		expected[k] = vec.Dot(d.model.Padded(k), moved)
	}
	seenCurvature, expectedCurvature := vec.Dot(seen, moved), vec.Dot(expected, moved)
	if seenCurvature <= 0 || expectedCurvature <= 0 {
		return
	}
	for k := range n {
		vec.AddScaled(d.model.Padded(k), seen[k]/seenCurvature, seen)
		vec.AddScaled(d.model.Padded(k), -expected[k]/expectedCurvature, expected)
	}
}
