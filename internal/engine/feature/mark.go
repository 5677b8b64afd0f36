package feature

import (
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// marked returns the variable as a yes or no, if its column holds one value and is otherwise empty.
func (v Variable) marked(c *table.Column) Variable {
	first, empty := -1, false
	for row := range max(len(c.Numbers), len(c.Codes)) {
		switch {
		case !c.Has(row):
			empty = true
		case first < 0:
			first = row
		case c.Numbers != nil && c.Numbers[row] != c.Numbers[first], c.Codes != nil && c.Codes[row] != c.Codes[first]:
			return v
		}
	}
	if empty && first >= 0 && v.Kind != table.Date {
		v.Mark, v.YesNo = c.Text(first), true
	}
	if v.Mark != "" && v.Mark != "1" {
		v.Label += " is " + v.Mark
	}
	return v
}

func (v Variable) categorical() bool { return v.Kind == table.Category && v.Mark == "" }

func (v Variable) levels(c *table.Column) []string {
	if !v.categorical() {
		return nil
	}
	return c.Levels
}

// values returns the variable at the given rows of its column, where -1 is a missing value.
func (v Variable) values(c *table.Column, rows []int32) []float32 {
	values := records.Floats(c, rows)
	if v.Mark == "" {
		return values
	}
	mark := float64(slices.Index(c.Levels, v.Mark))
	if v.Kind == table.Number {
		mark, _ = strconv.ParseFloat(v.Mark, 64) // it was written from a number
	}
	for i, row := range rows {
		switch {
		case values[i] == float32(mark):
			values[i] = 1
		case row >= 0:
			values[i] = 0
		}
	}
	return values
}
