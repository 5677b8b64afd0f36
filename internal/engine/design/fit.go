package design

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/quantile"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// A category gets columns for its commonest levels only: an equal share of levelBudget, within
// minLevels and maxLevels. Its other levels count as missing.
const (
	levelBudget = 2048
	minLevels   = 8
	maxLevels   = 64
)

// minSD is the spread below which a column is constant, and left out.
const minSD = 1e-30

// Design is a dataset's rows, encoded with what was learned from those rows alone.
type Design struct {
	Encoder Encoder
	X       vec.Matrix
}

type designKey struct{}

// Of returns a dataset's design, which is built once and shared. It must not be changed.
func Of(ctx context.Context, train *dataset.Dataset) (Design, error) {
	return dataset.Derive(train, designKey{}, func() (Design, error) {
		encoder, err := fit(ctx, train.Matrix)
		if err != nil {
			return Design{}, err
		}
		x := vec.NewMatrix(train.Rows, encoder.Width())
		return Design{encoder, x}, parallel.For(ctx, (x.Rows+BlockRows-1)/BlockRows, func(block int) error {
			start := block * BlockRows
			encoder.encode(x.Slice(start, min(start+BlockRows, x.Rows)), train.Matrix, start)
			return nil
		})
	})
}

// Width is the most columns that a design has, for features with the given numbers of levels.
func Width(levels []int) int {
	width, limit := 1, levelLimit(levels)
	for _, count := range levels {
		width += min(max(count, 1), limit)
	}
	return width
}

func levelLimit(levels []int) int {
	categories := 0
	for _, count := range levels {
		categories += min(count, 1)
	}
	return min(max(levelBudget/max(categories, 1), minLevels), maxLevels)
}

func fit(ctx context.Context, x *dataset.Matrix) (Encoder, error) {
	levels := make([]int, len(x.Columns))
	for j, column := range x.Columns {
		levels[j] = column.Levels
	}
	limit := levelLimit(levels)
	columns := make([]Encoder, len(x.Columns))
	err := parallel.For(ctx, len(columns), func(j int) error {
		if x.Columns[j].Levels > 0 {
			columns[j] = fitCategory(j, x.Columns[j], limit)
		} else {
			columns[j] = Encoder{fitNumber(j, x.Columns[j].Values)}
		}
		return nil
	})
	return slices.DeleteFunc(slices.Concat(columns...), func(c Column) bool { return !(c.SD >= minSD) }), err
}

// fitNumber fills gaps with the median. If training has none, a later gap gets the mean, and so
// counts neither for nor against a student.
func fitNumber(feature int, values []float32) Column {
	c := Column{Feature: feature}
	gaps := slices.ContainsFunc(values, dataset.Missing)
	if gaps {
		present := slices.DeleteFunc(slices.Clone(values), dataset.Missing)
		if len(present) == 0 {
			return c
		}
		c.Fill = quantile.Of(present, 0.5)
	} else {
		c.Fill = float64(values[0])
	}
	var sum, squares float64 // about Fill, so that the gaps add nothing and a constant is exact
	for _, value := range values {
		if !dataset.Missing(value) {
			d := float64(value) - c.Fill
			sum += d
			squares += d * d
		}
	}
	n := float64(len(values))
	c.Mean, c.SD = c.Fill+sum/n, math.Sqrt((squares-sum*sum/n)/n)
	if !gaps {
		c.Fill = c.Mean
	}
	return c
}

func fitCategory(feature int, column dataset.Column, limit int) Encoder {
	counts, levels := make([]int, column.Levels), make([]int, column.Levels)
	for _, value := range column.Values {
		if !dataset.Missing(value) {
			counts[int(value)]++
		}
	}
	for level := range levels {
		levels[level] = level
	}
	slices.SortStableFunc(levels, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	var columns Encoder
	for _, level := range levels[:min(limit, len(levels))] {
		share := float64(counts[level]) / float64(len(column.Values))
		columns = append(columns, Column{Feature: feature, Level: &level, Mean: share, SD: math.Sqrt(share * (1 - share))})
	}
	return columns
}
