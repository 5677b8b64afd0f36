// Package design turns features into the design matrix that the linear models, the network and the
// neighbour search work on: imputed, one-hot and standardised, with a last column of ones.
package design

import (
	"errors"
	"iter"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// Limit is the most standard deviations that a value can lie from the mean. It keeps sums finite.
const Limit = 1e4

// BlockRows is how many rows are encoded at once, few enough to stay in the cache.
const BlockRows = 256

// Column is one column of the design matrix: a number, or whether a category has one level.
type Column struct {
	Feature int `json:"feature"`
	// Level is the level that the column indicates, or nil for a number.
	Level *int `json:"level,omitempty"`
	// Fill stands in for a missing number. A missing category has none of the levels.
	Fill float64 `json:"fill,omitempty"`
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
}

// Encoder is the columns that varied in some training rows, in the order of their features.
type Encoder []Column

// Width is the design matrix's width, the column of ones included.
func (e Encoder) Width() int { return len(e) + 1 }

// Check reports whether a decoded encoder is safe on features with the given levels.
func (e Encoder) Check(levels []int) error {
	for _, c := range e {
		if c.Feature < 0 || c.Feature >= len(levels) || (c.Level != nil) != (levels[c.Feature] > 0) {
			return errors.New("a column does not match the model's features")
		}
		if c.SD < minSD {
			return errors.New("a column has no spread")
		}
	}
	return nil
}

// Blocks encodes x a block at a time. It yields each block's first row and its design matrix,
// which the next block overwrites.
func (e Encoder) Blocks(x *dataset.Matrix) iter.Seq2[int, vec.Matrix] {
	return func(yield func(int, vec.Matrix) bool) {
		buffer := vec.NewMatrix(min(x.Rows, BlockRows), e.Width())
		for start := 0; start < x.Rows; start += BlockRows {
			block := buffer.Slice(0, min(BlockRows, x.Rows-start))
			e.encode(block, x, start)
			if !yield(start, block) {
				return
			}
		}
	}
}

// encode fills block from the rows of x that begin at start.
func (e Encoder) encode(block vec.Matrix, x *dataset.Matrix, start int) {
	var buffer [BlockRows]float32
	column := buffer[:block.Rows]
	for j, c := range e {
		c.encode(column, x.Columns[c.Feature].Values[start:])
		block.CopyColumn(j, column)
	}
	block.SetColumn(len(e), 1)
}

func (c Column) encode(encoded, values []float32) {
	values = values[:len(encoded)]
	scale := 1 / c.SD
	standardise := func(value float64) float32 {
		switch z := (value - c.Mean) * scale; {
		case z > Limit:
			return Limit
		case z < -Limit:
			return -Limit
		default:
			return float32(z)
		}
	}
	if c.Level != nil {
		level, outcomes := float32(*c.Level), [2]float32{standardise(0), standardise(1)}
		for i, value := range values {
			has := 0
			if value == level {
				has = 1
			}
			encoded[i] = outcomes[has]
		}
		return
	}
	fill := standardise(c.Fill)
	for i, value := range values {
		if dataset.Missing(value) {
			encoded[i] = fill
		} else {
			encoded[i] = standardise(float64(value))
		}
	}
}
