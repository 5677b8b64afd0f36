package grow

import (
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/learn/tree/internal/kernel"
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

// sparseRows holds each row as its places in a histogram of the whole layout, less those of the
// columns' commonest bins. Rows are padded with places in one spare line after the layout's own.
type sparseRows struct {
	starts []uint32
	slots  []uint16
}

// fitsSparse reports whether the integers of sparseRows are wide enough.
func (d *Data) fitsSparse() bool {
	return (d.whole.lines+1)*kernel.Lanes <= math.MaxUint16 && d.cells+d.Rows*kernel.SlotStep <= math.MaxInt32
}

func (d *Data) newSparseRows() *sparseRows {
	s := &sparseRows{
		starts: make([]uint32, 1, d.Rows+1),
		slots:  make([]uint16, 0, d.cells+d.Rows*kernel.SlotStep),
	}
	// A tile of rows is filled a column at a time, which reads each column in order.
	const tile = 64
	width := len(d.useful) + kernel.SlotStep
	slots := make([]uint16, tile*width)
	for from := 0; from < d.Rows; from += tile {
		ends := make([]int, min(tile, d.Rows-from))
		for i := range ends {
			ends[i] = i * width
		}
		for _, b := range d.whole.blocks {
			for lane, c := range b.columns {
				first, commonest := b.from*kernel.Lanes+lane, c.Commonest
				for i, bin := range c.Bins[from:][:len(ends)] {
					slots[ends[i]] = uint16(first + int(bin)*kernel.Lanes)
					ends[i] += min(1, int(bin^commonest))
				}
			}
		}
		for i, end := range ends {
			row := slots[i*width : end]
			for len(row) == 0 || len(row)%kernel.SlotStep != 0 {
				row = append(row, uint16(d.whole.lines*kernel.Lanes+len(row)%kernel.Lanes))
			}
			s.slots = append(s.slots, row...)
			s.starts = append(s.starts, uint32(len(s.slots)))
		}
	}
	return s
}

// addCommonest completes a histogram of sparse rows: a commonest bin holds what the others lack.
func (l *layout) addCommonest(h histogram, total kernel.Sum, others *kernel.Line) {
	for i := range l.blocks {
		b := &l.blocks[i]
		kernel.Total(others, b.of(h))
		for lane, c := range b.columns {
			h[b.from+int(c.Commonest)][lane] = total - others[lane]
		}
	}
}
