package cohort

import (
	"regexp"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// buildFrame turns the variables into features, and frees each column as it goes.
func (s *snapshot) buildFrame(c *Cohort) error {
	if err := s.dropBlank(s.sheet, false, dataset.Gather(s.order, c.Roster), dataset.Gather(s.order, c.Labelled)); err != nil {
		return err
	}
	c.Frame = &dataset.Frame{Rows: s.Rows}
	for j, v := range s.layout.Variables {
		column := s.find(v.Name)
		feature, values := v.feature(column), floats(column, s.order)
		if v.Kind == table.Date && s.layout.Shape == ByTerm {
			feature.Label, feature.Date = v.relativeLabel(), false
			s.timeline.daysBefore(values, c.Term)
		}
		s.direct = append(s.direct, direct{j, column.Name})
		c.Frame.Features, c.Frame.Values = append(c.Frame.Features, feature), append(c.Frame.Values, values)
		column.Numbers, column.Codes = nil, nil
	}
	groupAcrossTerms(c.Frame.Features)
	return nil
}

func (v Variable) feature(c *table.Column) dataset.Feature {
	return dataset.Feature{
		Name: v.Name, Label: v.Label, Variable: v.Label,
		Date: v.Kind == table.Date, YesNo: v.YesNo, Categorical: v.Kind == table.Category, Levels: c.Levels,
	}
}

var termNumber = regexp.MustCompile(`(?i)\b((sem|semester|term|t) ?\d+|\d+(st|nd|rd|th) (sem|semester|term))\b`)

// groupAcrossTerms makes one variable of columns such as GPA_Sem1 and GPA_Sem2.
func groupAcrossTerms(features []dataset.Feature) {
	for i, f := range features {
		if stem := strings.Join(strings.Fields(termNumber.ReplaceAllString(f.Label, "")), " "); stem != f.Label && stem != "" {
			features[i].Variable, features[i].PerTerm = stem, true
		}
	}
}
