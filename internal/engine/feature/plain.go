package feature

import (
	"regexp"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

var termNumber = regexp.MustCompile(`(?i)\b((sem|semester|term|t) ?\d+|\d+(st|nd|rd|th) (sem|semester|term))\b`)

// plain returns the one feature of a variable that has one value for each of the labels' rows.
func (v Variable) plain(shape records.Shape, l *label.Labels, c *table.Column, rows []int32) (dataset.Feature, []float32) {
	f := dataset.Feature{
		Name: v.Name, Label: v.Label, Variable: v.Label,
		Date: v.Kind == table.Date, YesNo: v.YesNo, Categorical: v.categorical(), Levels: v.levels(c),
	}
	values := v.values(c, rows)
	if f.Date && shape != records.Flat {
		f.Label, f.Date, values = v.relativeLabel(), false, l.Timeline.DaysBefore(values, l.Term)
	}
	// Columns such as GPA_Sem1 and GPA_Sem2 are one variable.
	if stem := strings.Join(strings.Fields(termNumber.ReplaceAllString(f.Label, "")), " "); stem != f.Label && stem != "" && !v.OfStudent {
		f.Variable, f.PerTerm = stem, true
	}
	return f, values
}

// relativeLabel is the variable's name once its dates have become days before a term.
func (v Variable) relativeLabel() string {
	if v.Kind == table.Date {
		return v.Label + " (days before the term)"
	}
	return v.Label
}
