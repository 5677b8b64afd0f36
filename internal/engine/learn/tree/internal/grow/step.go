package grow

import (
	"math"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
)

const (
	// maxStep bounds a leaf's step in log-odds, which is wild where the hessian is nearly zero.
	maxStep = 10
	// A symmetric tree's leaf takes up to newtonSteps steps, ending with one below smallStep.
	newtonSteps = 10
	smallStep   = 0.02
)

// value returns a final leaf's value.
func (b *booster) value(l *leaf) float32 {
	gradient, hessian := b.real(l.total)
	step := gradient / (hessian + b.rules.L2)
	if b.rules.Symmetric {
		step = b.converge(l, step)
	}
	return float32(b.rules.LearningRate * min(max(step, -maxStep), maxStep))
}

func (b *booster) real(sum kernel.Sum) (gradient, hessian float64) {
	return float64(sum.G()) / b.gradientScale, float64(sum.H()) / b.hessianScale
}

// converge follows a leaf's first Newton step with more, as CatBoost does, towards the least
// penalised loss. To spare a pass over the rows for each step, the leaf's dropouts count as alike,
// and so do its other students.
func (b *booster) converge(l *leaf, step float64) float64 {
	var stayed kernel.Sum
	for _, row := range l.rows {
		sum := b.sums[row]
		stayed += sum & (sum >> 63)
	}
	for range newtonSteps - 1 {
		odds := math.Exp(min(max(step, -maxStep), maxStep))
		up, upHessian := b.after(l.total-stayed, odds)
		down, downHessian := b.after(stayed, 1/odds)
		more := min(max((up+down-b.rules.L2*step)/(upHessian+downHessian+b.rules.L2), -1), 1)
		step += more
		if math.Abs(more) < smallStep {
			break
		}
	}
	return step
}

// after returns the gradient and hessian of alike rows once the odds of their outcome are multiplied.
func (b *booster) after(sum kernel.Sum, odds float64) (gradient, hessian float64) {
	gradient, hessian = b.real(sum)
	if gradient == 0 {
		return 0, math.SmallestNonzeroFloat32
	}
	right := min(hessian/math.Abs(gradient), 1) // the probability that the model gives their outcome
	shrink := 1 / (1 - right + right*odds)
	return gradient * shrink, hessian * odds * shrink * shrink
}
