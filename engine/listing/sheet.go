package listing

import (
	"strconv"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// column is one column of a sheet of students.
type column struct {
	name    string
	numeric bool
	value   func(*Student) string
}

// ListSheet is list.csv: the listed students, with what a counsellor needs.
func (r *Ranking) ListSheet() table.Sheet {
	columns := append(r.ranked(),
		column{"reasons", false, func(s *Student) string { return strings.Join(s.Reasons, " | ") }},
		column{"risk", true, func(s *Student) string { return strconv.FormatFloat(s.Risk, 'f', 3, 64) }},
	)
	if r.HasPrevious {
		columns = append(columns, column{"listedBefore", false, func(s *Student) string { return strconv.FormatBool(s.ListedBefore) }})
	}
	if r.Cohort.Quota != nil {
		columns = append(columns, attribute(*r.Cohort.Quota))
	}
	for _, carried := range r.Cohort.Carry {
		columns = append(columns, attribute(carried))
	}
	return r.sheet(columns, func(s *Student) bool { return s.Listed })
}

// ScoreSheet is scores.csv: the whole roster.
func (r *Ranking) ScoreSheet() table.Sheet {
	return r.sheet(append(r.ranked(),
		column{"listed", false, func(s *Student) string { return strconv.FormatBool(s.Listed) }},
		column{"risk", true, func(s *Student) string { return exact(s.Risk) }},
	), func(*Student) bool { return true })
}

// ranked is how both sheets begin.
func (r *Ranking) ranked() []column {
	var columns []column
	if r.Cohort.Group != nil {
		columns = append(columns, column{"group", false, func(s *Student) string { return s.Group }})
	}
	for _, id := range r.Cohort.ID {
		columns = append(columns, attribute(id))
	}
	return append(columns,
		column{"rank", true, func(s *Student) string { return strconv.Itoa(s.Rank) }},
		column{"score", true, func(s *Student) string { return exact(s.Score) }},
	)
}

func attribute(a records.Attribute) column {
	return column{a.Name, false, func(s *Student) string { return a.At(s.Row) }}
}

// exact keeps every digit, so that a score compares with the threshold as it did here.
func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func (r *Ranking) sheet(columns []column, keep func(*Student) bool) table.Sheet {
	var sheet table.Sheet
	for _, c := range columns {
		sheet.Header, sheet.Numeric = append(sheet.Header, c.name), append(sheet.Numeric, c.numeric)
	}
	for i := range r.Students {
		if s := &r.Students[i]; keep(s) {
			row := make([]string, len(columns))
			for j, c := range columns {
				row[j] = c.value(s)
			}
			sheet.Rows = append(sheet.Rows, row)
		}
	}
	return sheet
}
