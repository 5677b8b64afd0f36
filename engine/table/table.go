// Package table reads CSV, Parquet and xlsx files into typed columns, and writes lists that open
// safely in a spreadsheet.
package table

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"sort"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// File is a file to read, or one part of a table that is split over several.
type File struct {
	Name string
	Size int64
	io.ReaderAt
}

// Bytes returns a file that is held in memory.
func Bytes(name string, data []byte) File {
	return File{Name: name, Size: int64(len(data)), ReaderAt: bytes.NewReader(data)}
}

// Options says what is known of a table beforehand. Columns are matched by [Fold], after Aliases;
// a name that the table lacks is ignored.
type Options struct {
	spec.Format
	// Aliases maps a name in the file to the name that the table gives it.
	Aliases map[string]string
	// Verbatim columns, such as ids and terms, are read as Text and only trimmed.
	Verbatim []string
	// Categorical columns are read as Category even when they hold numbers.
	Categorical []string
	// Numeric columns are read as Number or Date, or refused.
	Numeric []string
	// Skip reports whether a column's values are not needed. Nil keeps all.
	Skip func(name string) bool
	// Keep reports whether a row, counted from 0 as in the whole table, is wanted. The others have
	// no bearing on kinds, levels or errors in values. Nil keeps all.
	Keep func(row int) bool
	// Refused, if set, is told of each column whose cells cannot be read. That column is then
	// Skipped, and is no error.
	Refused func(BadColumn)

	long bool // as for [ReadLong]
}

// Kind is how a column was read.
type Kind string

// The kinds of column.
const (
	Number   Kind = "number"
	Date     Kind = "date"     // days since 1970-01-01
	Category Kind = "category" // levels in the one spelling of [Level]
	Text     Kind = "text"     // verbatim, or nearly unique per row; never learned from
	Empty    Kind = "empty"    // no value in any row
	Skipped  Kind = "skipped"
)

// Column is one column's values: Numbers for a Number or Date, Codes for a Category or Text, and
// neither when it is Empty or Skipped.
type Column struct {
	Name    string
	Kind    Kind
	Numbers []float64 // NaN is missing
	Codes   []int32   // indexes into Levels; -1 is missing
	Levels  []string  // sorted
}

// Text returns a row's value as text, or "" when it is missing.
func (c *Column) Text(row int) string {
	switch {
	case !c.Has(row):
		return ""
	case c.Codes != nil:
		return c.Levels[c.Codes[row]]
	case c.Kind == Date:
		return formatDays(c.Numbers[row])
	}
	return formatNumber(c.Numbers[row])
}

// Has reports whether a row has a value.
func (c *Column) Has(row int) bool {
	return c.Codes != nil && c.Codes[row] >= 0 || c.Numbers != nil && !math.IsNaN(c.Numbers[row])
}

// Table is a file's rows, in the file's order.
type Table struct {
	Name    string
	Rows    int
	Columns []*Column

	spans []span
}

// span is a run of rows on consecutive lines of one file.
type span struct {
	row, line int
	unit      string // such as "cohort.csv line"
}

// Column returns the column whose name matches by [Fold].
func (t *Table) Column(name string) (*Column, error) {
	names := make([]string, len(t.Columns))
	folded := Fold(name)
	for i, c := range t.Columns {
		if Fold(c.Name) == folded {
			return c, nil
		}
		names[i] = c.Name
	}
	if match := Closest(name, names); match != "" {
		return nil, badinput.Errorf("%s has no column %q; if %q is meant, correct the name or map it in cohort.aliases", t.Name, name, match)
	}
	return nil, badinput.Errorf("%s has no column %q, nor one like it; check the header row and cohort.encoding, or map the file's name for it in cohort.aliases", t.Name, name)
}

// Where says where a row stands in its file, such as "cohort.csv line 17".
func (t *Table) Where(row int) string {
	unit, line := t.place(row)
	return fmt.Sprintf("%s %d", unit, line)
}

func (t *Table) place(row int) (unit string, line int) {
	after := sort.Search(len(t.spans), func(i int) bool { return t.spans[i].row > row })
	if after == 0 {
		return t.Name + " row", row + 1
	}
	s := t.spans[after-1]
	return s.unit, s.line + row - s.row
}
