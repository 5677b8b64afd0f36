package grow

import (
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/ensemble"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// BoostRules shape a booster's trees.
type BoostRules struct {
	// Symmetric gives all nodes of a depth the same split. It needs data without unordered columns.
	Symmetric bool
	MaxDepth  int
	// MaxLeaves, unless zero, ends a tree at that many leaves, with the best splits made first.
	MaxLeaves, MinLeaf    int
	MinHessian            float64
	LearningRate, L2      float64
	ColumnShare, RowShare float64
}

// rowBatch is how many rows are one task. It fixes the order in which gradients are summed.
const rowBatch = 1 << 15

// booster grows trees on the gradients of the log loss.
type booster struct {
	searcher
	*histograms
	rules   BoostRules
	router  *ensemble.Router
	columns columnDraw
	random  stream

	// By row.
	margins, gradients, hessians []float32
	rows                         []int32
	// What the rows' gradients and hessians were multiplied by to become sums.
	gradientScale, hessianScale float64

	tree   ensemble.Tree
	leaves []leaf
	votes  [2][]kernel.Scores
}

// leaf is a node of the growing tree. It holds a histogram for as long as it may be split.
type leaf struct {
	node      int32
	depth     int
	rows      []int32
	total     kernel.Sum
	histogram histogram
	best      split
	gain      float32
}

// Boost returns trees that add to the data's log-odds. Fewer trees would be the first of these.
func Boost(ctx context.Context, d *Data, rules BoostRules, count int, seed uint64) ([]*ensemble.Tree, error) {
	b := newBooster(d, rules)
	trees := make([]*ensemble.Tree, count)
	for i := range trees {
		var err error
		if trees[i], err = b.grow(ctx, seed, i); err != nil {
			return nil, err
		}
	}
	return trees, nil
}

// grow returns the i-th tree, and adds it to the margins.
func (b *booster) grow(ctx context.Context, seed uint64, i int) (*ensemble.Tree, error) {
	b.random = stream(seed).fork(i)
	if err := b.setSums(ctx); err != nil {
		return nil, err
	}
	if err := b.use(ctx, b.drawColumns()); err != nil {
		return nil, err
	}
	rows, others := b.drawRows()
	b.plant(ctx, rows)
	if b.rules.Symmetric {
		b.growSymmetric(ctx, i)
	} else {
		b.growGreedy(ctx)
	}
	for j := range b.leaves {
		b.finish(&b.leaves[j])
	}
	ensemble.AddValues(b.margins, b.router, &b.tree, 0, others)
	return &ensemble.Tree{Nodes: slices.Clone(b.tree.Nodes), Sets: b.tree.Sets}, ctx.Err()
}

func newBooster(d *Data, rules BoostRules) *booster {
	padded := len(d.signs)
	b := &booster{
		histograms: newHistograms(d, d.columnCount(rules.ColumnShare)),
		rules:      rules, router: ensemble.NewRouter(d.bins, d.Rows),
		margins:   slices.Repeat([]float32{float32(d.LogOdds())}, padded),
		gradients: make([]float32, padded), hessians: make([]float32, padded),
		rows: make([]int32, d.Rows),
	}
	b.skip = make([]bool, len(d.Columns))
	return b
}

// setSums computes the rows' gradients and hessians, as finely as their totals allow.
func (b *booster) setSums(ctx context.Context) error {
	batches := (len(b.sums) + rowBatch - 1) / rowBatch
	span := func(i int) (from, to int) { return i * rowBatch, min((i+1)*rowBatch, len(b.sums)) }
	totals := make([][2]float32, batches)
	err := parallel.For(ctx, batches, func(i int) error {
		from, to := span(i)
		totals[i][0], totals[i][1] = kernel.Logistic(b.gradients[from:to], b.hessians[from:to], b.margins[from:to], b.data.signs[from:to], b.data.weights[from:to])
		return nil
	})
	if err != nil {
		return err
	}
	gradient, hessian := 1e-6, 1e-6
	for _, total := range totals {
		gradient, hessian = gradient+float64(total[0]), hessian+float64(total[1])
	}
	b.gradientScale, b.hessianScale = kernel.Range/gradient, kernel.Range/hessian
	b.l2 = float32(min(max(1, b.rules.L2*b.hessianScale), 1<<50))
	b.noise = float32(b.gradientScale * b.gradientScale / b.hessianScale)
	return parallel.For(ctx, batches, func(i int) error {
		from, to := span(i)
		kernel.Quantize(b.sums[from:to], b.gradients[from:to], b.hessians[from:to], float32(b.gradientScale), float32(b.hessianScale))
		return nil
	})
}

func (b *booster) drawColumns() []column {
	drawn := b.columns.draw(b.data.useful, b.data.columnCount(b.rules.ColumnShare), &b.random)
	for j := range b.skip {
		b.skip[j] = true
	}
	for _, c := range drawn {
		b.skip[c.index] = false
	}
	return drawn
}

// drawRows returns the rows that the tree learns from, at least one, and the others.
func (b *booster) drawRows() (drawn, others []int32) {
	if b.rules.RowShare < 1 {
		limit, count, last := int64(b.rules.RowShare*math.MaxUint32), 0, len(b.rows)-1
		for i, row := range b.order {
			b.rows[count], b.rows[last-i+count] = row, row
			count += int(uint64(int64(b.random.Uint64()>>32)-limit) >> 63)
		}
		return b.rows[:max(1, count)], b.rows[max(1, count):]
	}
	copy(b.rows, b.order)
	return b.rows, nil
}

// plant starts a tree whose only leaf holds the rows.
func (b *booster) plant(ctx context.Context, rows []int32) {
	var total kernel.Sum
	for _, row := range rows {
		total += b.sums[row]
	}
	root := leaf{rows: rows, total: total, histogram: b.build(ctx, rows, total)}
	b.tree = ensemble.Tree{Nodes: append(b.tree.Nodes[:0], root.asNode())}
	b.leaves = append(b.leaves[:0], root)
}

func (l *leaf) asNode() ensemble.Node { return ensemble.Node{Rows: int32(len(l.rows))} }

// divide splits a leaf in two. Unless they are the last, the children get histograms: the smaller
// one's is built, and the larger one's is what remains of the parent's.
func (b *booster) divide(ctx context.Context, parent *leaf, column int32, cut ensemble.Cut, leftTotal kernel.Sum, last bool) (left, right leaf) {
	left = leaf{depth: parent.depth + 1, total: leftTotal}
	right = leaf{depth: parent.depth + 1, total: parent.total - leftTotal}
	left.rows, right.rows = b.router.Partition(&b.tree, column, cut, parent.rows)
	left.node = b.tree.Split(parent.node, column, cut, left.asNode(), right.asNode())
	right.node = left.node + 1
	if last || !b.canSplit(&left) && !b.canSplit(&right) {
		b.release(&parent.histogram)
		return left, right
	}
	smaller, larger := &left, &right
	if len(left.rows) > len(right.rows) {
		smaller, larger = larger, smaller
	}
	smaller.histogram, larger.histogram = b.build(ctx, smaller.rows, smaller.total), parent.histogram
	kernel.Subtract(larger.histogram, smaller.histogram)
	return left, right
}

func (b *booster) canSplit(l *leaf) bool {
	return l.depth < b.rules.MaxDepth && len(l.rows) >= 2*b.rules.MinLeaf && float64(l.total.H()) >= 2*b.rules.MinHessian*b.hessianScale
}

// finish sets a final leaf's value and adds it to its rows' margins.
func (b *booster) finish(l *leaf) {
	b.release(&l.histogram)
	b.tree.Nodes[l.node].Value = b.value(l)
	ensemble.AddValues(b.margins, b.router, &b.tree, l.node, l.rows)
}
