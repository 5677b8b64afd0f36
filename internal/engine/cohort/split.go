package cohort

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

const mostShares = 5000

// SplitBy returns the column that divides the list, or nil.
func (c *Cohort) SplitBy() *records.Attribute {
	at := slices.IndexFunc(c.Carry, func(a records.Attribute) bool { return table.Fold(a.Name) == table.Fold(c.Layout.SplitBy) })
	if at < 0 {
		return nil
	}
	return &c.Carry[at]
}

// RequireSplittable refuses a cohort.splitBy of names or ids, since its values become keys in the bucket.
func (c *Cohort) RequireSplittable() error {
	by, values := c.SplitBy(), map[int32]bool{}
	if by == nil {
		return nil
	}
	for _, row := range c.Roster {
		values[by.Codes[row]] = true
	}
	switch students := c.Students(c.Roster); {
	case table.TellApart(len(values), students) || len(c.Layout.ID) == 1 && table.Among(c.Layout.ID, by.Name):
		return badinput.Errorf("cohort.splitBy: column %q has %d values for %d students, so it tells students apart: name the adviser's or the college's column", by.Name, len(values), students)
	case len(values) > mostShares:
		return badinput.Errorf("cohort.splitBy: column %q has %d values, more than the limit of %d: split by a larger unit", by.Name, len(values), mostShares)
	}
	return nil
}
