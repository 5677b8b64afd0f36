package grow

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

const (
	// cellsPerTask is the least work that is worth waking a thread for.
	cellsPerTask = 1 << 18
	maxTasks     = 16
)

// histograms builds a booster's histograms and recycles their memory.
type histograms struct {
	data   *Data
	sums   []kernel.Sum // by row
	layout *layout
	sparse *sparseRows // nil when the rows are dense
	dense  denseRows
	order  []int32 // all rows, as they are best read
	free   []histogram
	others kernel.Line
}

// newHistograms picks the faster form of rows for trees that use count columns. The histograms of
// those columns are the same either way.
func newHistograms(d *Data, count int) *histograms {
	hs := &histograms{data: d, sums: make([]kernel.Sum, len(d.signs))}
	if d.prefersSparse(count) {
		hs.sparse = d.sparse()
		hs.layout, hs.order = &d.whole, hs.sparse.order
	} else {
		hs.layout, hs.order = &hs.dense.layout, dataset.AllRows(d.Rows)
	}
	return hs
}

// use makes the coming histograms hold at least the given columns.
func (hs *histograms) use(ctx context.Context, columns []column) error {
	if len(hs.layout.bins) == len(hs.data.useful) {
		return nil
	}
	return hs.dense.set(ctx, columns, hs.data.Rows)
}

func (hs *histograms) empty() (h histogram) {
	if last := len(hs.free) - 1; last >= 0 {
		h, hs.free = hs.free[last], hs.free[:last]
	}
	h = slices.Grow(h[:0], hs.layout.lines+1)[:hs.layout.lines+1] // with the sparse rows' spare line
	clear(h)
	return h
}

func (hs *histograms) release(h *histogram) {
	if *h != nil {
		hs.free, *h = append(hs.free, *h), nil
	}
}

// build returns the histogram of rows whose sums add up to total.
func (hs *histograms) build(ctx context.Context, rows []int32, total kernel.Sum) histogram {
	h := hs.empty()
	if tasks := min(len(rows)*len(hs.layout.bins)/cellsPerTask, maxTasks); tasks > 1 && parallel.Idle(ctx) {
		hs.addInParallel(ctx, h, rows, tasks)
	} else {
		hs.add(h, rows)
	}
	if hs.sparse != nil {
		hs.layout.addCommonest(h, total, &hs.others)
	}
	return h
}

func (hs *histograms) add(h histogram, rows []int32) {
	if hs.sparse != nil {
		kernel.AddSparse(h, rows, hs.sums, hs.sparse.starts, hs.sparse.slots)
	} else {
		hs.dense.add(h, rows, hs.sums)
	}
}

// addInParallel gives each task a share of the rows. Sums are integers, so the result is the same.
func (hs *histograms) addInParallel(ctx context.Context, h histogram, rows []int32, tasks int) {
	parts := make([]histogram, tasks)
	for i := range parts {
		parts[i] = hs.empty()
	}
	// The loop is short and must leave a whole histogram, so it is not cancelled and cannot fail.
	_ = parallel.For(context.WithoutCancel(ctx), tasks, func(i int) error {
		hs.add(parts[i], rows[i*len(rows)/tasks:(i+1)*len(rows)/tasks])
		return nil
	})
	for i := range parts {
		kernel.Add(h, parts[i])
		hs.release(&parts[i])
	}
}
