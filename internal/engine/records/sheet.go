package records

import (
	"context"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// Sheet is rows of one or more files that still know where they came from.
type Sheet struct {
	*table.Table
	Where  func(row int) string
	byName map[string]*table.Column // folded
	// path and keep say how the sheet was read.
	path string
	keep func(row int) bool
}

// ReadSheet reads a file that must have rows.
func ReadSheet(ctx context.Context, source Source, path string, o table.Options) (*Sheet, error) {
	files, err := source(ctx, path)
	if err != nil {
		return nil, err
	}
	t, err := table.Read(ctx, files, o)
	if err != nil {
		return nil, err
	}
	if t.Rows == 0 {
		return nil, badinput.Errorf("%s has a header but no rows: export it again", t.Name)
	}
	s := newSheet(t)
	s.path, s.keep = path, o.Keep
	return s, nil
}

func newSheet(t *table.Table) *Sheet {
	s := &Sheet{Table: t, Where: t.Where, byName: map[string]*table.Column{}}
	for _, c := range t.Columns {
		s.byName[table.Fold(c.Name)] = c
	}
	return s
}

// Find returns the named column, or nil.
func (s *Sheet) Find(name string) *table.Column { return s.byName[table.Fold(name)] }

// Require returns the named column, or an error with the likely match.
func (s *Sheet) Require(name string) (*table.Column, error) {
	if c := s.Find(name); c != nil {
		return c, nil
	}
	return s.Column(name)
}

// Sorted returns the columns by folded name.
func (s *Sheet) Sorted() []*table.Column {
	var columns []*table.Column
	for _, name := range slices.Sorted(maps.Keys(s.byName)) {
		columns = append(columns, s.byName[name])
	}
	return columns
}

// HasValues reports whether a column was read and is not empty.
func HasValues(c *table.Column) bool { return c.Numbers != nil || c.Codes != nil }

// Floats returns a column's numbers or codes at the given rows, where -1 is a missing value.
func Floats(c *table.Column, rows []int32) []float32 {
	const largest = 1e30 // leaves room in a float32 for sums and differences of values
	values := make([]float32, len(rows))
	for i, row := range rows {
		switch {
		case row >= 0 && c.Numbers != nil:
			values[i] = float32(max(-largest, min(largest, c.Numbers[row])))
		case row >= 0 && c.Codes != nil && c.Codes[row] >= 0:
			values[i] = float32(c.Codes[row])
		default:
			values[i] = dataset.NaN
		}
	}
	return values
}
