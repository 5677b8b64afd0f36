// Package table reads CSV, Parquet and xlsx files into typed columns, and writes lists that open
// safely in a spreadsheet.
package table

import (
	"io"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// File is a file to read, or one part of a table that is split over several.
type File struct {
	Name string
	Size int64
	io.ReaderAt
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

// Table is a file's rows, in the file's order.
type Table struct {
	Name    string
	Rows    int
	Columns []*Column
}
