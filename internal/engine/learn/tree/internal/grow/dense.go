package grow

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// denseTile is how many rows are taken through all blocks while they are in the cache.
const denseTile = 1 << 11

// denseRows holds the bins of a tree's columns row by row, so that a node reads only its own rows.
type denseRows struct {
	layout
	words []kernel.Word // by row, then block
	lanes [][]uint8     // the columns' bins, with the last block filled up by repeats
}

func (d *denseRows) set(ctx context.Context, columns []column, rows int) error {
	d.arrange(columns)
	stride, rows := len(d.blocks), roundUp(rows, kernel.RowStep)
	d.words = slices.Grow(d.words[:0], rows*stride)[:rows*stride]
	d.lanes = append(d.lanes[:0], d.bins...)
	for len(d.lanes)%kernel.Lanes != 0 {
		d.lanes = append(d.lanes, d.bins[len(d.bins)-1])
	}
	return parallel.For(ctx, (rows+rowBatch-1)/rowBatch, func(batch int) error {
		for from := batch * rowBatch; from < min((batch+1)*rowBatch, rows); from += denseTile {
			for i := range d.blocks {
				kernel.Interleave(d.words[from*stride+i:], stride, d.lanes[i*kernel.Lanes:][:kernel.Lanes], from, min(from+denseTile, rows))
			}
		}
		return nil
	})
}

func (d *denseRows) add(h histogram, rows []int32, sums []kernel.Sum) {
	for tile := range slices.Chunk(rows, denseTile) {
		for i := range d.blocks {
			kernel.AddInterleaved(d.blocks[i].of(h), tile, sums, d.words[i:], len(d.blocks))
		}
	}
}
