// Package vec holds the float32 kernels behind the network, the linear models and the neighbour
// search. They use AVX2 and FMA where the processor has them, and plain Go elsewhere.
package vec

//go:generate go run -C ../../../hack/kernels . -pkg vec -out ../../internal/engine/vec/avx2_amd64.s -stubs ../../internal/engine/vec/avx2_amd64.go

// lanes is how many floats the kernels take at once: two registers, and one cache line.
const lanes = 16

// Matrix is stored by row. Each row is padded with zeros to a whole number of lanes.
type Matrix struct {
	Rows, Cols int
	stride     int
	data       []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	stride := padded(cols)
	if stride%(4*lanes) == 0 && rows <= 1024 {
		stride += lanes // or the rows of a working block would compete for a few cache sets
	}
	return Matrix{Rows: rows, Cols: cols, stride: stride, data: make([]float32, rows*stride)}
}

// NewVector returns n zeros, padded as a matrix's row is.
func NewVector(n int) []float32 { return make([]float32, padded(n)) }

func padded(n int) int { return (n + lanes - 1) &^ (lanes - 1) }

// Row returns a row without its padding.
func (m Matrix) Row(i int) []float32 { return m.data[i*m.stride:][:m.Cols] }

// Padded returns a row with its padding.
func (m Matrix) Padded(i int) []float32 { return m.data[i*m.stride:][:padded(m.Cols)] }

// Slice returns a view of the rows from start up to end.
func (m Matrix) Slice(start, end int) Matrix {
	m.Rows, m.data = end-start, m.data[start*m.stride:end*m.stride]
	return m
}

// SetColumn sets column j of every row to one value.
func (m Matrix) SetColumn(j int, value float32) {
	for i := range m.Rows {
		m.data[i*m.stride+j] = value
	}
}

// CopyColumn copies values to the top of column j.
func (m Matrix) CopyColumn(j int, values []float32) {
	data, stride := m.data, m.stride
	for _, value := range values {
		data[j] = value
		j += stride
	}
}

// Gather fills the first rows of m with the given rows of source, and returns a view of them.
func (m Matrix) Gather(source Matrix, rows []int32) Matrix {
	for i, row := range rows {
		copy(m.Row(i), source.Row(int(row)))
	}
	return m.Slice(0, len(rows))
}

// Mirror copies what lies above a square matrix's diagonal to below it.
func (m Matrix) Mirror() {
	for i := range m.Rows {
		m.Slice(i, m.Rows).CopyColumn(i, m.Row(i)[i:])
	}
}

// Transpose sets the first source.Rows columns of m to the rows of source.
func (m Matrix) Transpose(source Matrix) {
	for i := range source.Rows {
		m.CopyColumn(i, source.Row(i))
	}
}
