package vec

import "math"

var noFloor = float32(math.Inf(-1))

// Mul sets the first b.Cols columns of c to a times b. Like every product here, it overwrites the
// rest of their last lane with zeros, and a row of the result depends on no other row of a.
func Mul(c, a, b Matrix) { multiply(c, byRow(a), b, noFloor, Matrix{}) }

// MulRectified is [Mul] with zero in place of negative results.
func MulRectified(c, a, b Matrix) { multiply(c, byRow(a), b, 0, Matrix{}) }

// MulGated is [Mul] with zero wherever gate is not positive.
func MulGated(c, a, b, gate Matrix) { multiply(c, byRow(a), b, noFloor, gate) }

// MulTransposed sets c to the transpose of a, times b.
func MulTransposed(c, a, b Matrix) { multiply(c, byColumn(a), b, noFloor, Matrix{}) }

// Combine sets the padded vector sum to the rows of m, each times its factor, added up.
func Combine(sum, factors []float32, m Matrix) {
	c := Matrix{Rows: 1, Cols: m.Cols, stride: len(sum), data: sum}
	multiply(c, factor{data: factors, rows: 1, depth: len(factors), step: 1}, m, noFloor, Matrix{})
}

// Gram sets the diagonal of c, and what lies above it, to the transpose of a, times a.
func Gram(c, a Matrix) {
	const band = 3 * lanes // whole strips and whole lanes
	for j := 0; j < a.Cols; j += band {
		right := a.from(0, j)
		left := byColumn(right)
		left.rows = min(left.rows, band)
		multiply(c.from(j, j), left, right, noFloor, Matrix{})
	}
}

// from returns a view that starts at row i and column j, a multiple of lanes.
func (m Matrix) from(i, j int) Matrix {
	return Matrix{Rows: m.Rows - i, Cols: m.Cols - j, stride: m.stride, data: m.data[i*m.stride+j:]}
}

// factor is the left side of a product. Its element i, k is data[i*stride+k*step].
type factor struct {
	data                      []float32
	rows, depth, stride, step int
}

func byRow(m Matrix) factor    { return factor{m.data, m.Rows, m.Cols, m.stride, 1} }
func byColumn(m Matrix) factor { return factor{m.data, m.Cols, m.Rows, 1, m.stride} }

func multiply(c Matrix, a factor, b Matrix, floor float32, gate Matrix) {
	holdsResult := func(m Matrix) bool { return m.Rows >= a.rows && m.Cols >= b.Cols }
	if a.depth != b.Rows || a.depth == 0 || b.Cols == 0 || !holdsResult(c) || gate.data != nil && !holdsResult(gate) {
		panic("vec: the shapes of a product do not agree")
	}
	kernels.multiply(c, a, b, floor, gate)
}
