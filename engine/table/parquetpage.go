package table

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
)

// chunkReader adds the pages of a Parquet column to its cells.
type chunkReader struct {
	builder *builder
	cells   *cells
	add     adder
	buffer  []parquet.Value
	// firstUse is the row, counted from 1, that first had each entry of the chunk's dictionary.
	firstUse []int32
}

func (r *chunkReader) read(chunk parquet.ColumnChunk, rows int) error {
	pages := chunk.Pages()
	defer pages.Close()
	r.firstUse = nil
	for end := len(r.cells.forms) + rows; len(r.cells.forms) != end; {
		page, err := pages.ReadPage()
		switch {
		case err != nil:
			return err
		case page.NumValues() > int64(end-len(r.cells.forms)):
			err = errDamaged
		case page.Dictionary() != nil:
			err = r.readIndexed(page)
		default:
			err = r.readPlain(page)
		}
		if parquet.Release(page); err != nil {
			return err
		}
	}
	return nil
}

func (r *chunkReader) readPlain(page parquet.Page) error {
	for values := page.Values(); ; {
		n, err := values.ReadValues(r.buffer)
		for i := range n {
			if r.buffer[i].IsNull() {
				r.cells.addMissing()
			} else if err := r.add(&r.buffer[i]); err != nil {
				return r.builder.refuse(r.cells, err)
			}
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case n == 0:
			return errDamaged
		}
	}
}

// readIndexed converts each entry of the dictionary once.
func (r *chunkReader) readIndexed(page parquet.Page) error {
	dictionary, data, defined := page.Dictionary(), page.Data(), page.DefinitionLevels()
	if r.firstUse == nil {
		r.firstUse = make([]int32, dictionary.Len())
	}
	entries := data.Int32()
	for row := range int(page.NumValues()) {
		if defined != nil && defined[row] == 0 {
			r.cells.addMissing()
			continue
		}
		entry := entries[0]
		entries = entries[1:]
		if first := r.firstUse[entry]; first > 0 {
			r.cells.repeat(int(first - 1))
			continue
		}
		r.buffer[0] = dictionary.Index(entry)
		if err := r.add(&r.buffer[0]); err != nil {
			return r.builder.refuse(r.cells, err)
		}
		r.firstUse[entry] = int32(len(r.cells.forms))
	}
	return nil
}
