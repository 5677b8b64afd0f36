package records

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// Attribute is a column as text. It describes rows without being a feature.
type Attribute struct {
	Name   string
	Codes  []int32 // by row: an index into Levels, or -1
	Levels []string
}

// At returns a row's value, or "" when it is missing or there is no such attribute.
func (a *Attribute) At(row int32) string {
	if a == nil || a.Codes[row] < 0 {
		return ""
	}
	return a.Levels[a.Codes[row]]
}

// NewAttribute returns a column's values at the given rows. Nil is a column without values.
func NewAttribute(name string, c *table.Column, rows []int32) Attribute {
	switch {
	case c == nil || !HasValues(c):
		return Attribute{Name: name, Codes: slices.Repeat([]int32{-1}, len(rows))}
	case c.Codes != nil:
		codes := dataset.Pick(c.Codes, rows, -1)
		return Attribute{name, codes, dropUnused(codes, c.Levels)}
	}
	return Encode(name, len(rows), func(i int32) string {
		if rows[i] < 0 {
			return ""
		}
		return c.Text(int(rows[i]))
	})
}

// Encode makes an attribute of each row's text. "" is missing.
func Encode(name string, rows int, text func(row int32) string) Attribute {
	known, codes := map[string]int32{"": -1}, make([]int32, rows)
	var levels []string
	for row := range codes {
		value := text(int32(row))
		code, ok := known[value]
		if !ok {
			code = int32(len(levels))
			known[value], levels = code, append(levels, value)
		}
		codes[row] = code
	}
	return Attribute{name, codes, sortLevels(codes, levels)}
}

// Respelled returns the attribute with each level in a new spelling, where "" is missing.
func (a Attribute) Respelled(spell func(level string) string) Attribute {
	levels := Encode(a.Name, len(a.Levels), func(code int32) string { return spell(a.Levels[code]) })
	return Attribute{a.Name, dataset.Pick(levels.Codes, a.Codes, -1), levels.Levels}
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
