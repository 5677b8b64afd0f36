package cohort

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// sheet is rows of one or more files that still know where they came from.
type sheet struct {
	*table.Table
	where  func(row int) string
	byName map[string]*table.Column // folded
	// path and keep say how a file's sheet was read.
	path string
	keep func(row int) bool
}

func newSheet(t *table.Table) *sheet {
	s := &sheet{Table: t, where: t.Where, byName: map[string]*table.Column{}}
	for _, c := range t.Columns {
		s.byName[table.Fold(c.Name)] = c
	}
	return s
}

// merged is the sheets' columns under one name, without rows.
func merged(sheets ...*sheet) *sheet {
	names := make([]string, len(sheets))
	for i, s := range sheets {
		names[i] = s.Name
	}
	return newSheet(&table.Table{Name: strings.Join(names, " with "), Columns: sortedColumns(sheets...)})
}

// find returns the named column, or nil.
func (s *sheet) find(name string) *table.Column { return s.byName[table.Fold(name)] }

// require returns the named column, or an error with the likely match.
func (s *sheet) require(name string) (*table.Column, error) {
	if c := s.find(name); c != nil {
		return c, nil
	}
	return s.Column(name)
}

// dropUnused returns the levels that occur, and renumbers the codes to match.
func dropUnused(codes []int32, levels []string) (used []string) {
	renumbered := make([]int32, len(levels))
	for _, code := range codes {
		if code >= 0 {
			renumbered[code] = 1
		}
	}
	for code, level := range levels {
		if renumbered[code] == 1 {
			renumbered[code], used = int32(len(used)), append(used, level)
		}
	}
	for i, code := range codes {
		if code >= 0 {
			codes[i] = renumbered[code]
		}
	}
	return used
}

// extend appends another sheet's rows. A column that only one of the two has is missing in the other.
func (s *sheet) extend(more *sheet) error {
	for _, c := range more.Columns {
		if s.find(c.Name) == nil {
			empty := &table.Column{Name: c.Name, Kind: table.Empty}
			s.Columns, s.byName[table.Fold(c.Name)] = append(s.Columns, empty), empty
		}
	}
	for _, c := range s.Columns {
		added := more.find(c.Name)
		if added == nil || !hasValues(added) {
			added = &table.Column{Kind: c.Kind}
		}
		if hasValues(c) && added.Kind != c.Kind {
			return badinput.Errorf("column %q is of kind %s in %s but %s in %s: export it alike in both", c.Name, c.Kind, s.Name, added.Kind, more.Name)
		}
		c.Kind = added.Kind
		switch c.Kind {
		case table.Number, table.Date:
			c.Numbers = slices.Concat(orMissing(c.Numbers, s.Rows, math.NaN()), orMissing(added.Numbers, more.Rows, math.NaN()))
		case table.Category, table.Text:
			codes := slices.Concat(orMissing(c.Codes, s.Rows, -1), shifted(orMissing(added.Codes, more.Rows, -1), len(c.Levels)))
			c.Codes, c.Levels = codes, sortLevels(codes, slices.Concat(c.Levels, added.Levels))
		}
	}
	rows, where, whereMore := s.Rows, s.where, more.where
	s.Rows, more.Columns, more.byName = s.Rows+more.Rows, nil, nil
	s.where = func(row int) string {
		if row < rows {
			return where(row)
		}
		return whereMore(row - rows)
	}
	return nil
}

func hasValues(c *table.Column) bool { return c.Numbers != nil || c.Codes != nil }

func orMissing[T any](values []T, rows int, missing T) []T {
	if values == nil {
		return slices.Repeat([]T{missing}, rows)
	}
	return values
}

func shifted(codes []int32, by int) []int32 {
	for i, code := range codes {
		if code >= 0 {
			codes[i] += int32(by)
		}
	}
	return codes
}

// sortLevels returns the levels sorted and without repeats, and renumbers the codes to match.
func sortLevels(codes []int32, levels []string) []string {
	sorted := slices.Compact(slices.Sorted(slices.Values(levels)))
	renumbered := make([]int32, len(levels))
	for code, level := range levels {
		at, _ := slices.BinarySearch(sorted, level)
		renumbered[code] = int32(at)
	}
	for i, code := range codes {
		if code >= 0 {
			codes[i] = renumbered[code]
		}
	}
	return sorted
}

// floats returns a column's numbers or codes at the given rows, where -1 is a missing value.
func floats(c *table.Column, rows []int32) []float32 {
	values := make([]float32, len(rows))
	for i, row := range rows {
		switch values[i] = dataset.NaN; {
		case row < 0:
		case c.Numbers != nil:
			values[i] = float32(max(-largest, min(largest, c.Numbers[row])))
		case c.Codes != nil && c.Codes[row] >= 0:
			values[i] = float32(c.Codes[row])
		}
	}
	return values
}

// largest leaves room in a float32 for sums and differences of values.
const largest = 1e30

// listed reports whether a list of column names holds the given one.
func listed(names []string, name string) bool {
	name = table.Fold(name)
	return slices.ContainsFunc(names, func(other string) bool { return table.Fold(other) == name })
}

// sortedColumns returns the sheets' columns by folded name, the first of each name only.
func sortedColumns(sheets ...*sheet) []*table.Column {
	byName := map[string]*table.Column{}
	for _, s := range slices.Backward(sheets) {
		maps.Copy(byName, s.byName)
	}
	var columns []*table.Column
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		columns = append(columns, byName[name])
	}
	return columns
}
