// Package tabletest saves tables in the many ways that registrars do, for tests.
package tabletest

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// Sample is a header and rows of nil, string, float64, int64, bool and time.Time cells.
type Sample [][]any

// Must returns the value, given that there is no error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check panics on an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Spell writes a cell as a text file holds it.
func Spell(cell any) string {
	switch v := cell.(type) {
	case nil:
		return ""
	case time.Time:
		return strings.TrimSuffix(v.Format(time.DateTime), " 00:00:00")
	}
	return fmt.Sprint(cell)
}

// With returns the sample with the cells of one column changed; "" stands for every column.
func (s Sample) With(column string, change func(cell any) any) Sample {
	changed := Sample{s[0]}
	for _, row := range s[1:] {
		row = slices.Clone(row)
		for i, name := range s[0] {
			if column == "" || column == name {
				row[i] = change(row[i])
			}
		}
		changed = append(changed, row)
	}
	return changed
}

// Text saves the sample as CSV.
func (s Sample) Text(separator rune) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = separator
	for _, row := range s {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Spell(cell)
		}
		Check(w.Write(cells))
	}
	w.Flush()
	return out.String()
}

// XLSX saves the sample as a workbook, after edit unless that is nil.
func (s Sample) XLSX(edit func(*excelize.File)) string {
	book := excelize.NewFile()
	for i, row := range s {
		Check(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
		for j, cell := range row {
			if v, ok := cell.(float64); ok { // Excel stores 17 digits, and excelize 15
				Check(book.SetCellDefault("Sheet1", Must(excelize.CoordinatesToCellName(j+1, i+1)), fmt.Sprintf("%.17G", v)))
			}
		}
	}
	if edit != nil {
		edit(book)
	}
	return Must(book.WriteToBuffer()).String()
}

// Parquet saves the sample with plain values or with dictionaries.
func (s Sample) Parquet(plain bool, options ...parquet.WriterOption) string {
	group := parquet.Group{}
	for i, name := range s[0] {
		node := parquet.String()
		for _, row := range s[1:] {
			switch row[i].(type) {
			case float64:
				node = parquet.Leaf(parquet.DoubleType)
			case int64:
				node = parquet.Int(64)
			case bool:
				node = parquet.Leaf(parquet.BooleanType)
			case time.Time:
				node = parquet.Timestamp(parquet.Millisecond)
			}
		}
		if !plain && node.Type().Kind() != parquet.Boolean {
			node = parquet.Encoded(node, &parquet.RLEDictionary)
		}
		group[Spell(name)] = parquet.Optional(node)
	}
	var out bytes.Buffer
	schema := parquet.NewSchema("cohort", group)
	w := parquet.NewWriter(&out, append(options, schema)...)
	for _, cells := range s[1:] {
		row := make(parquet.Row, len(cells))
		for i, cell := range cells {
			if t, ok := cell.(time.Time); ok {
				cell = t.UnixMilli()
			}
			leaf, _ := schema.Lookup(Spell(s[0][i]))
			row[leaf.ColumnIndex] = parquet.NullValue().Level(0, 0, leaf.ColumnIndex)
			if cell != nil {
				row[leaf.ColumnIndex] = parquet.ValueOf(cell).Level(0, 1, leaf.ColumnIndex)
			}
		}
		Must(w.WriteRows([]parquet.Row{row}))
	}
	Check(w.Close())
	return out.String()
}

// Gzipped compresses a file.
func Gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	Must(w.Write([]byte(text)))
	Check(w.Close())
	return out.String()
}
