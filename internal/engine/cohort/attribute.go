package cohort

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// describer makes attributes of some rows of the main table.
type describer struct {
	*records.Records
	rows []int32
}

func (d describer) each(names []string, describe func(name string) records.Attribute) (all []records.Attribute) {
	for _, name := range names {
		all = append(all, describe(name))
	}
	return all
}

func (d describer) verbatim(name string) records.Attribute {
	column, rows := d.Locate(name, d.rows)
	return records.NewAttribute(name, column, rows)
}

func (d describer) id() records.Key {
	if d.Keys != nil {
		return d.each(d.Schema.ID, d.verbatim)
	}
	return records.Key{records.Encode("row", len(d.rows), func(i int32) string { return strconv.Itoa(int(d.Main().Number[d.rows[i]])) })}
}

func (d describer) category(name string) *records.Attribute {
	if name == "" {
		return nil
	}
	return new(d.verbatim(name).Respelled(table.Level))
}

func (d describer) audited(name string) records.Attribute {
	a := *d.category(name)
	if column, rows := d.Locate(name, d.rows); column.Numbers != nil && len(a.Levels) > MostAuditGroups {
		return quartiles(name, column, rows)
	}
	return a.Respelled(d.Schema.Labels.Of(name).Say)
}

// MostAuditGroups is how many values a protected amount may have before it is audited in quartiles.
const MostAuditGroups = 12

const mostGroups = 200

// refuseTinyGroups keeps a column of names or ids from becoming groups or quotas, whose values
// stand in the manifest and the report.
func (c *Cohort) refuseTinyGroups() error {
	students := c.Students(dataset.AllRows(len(c.Student)))
	for _, a := range []*records.Attribute{c.Group, c.Quota} {
		if a != nil && table.TellApart(len(a.Levels), students) {
			return badinput.Errorf("column %q has %d values for %d students, so it tells students apart: name another in cohort.groupBy or selection.quotas.column", a.Name, len(a.Levels), students)
		}
	}
	if c.Group != nil && len(c.Group.Levels) > mostGroups {
		return badinput.Errorf("cohort.groupBy: column %q has %d values, more than the limit of %d; selection.quotas gives each a list from one model", c.Group.Name, len(c.Group.Levels), mostGroups)
	}
	return nil
}

// quartiles bands a column of amounts or dates, such as an age, into groups that can be audited.
func quartiles(name string, c *table.Column, rows []int32) records.Attribute {
	values := dataset.Pick(c.Numbers, rows, math.NaN())
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	n := len(sorted)
	bounds := table.Column{Kind: c.Kind, Numbers: slices.Compact([]float64{sorted[n/4], sorted[n/2], sorted[3*n/4]})}
	bands := []string{"up to " + bounds.Text(0)}
	for i := 1; i < len(bounds.Numbers); i++ {
		bands = append(bands, fmt.Sprintf("over %s, up to %s", bounds.Text(i-1), bounds.Text(i)))
	}
	bands = append(bands, "over "+bounds.Text(len(bounds.Numbers)-1))
	return records.Encode(name, len(rows), func(i int32) string {
		if math.IsNaN(values[i]) {
			return ""
		}
		band, _ := slices.BinarySearch(bounds.Numbers, values[i])
		return bands[band]
	})
}
