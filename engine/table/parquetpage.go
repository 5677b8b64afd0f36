package table

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// chunkReader adds the pages of a Parquet column to its cells.
type chunkReader struct {
	builder *builder
	cells   *cells
	add     adder
	buffer  []parquet.Value
	// entries are the chunk's dictionary, as far as it has been used.
	entries []entry
}

// entry is the cell that a value of a dictionary became.
type entry struct {
	value float64
	form  form
	known bool
}

func (r *chunkReader) read(chunk parquet.ColumnChunk, rows int) error {
	pages := chunk.Pages()
	defer pages.Close()
	r.entries = nil
	for end := r.cells.rows() + rows; r.cells.rows() != end; {
		page, err := pages.ReadPage()
		switch {
		case err != nil:
			return err
		case page.NumValues() > int64(end-r.cells.rows()):
			err = errDamaged
		case page.Dictionary() != nil:
			err = r.readIndexed(page)
		default:
			err = r.readPlain(page)
		}
		parquet.Release(page)
		if err != nil {
			return err
		}
		if err := r.cells.drain(); err != nil {
			return r.builder.refuse(r.cells, err)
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
	if r.entries == nil {
		r.entries = make([]entry, dictionary.Len())
	}
	c, entries, indexes := r.cells, r.entries, data.Int32()
	// Rows are set in place, which is faster than appending them one by one.
	from, rows := len(c.forms), int(page.NumValues())
	c.values, c.forms = slices.Grow(c.values, rows), slices.Grow(c.forms, rows)
	values, forms := c.values[from:from+rows], c.forms[from:from+rows]
	for row := range rows {
		if defined != nil && defined[row] == 0 {
			values[row], forms[row] = math.NaN(), missing
			continue
		}
		e := &entries[indexes[0]]
		if !e.known {
			c.values, c.forms, r.buffer[0] = c.values[:from+row], c.forms[:from+row], dictionary.Index(indexes[0])
			if err := r.add(&r.buffer[0]); err != nil {
				return r.builder.refuse(c, err)
			}
			*e = entry{values[row], forms[row], true}
		}
		values[row], forms[row], indexes = e.value, e.form, indexes[1:]
	}
	c.values, c.forms = c.values[:from+rows], c.forms[:from+rows]
	return nil
}
