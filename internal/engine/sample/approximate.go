package sample

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/quantile"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

const (
	partitions = 8
	leafRows   = 4096
	// partitionSeed is fixed because samplers with different seeds share one search.
	partitionSeed = 1
)

// approximate halves the candidates again and again into leaves of similar rows, and compares rows
// within a leaf only. Several such partitions make up for the neighbours that one of them parts.
// The cost for a query does not grow with the candidates.
func (s *search) approximate(ctx context.Context, candidates []int32, leafRows int) error {
	rows, random := slices.Clone(candidates), newRandom(partitionSeed, 0)
	for range partitions {
		if err := s.descend(ctx, rows, leafRows, random.Uint64()); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) descend(ctx context.Context, rows []int32, leafRows int, seed uint64) error {
	if len(rows) <= leafRows {
		queries := slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return s.query[row] < 0 })
		for chunk := range slices.Chunk(queries, queryRows) {
			s.compare(chunk, rows)
		}
		return nil
	}
	random := newRandom(seed, 0)
	s.arrange(rows, s.direction(rows, random))
	halves := [][]int32{rows[:len(rows)/2], rows[len(rows)/2:]}
	seeds := []uint64{random.Uint64(), random.Uint64()}
	return parallel.For(ctx, 2, func(i int) error { return s.descend(ctx, halves[i], leafRows, seeds[i]) })
}

// direction returns a line along which the rows spread widely, so that a cut across it parts few
// neighbours. It is a rough first principal component of a small sample, rough enough to differ
// from one partition to the next.
func (s *search) direction(rows []int32, random *rand.Rand) []float32 {
	const sampleRows, rounds = 128, 3
	sample, sides := vec.NewMatrix(sampleRows, s.x.Cols), make([]float32, sampleRows)
	for i := range sides {
		copy(sample.Row(i), s.x.Row(int(rows[random.IntN(len(rows))])))
		sides[i] = float32(1 - i%2*2)
	}
	direction, positions := vec.NewVector(s.x.Cols), make([]float32, sampleRows)
	for range rounds {
		vec.Combine(direction, sides, sample)
		for i := range positions {
			positions[i] = vec.Dot(sample.Padded(i), direction)
		}
		for rank, i := range ranked(positions) {
			sides[i] = float32(1 - 2*(2*rank/sampleRows))
		}
	}
	vec.Combine(direction, sides, sample)
	return direction
}

func ranked(values []float32) []int32 {
	order := dataset.AllRows(len(values))
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(values[i], values[j]) })
	return order
}

// arrange puts the rows that lie before the median along the direction first, and those after it last.
func (s *search) arrange(rows []int32, direction []float32) {
	positions := make([]float32, len(rows))
	for i, row := range rows {
		positions[i] = vec.Dot(s.x.Padded(int(row)), direction)
	}
	median := float32(quantile.Of(slices.Clone(positions), 0.5))
	var sides [3][]int32
	for i, row := range rows {
		side := 1 + cmp.Compare(positions[i], median)
		sides[side] = append(sides[side], row)
	}
	copy(rows, slices.Concat(sides[:]...))
}
