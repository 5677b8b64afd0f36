package grow

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
)

// histogram holds the sum of a node's rows in each bin of a layout's columns.
type histogram []kernel.Line

// block is up to kernel.Lanes columns whose bins lie side by side in a histogram.
type block struct {
	columns  []column
	bins     [][]uint8
	from, to int  // lines
	missing  bool // in any ordered column
}

func (b *block) of(h histogram) histogram { return h[b.from:b.to] }

// layout places columns in a histogram.
type layout struct {
	blocks []block
	lines  int
	bins   [][]uint8
}

// arrange lays out the given columns, reusing the layout's memory.
func (l *layout) arrange(columns []column) {
	l.blocks, l.lines, l.bins = l.blocks[:0], 0, slices.Grow(l.bins[:0], len(columns))
	for first := 0; first < len(columns); first += kernel.Lanes {
		b := block{columns: columns[first:min(first+kernel.Lanes, len(columns))], from: l.lines}
		for _, c := range b.columns {
			l.bins = append(l.bins, c.Bins)
			l.lines = max(l.lines, b.from+c.Size)
			b.missing = b.missing || c.Missing && !c.Unordered
		}
		b.bins, b.to = l.bins[first:], l.lines
		l.blocks = append(l.blocks, b)
	}
}

// add adds rows to a histogram, block by block.
func (l *layout) add(h histogram, rows []int32, sums []kernel.Sum) {
	for i := range l.blocks {
		b := &l.blocks[i]
		kernel.AddColumns(b.of(h), rows, sums, b.bins)
	}
}
