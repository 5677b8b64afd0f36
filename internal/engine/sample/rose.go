package sample

import (
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// rose redraws every row: an outcome by a fair coin, a row with that outcome, and Gaussian noise on
// its numbers (Menardi and Torelli, 2014). Categories and gaps are copied.
func rose(ctx context.Context, train *dataset.Dataset, seed uint64) (*dataset.Dataset, []string, error) {
	c, random := classesOf(train), newRandom(seed, 0)
	var notes []string
	if len(c.minority) == 1 {
		notes = append(notes, "the minority has only one row: copied it without noise")
	}
	heads := 1 // one toss each way is fixed, so that both outcomes occur
	for range train.Rows - 2 {
		heads += random.IntN(2)
	}
	rows := make([]int32, train.Rows)
	for i := range rows {
		class := c.majority
		if i < heads {
			class = c.minority
		}
		rows[i] = class[random.IntN(len(class))]
	}
	slices.Sort(rows[:heads]) // for the cache
	slices.Sort(rows[heads:])

	numbers := 0
	for _, column := range train.Columns {
		if column.Levels == 0 {
			numbers++
		}
	}
	resampled, err := take(ctx, train, rows, func(j int, values []float32) {
		if train.Columns[j].Levels > 0 {
			return
		}
		noise := newRandom(seed, 1+j)
		jitter := func(values []float32, class []int32) {
			width := kernelWidth(train.Columns[j].Values, class, numbers)
			for i, value := range values {
				moved := float32(float64(value) + width*noise.NormFloat64())
				if !math.IsInf(float64(moved), 0) {
					values[i] = moved
				}
			}
		}
		jitter(values[:heads], c.minority)
		jitter(values[heads:], c.majority)
	})
	return resampled, notes, err
}

// kernelWidth is the class's standard deviation times the factor that is best for normal data in
// that many dimensions.
func kernelWidth(values []float32, class []int32, dimensions int) float64 {
	var n, origin, sum, squares float64
	for _, row := range class {
		if dataset.Missing(values[row]) {
			continue
		}
		n++
		if n == 1 {
			origin = float64(values[row])
		}
		d := float64(values[row]) - origin
		sum += d
		squares += d * d
	}
	if n < 2 {
		return 0
	}
	q := float64(dimensions)
	return math.Pow(4/((q+2)*n), 1/(q+4)) * math.Sqrt(max(squares-sum*sum/n, 0)/(n-1))
}
