package records

import (
	"errors"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// RequireOneMagnitude refuses amounts that lost their decimal mark on the way through a spreadsheet,
// as when 14.28818475315546 stands as 1428818475315546 beside 13.5.
func (r *Records) RequireOneMagnitude() error {
	const huge, gap = 1e9, 1e5
	var faults []error
	for _, column := range r.Columns {
		t := r.Table(column.Table)
		c := t.Find(column.Name)
		if column.Role != RoleFeature || c.Kind != table.Number || !slices.ContainsFunc(c.Numbers, func(value float64) bool { return value >= huge }) {
			continue
		}
		sizes := slices.DeleteFunc(slices.Clone(c.Numbers), func(value float64) bool { return !(value > 0) })
		slices.Sort(sizes)
		for i, size := range sizes[1:] {
			if size >= huge && size >= gap*sizes[i] {
				faults = append(faults, badinput.Errorf("%s, column %q: the number is over %.0f times as large as %d others in the column, as when a decimal mark is lost. "+
					"Export the column again, name a number that stands for none in cohort.missing, or name the column in cohort.exclude", t.Where(slices.Index(c.Numbers, size)), c.Name, gap, i+1))
				break
			}
		}
	}
	return errors.Join(faults...)
}
