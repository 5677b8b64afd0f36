package table

import (
	"errors"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
)

// chunkReader adds the pages of a Parquet column to its cells.
type chunkReader struct {
	builder *builder
	cells   *cells
	add     adder
	numeric bool // the column's numbers, if it stores any, mean nothing else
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
	switch data := page.Data(); {
	case r.cells.role == verbatim || !r.numeric:
	case data.Kind() == encoding.Double && addNumbers(r.cells, data.Double(), page),
		data.Kind() == encoding.Int64 && addNumbers(r.cells, data.Int64(), page),
		data.Kind() == encoding.Int32 && addNumbers(r.cells, data.Int32(), page):
		return nil
	}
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

func isPlainNumber(t parquet.Type) bool {
	annotation := t.LogicalType()
	if annotation == nil {
		return true
	}
	whole, isInteger := annotation.Value.(*format.IntType)
	return isInteger && whole.IsSigned
}

// addNumbers adds a whole page at once, unless one of its numbers is too large or too odd for that.
func addNumbers[T int32 | int64 | float64](c *cells, numbers []T, page parquet.Page) bool {
	defined, limit := page.DefinitionLevels(), powersOfTen[exactDigits]
	values, forms := c.room(int(page.NumValues()))
	for row := range values {
		if defined != nil && defined[row] == 0 {
			values[row], forms[row] = math.NaN(), missing
			continue
		}
		value := float64(numbers[0]) + 0 // which turns -0 into 0
		if !(math.Abs(value) < limit) {
			return false
		}
		values[row], forms[row], numbers = value, exact, numbers[1:]
	}
	c.resize(len(c.forms) + len(forms))
	return true
}

// readIndexed converts each entry of the dictionary once.
func (r *chunkReader) readIndexed(page parquet.Page) error {
	dictionary, data, defined := page.Dictionary(), page.Data(), page.DefinitionLevels()
	if r.entries == nil {
		r.entries = make([]entry, dictionary.Len())
	}
	c, entries, indexes := r.cells, r.entries, data.Int32()
	from, rows := len(c.forms), int(page.NumValues())
	values, forms := c.room(rows)
	for row := range rows {
		if defined != nil && defined[row] == 0 {
			values[row], forms[row] = math.NaN(), missing
			continue
		}
		e := &entries[indexes[0]]
		if !e.known {
			c.resize(from + row)
			r.buffer[0] = dictionary.Index(indexes[0])
			if err := r.add(&r.buffer[0]); err != nil {
				return r.builder.refuse(c, err)
			}
			*e = entry{values[row], forms[row], true}
		}
		values[row], forms[row], indexes = e.value, e.form, indexes[1:]
	}
	c.resize(from + rows)
	return nil
}
