package grow

import (
	"cmp"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
)

// sparseRows holds each row as its places in a histogram of the whole layout, less those of the
// columns' commonest bins. Rows are padded with places in one spare line after the layout's own.
type sparseRows struct {
	starts []uint32
	slots  []uint16
	// order has rows of one length together, so that the processor foresees where each ends.
	order []int32
}

// cachedLines is how much of a histogram stays in the first-level cache.
const cachedLines = 512

// prefersSparse reports whether sparse rows of all columns are less work than dense rows of count
// columns, and fit their integers.
func (d *Data) prefersSparse(count int) bool {
	slots := d.cells + d.Rows*kernel.SlotStep/2
	work := slots
	if d.whole.lines > cachedLines { // dense rows go block by block, and do not suffer from that
		work += slots / 3
	}
	return work < d.Rows*roundUp(count, kernel.Lanes) && slots < math.MaxInt32 && (d.whole.lines+1)*kernel.Lanes <= math.MaxUint16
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
	s.setOrder()
	return s
}

func (s *sparseRows) setOrder() {
	const tile = 2048 // rows stay near their neighbours in memory
	s.order = dataset.AllRows(len(s.starts) - 1)
	length := func(row int32) int { return int(s.starts[row+1] - s.starts[row]) }
	for rows := range slices.Chunk(s.order, tile) {
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(length(a)-length(b), int(a-b)) })
	}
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
