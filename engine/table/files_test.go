package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/internal/parallel"
)

// sample is a header and rows of nil, string, float64, int64, bool and time.Time cells.
type sample [][]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func spell(cell any) string {
	switch v := cell.(type) {
	case nil:
		return ""
	case time.Time:
		return strings.TrimSuffix(v.Format(time.DateTime), " 00:00:00")
	}
	return fmt.Sprint(cell)
}

// with returns the sample with the cells of one column changed; "" stands for every column.
func (s sample) with(column string, change func(cell any) any) sample {
	changed := sample{s[0]}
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

func (s sample) text(separator rune) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = separator
	for _, row := range s {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = spell(cell)
		}
		check(w.Write(cells))
	}
	w.Flush()
	return out.String()
}

func (s sample) xlsx(edit func(*excelize.File)) string {
	book := excelize.NewFile()
	for i, row := range s {
		check(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
		for j, cell := range row {
			if v, ok := cell.(float64); ok { // Excel stores 17 digits, and excelize 15
				check(book.SetCellDefault("Sheet1", must(excelize.CoordinatesToCellName(j+1, i+1)), fmt.Sprintf("%.17G", v)))
			}
		}
	}
	if edit != nil {
		edit(book)
	}
	return must(book.WriteToBuffer()).String()
}

func (s sample) parquet(plain bool, options ...parquet.WriterOption) string {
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
		group[spell(name)] = parquet.Optional(node)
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
			leaf, _ := schema.Lookup(spell(s[0][i]))
			row[leaf.ColumnIndex] = parquet.NullValue().Level(0, 0, leaf.ColumnIndex)
			if cell != nil {
				row[leaf.ColumnIndex] = parquet.ValueOf(cell).Level(0, 1, leaf.ColumnIndex)
			}
		}
		must(w.WriteRows([]parquet.Row{row}))
	}
	check(w.Close())
	return out.String()
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	check(w.Close())
	return out.String()
}

func file(content string) []File { return []File{Bytes("cohort", []byte(content))} }

func read(tb testing.TB, files []File, o Options) *Table {
	tb.Helper()
	t, err := Read(parallel.WithThreads(tb.Context(), 3), files, o)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// refusal returns the message with which the files are refused as bad input, given that it holds parts.
func refusal(tb testing.TB, files []File, o Options, parts ...string) string {
	tb.Helper()
	_, err := Read(parallel.WithThreads(tb.Context(), 3), files, o)
	if !badinput.Is(err) {
		tb.Fatalf("got %v, want bad input with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			tb.Errorf("%q lacks %q", err, part)
		}
	}
	return err.Error()
}

func texts(t *Table, c *Column) []string {
	cells := make([]string, t.Rows)
	for row := range cells {
		cells[row] = c.Text(row)
	}
	return cells
}

// content is all of a table but the order of its rows and columns.
func content(t *Table) []string {
	columns := slices.SortedFunc(slices.Values(t.Columns), func(a, b *Column) int { return strings.Compare(Fold(a.Name), Fold(b.Name)) })
	var heads []string
	rows := make([]string, t.Rows)
	for _, c := range columns {
		heads = append(heads, fmt.Sprintf("%s %s %q", Fold(c.Name), c.Kind, c.Levels))
		for row := range rows {
			rows[row] += c.Text(row) + "|"
		}
	}
	slices.Sort(rows)
	return append(heads, rows...)
}

func equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("-want +got:\n%s", diff)
	}
}
