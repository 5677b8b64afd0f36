package sample

import (
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// maxExact is the most rows that are searched exactly. About here, the approximate search becomes
// the quicker one.
const maxExact = 32_768

// neighbours holds each query's k nearest other rows, nearest first.
type neighbours struct {
	k    int
	rows []int32
}

func (n neighbours) of(query int) []int32 { return n.rows[query*n.k:][:n.k] }

type (
	minorityKey struct{}
	allKey      struct{}
)

// neighboursInMinority returns each minority row's nearest minority rows.
func neighboursInMinority(ctx context.Context, train *dataset.Dataset, minority []int32) (neighbours, error) {
	return dataset.Derive(train, minorityKey{}, func() (neighbours, error) {
		return findNeighbours(ctx, train, minority, minority, partners)
	})
}

// neighboursInAll returns each minority row's nearest rows of either outcome.
func neighboursInAll(ctx context.Context, train *dataset.Dataset, minority []int32) (neighbours, error) {
	return dataset.Derive(train, allKey{}, func() (neighbours, error) {
		return findNeighbours(ctx, train, minority, dataset.AllRows(train.Rows), witnesses)
	})
}

// findNeighbours searches the candidates, which include the queries. It lowers k if they are too few.
func findNeighbours(ctx context.Context, train *dataset.Dataset, queries, candidates []int32, k int) (neighbours, error) {
	d, err := design.Of(ctx, train)
	if err != nil || len(candidates) == 1 {
		return neighbours{}, err
	}
	s := newSearch(d.X, queries, min(k, len(candidates)-1))
	if len(candidates) <= maxExact {
		err = s.exact(ctx, candidates)
	} else {
		err = s.approximate(ctx, candidates, leafRows)
	}
	return s.neighbours, err
}

// search keeps each query's nearest rows so far. The nearest row x to a query q has the highest
// closeness q·x − ‖x‖²/2, so a block of comparisons is one matrix product.
type search struct {
	neighbours
	x         vec.Matrix
	queries   []int32
	query     []int32   // each row's index in queries, or -1
	closeness []float32 // beside neighbours.rows
}

func newSearch(x vec.Matrix, queries []int32, k int) *search {
	s := &search{
		neighbours: neighbours{k: k, rows: slices.Repeat([]int32{-1}, k*len(queries))},
		x:          x,
		queries:    queries,
		query:      slices.Repeat([]int32{-1}, x.Rows),
		closeness:  slices.Repeat([]float32{-math.MaxFloat32}, k*len(queries)),
	}
	for i, row := range queries {
		s.query[row] = int32(i)
	}
	return s
}

// The blocks of the product, sized for the first two levels of cache.
const (
	queryRows     = 768
	tileRows      = 48
	candidateRows = 128
)

func (s *search) exact(ctx context.Context, candidates []int32) error {
	chunks := slices.Collect(slices.Chunk(s.queries, queryRows))
	return parallel.For(ctx, len(chunks), func(i int) error {
		s.compare(chunks[i], candidates)
		return nil
	})
}

// compare offers every candidate to every query.
func (s *search) compare(queries, candidates []int32) {
	q := vec.NewMatrix(len(queries), s.x.Cols).Gather(s.x, queries)
	block, closeness := vec.NewMatrix(s.x.Cols, candidateRows), vec.NewMatrix(tileRows, candidateRows)
	offsets := block.Row(s.x.Cols - 1) // meets the queries' column of ones
	for rows := range slices.Chunk(candidates, candidateRows) {
		for j, row := range rows {
			block.CopyColumn(j, s.x.Row(int(row)))
			offsets[j] = -vec.Dot(s.x.Padded(int(row)), s.x.Padded(int(row))) / 2
		}
		for start := 0; start < q.Rows; start += tileRows {
			end := min(start+tileRows, q.Rows)
			vec.Mul(closeness, q.Slice(start, end), block)
			for i, query := range queries[start:end] {
				s.offer(query, rows, closeness.Row(i)[:len(rows)])
			}
		}
	}
}

// offer keeps those rows that are nearer to the query than its last neighbour. Of rows equally
// near, the first offered stays.
func (s *search) offer(query int32, rows []int32, closeness []float32) {
	i := int(s.query[query])
	nearest, best := s.of(i), s.closeness[i*s.k:][:s.k]
	for j := 0; ; j++ {
		j += vec.FirstAbove(closeness[j:], best[s.k-1])
		if j == len(rows) {
			return
		}
		if rows[j] == query || slices.Contains(nearest, rows[j]) {
			continue
		}
		at := s.k - 1
		for ; at > 0 && best[at-1] < closeness[j]; at-- {
			nearest[at], best[at] = nearest[at-1], best[at-1]
		}
		nearest[at], best[at] = rows[j], closeness[j]
	}
}
