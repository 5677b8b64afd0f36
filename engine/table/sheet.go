package table

import (
	"bytes"
	"encoding/csv"
	"iter"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/formula"
)

// Sheet is a table to write for people who open it in a spreadsheet.
type Sheet struct {
	Header []string
	// Numeric marks the columns whose cells are numbers of our own formatting. All others are text.
	Numeric []bool
	Rows    [][]string
	// About is what a workbook's second sheet says of the first.
	About []Note
}

// Note is a paragraph under a heading.
type Note struct{ Heading, Text string }

func (s Sheet) numeric(column int) bool { return column < len(s.Numeric) && s.Numeric[column] }

// CSV returns the sheet as UTF-8, with the byte order mark that Excel needs to show accents. Text
// that a spreadsheet would take for a formula gets a leading apostrophe, which [formula.Unguard] removes.
func (s Sheet) CSV() []byte { return s.CSVOf(slices.Values(s.Rows)) }

// CSVOf is [Sheet.CSV] for rows that are made one at a time, in place of the sheet's own.
func (s Sheet) CSVOf(rows iter.Seq[[]string]) []byte {
	out := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(out)
	var cells []string
	write := func(row []string, header bool) {
		cells = append(cells[:0], row...)
		for i, cell := range cells {
			if header || !s.numeric(i) {
				cells[i] = formula.Guard(cell)
			}
		}
		_ = w.Write(cells) // a buffer takes every write
	}
	write(s.Header, true)
	for row := range rows {
		write(row, false)
	}
	w.Flush()
	return out.Bytes()
}
