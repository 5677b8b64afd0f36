package cohort

import (
	"fmt"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// describe sets the attributes of a cohort's rows. Locate returns a column and, for each of those
// rows, its row in that column.
func (l *loader) describe(c *Cohort, locate func(name string) (*table.Column, []int32)) {
	verbatim := func(name string) Attribute {
		column, rows := locate(name)
		return attribute(name, column, rows)
	}
	category := func(name string) *Attribute {
		if name == "" {
			return nil
		}
		a := verbatim(name)
		for code, level := range a.Levels {
			a.Levels[code] = table.Level(level)
		}
		a.Levels = sortLevels(a.Codes, a.Levels)
		return &a
	}
	for _, name := range l.spec.ID {
		c.ID = append(c.ID, verbatim(name))
	}
	for _, name := range l.spec.Carry {
		c.Carry = append(c.Carry, verbatim(name))
	}
	for _, name := range l.spec.Protected {
		a := *category(name)
		if column, rows := locate(name); column.Numbers != nil && len(a.Levels) > mostAuditGroups {
			a = quartiles(name, column, rows)
		}
		c.Protected = append(c.Protected, a)
	}
	c.Group, c.Quota = category(l.spec.GroupBy), category(l.layout.Quota)
}

const mostAuditGroups, mostGroups = 12, 200

// refuseTinyGroups keeps a column of names or ids from becoming groups or quotas, whose values
// stand in the manifest and the report.
func (c *Cohort) refuseTinyGroups() error {
	students := c.Students(dataset.AllRows(len(c.Student)))
	for _, a := range []*Attribute{c.Group, c.Quota} {
		if a != nil && len(a.Levels) > mostAuditGroups && 2*len(a.Levels) > students {
			return badinput.Errorf("column %q has %d values for %d students, so it tells students apart: name another in cohort.groupBy or selection.quotas.column", a.Name, len(a.Levels), students)
		}
	}
	if c.Group != nil && len(c.Group.Levels) > mostGroups {
		return badinput.Errorf("cohort.groupBy: column %q has %d values, more than the limit of %d; selection.quotas gives each a list from one model", c.Group.Name, len(c.Group.Levels), mostGroups)
	}
	return nil
}

// quartiles bands a column of amounts or dates, such as an age, into groups that can be audited.
func quartiles(name string, c *table.Column, rows []int32) Attribute {
	values := pick(c.Numbers, rows, math.NaN())
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	n := len(sorted)
	bounds := table.Column{Kind: c.Kind, Numbers: slices.Compact([]float64{sorted[n/4], sorted[n/2], sorted[3*n/4]})}
	bands := []string{"up to " + bounds.Text(0)}
	for i := 1; i < len(bounds.Numbers); i++ {
		bands = append(bands, fmt.Sprintf("over %s, up to %s", bounds.Text(i-1), bounds.Text(i)))
	}
	bands = append(bands, "over "+bounds.Text(len(bounds.Numbers)-1))
	a := Attribute{Name: name}
	a.Codes, a.Levels = encode(len(rows), func(i int) string {
		if math.IsNaN(values[i]) {
			return ""
		}
		band, _ := slices.BinarySearch(bounds.Numbers, values[i])
		return bands[band]
	})
	return a
}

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
