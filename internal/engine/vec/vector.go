package vec

import "math"

// Dot returns the inner product of two padded vectors.
func Dot(x, y []float32) float32 {
	mustMatch(x, y)
	return kernels.dot(x, y)
}

// AddScaled adds factor times x to sum. Both are padded.
func AddScaled(sum []float32, factor float32, x []float32) {
	mustMatch(sum, x)
	kernels.addScaled(sum, factor, x)
}

func mustMatch(x, y []float32) {
	if len(x) != len(y) || len(x)%lanes != 0 {
		panic("vec: two vectors are not padded alike")
	}
}

// FirstAbove returns the index of the first value above limit, or len(x). No value may be NaN.
func FirstAbove(x []float32, limit float32) int {
	i := 0
	if whole := len(x) &^ (lanes - 1); whole > 0 {
		i = kernels.skipLanes(x[:whole], limit)
	}
	for i < len(x) && x[i] <= limit {
		i++
	}
	return i
}

// tiny is the size below which a gradient counts as zero. Left to shrink, gradients and their
// averages would become denormal numbers, on which many processors are a hundred times slower.
const tiny = 1e-12

// The defaults of Kingma and Ba, "Adam: A Method for Stochastic Optimization".
const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
)

// Adam moves a matrix of weights against its gradients.
type Adam struct {
	weights, mean, square Matrix
	steps                 float64
}

// NewAdam returns an optimiser for weights that came from [NewMatrix].
func NewAdam(weights Matrix) *Adam {
	return &Adam{weights: weights, mean: NewMatrix(weights.Rows, weights.Cols), square: NewMatrix(weights.Rows, weights.Cols)}
}

// Step takes one step. Decay times the weights is added to the gradient, except in the last row,
// which holds the biases.
func (a *Adam) Step(gradient Matrix, rate, decay float64) {
	if gradient.stride != a.weights.stride || len(gradient.data) != len(a.weights.data) {
		panic("vec: the gradient is not shaped as the weights are")
	}
	a.steps++
	rate *= math.Sqrt(1-math.Pow(beta2, a.steps)) / (1 - math.Pow(beta1, a.steps))
	step := func(start, end int, decay float64) {
		rows := func(m Matrix) []float32 { return m.Slice(start, end).data }
		kernels.adam(rows(a.weights), rows(gradient), rows(a.mean), rows(a.square), float32(rate), float32(decay))
	}
	biases := a.weights.Rows - 1
	if biases > 0 {
		step(0, biases, decay)
	}
	step(biases, biases+1, 0)
}
