package cohort

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/dataset"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// sheet is rows of one or more files that still know where they came from.
type sheet struct {
	*table.Table
	where func(row int) string
}

// find returns the named column, or nil.
func (s *sheet) find(name string) *table.Column {
	name = table.Fold(name)
	for _, c := range s.Columns {
		if table.Fold(c.Name) == name {
			return c
		}
	}
	return nil
}

// pick returns the values at the given rows, where -1 is a missing value.
func pick[T any](values []T, rows []int32, missing T) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		if picked[i] = missing; row >= 0 {
			picked[i] = values[row]
		}
	}
	return picked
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
			s.Columns = append(s.Columns, &table.Column{Name: c.Name, Kind: table.Empty})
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
	s.Rows, more.Columns = s.Rows+more.Rows, nil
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

// attribute returns a column's values at the given rows as text. Nil is a column without values.
func attribute(name string, c *table.Column, rows []int32) Attribute {
	a := Attribute{Name: name}
	switch {
	case c == nil || !hasValues(c):
		a.Codes = slices.Repeat([]int32{-1}, len(rows))
	case c.Codes != nil:
		a.Codes = pick(c.Codes, rows, -1)
		a.Levels = dropUnused(a.Codes, c.Levels)
	default:
		a.Codes, a.Levels = encode(len(rows), func(i int) string {
			if rows[i] < 0 {
				return ""
			}
			return c.Text(int(rows[i]))
		})
	}
	return a
}

// encode turns texts into codes and sorted levels. "" is missing.
func encode(n int, text func(i int) string) (codes []int32, levels []string) {
	known := map[string]int32{"": -1}
	codes = make([]int32, n)
	for i := range codes {
		value := text(i)
		code, ok := known[value]
		if !ok {
			code = int32(len(levels))
			known[value], levels = code, append(levels, value)
		}
		codes[i] = code
	}
	return codes, sortLevels(codes, levels)
}

// rowsWhere returns the numbers below n for which keep holds.
func rowsWhere(n int, keep func(row int) bool) []int32 {
	var rows []int32
	for row := range n {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func allRows(n int) []int32 { return rowsWhere(n, func(int) bool { return true }) }

// listed reports whether a list of column names holds the given one.
func listed(names []string, name string) bool {
	name = table.Fold(name)
	return slices.ContainsFunc(names, func(other string) bool { return table.Fold(other) == name })
}

// sortedColumns returns the sheets' columns by folded name, the first of each name only.
func sortedColumns(sheets ...*sheet) []*table.Column {
	byName := map[string]*table.Column{}
	for _, s := range slices.Backward(sheets) {
		for _, c := range s.Columns {
			byName[table.Fold(c.Name)] = c
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *table.Column) int {
		return strings.Compare(table.Fold(a.Name), table.Fold(b.Name))
	})
}
