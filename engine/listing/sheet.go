package listing

import (
	"slices"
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
func (r *Ranking) ListSheet() table.Sheet { return r.ListSheetOf(r.Listed()) }

// Listed returns the listed students, by group and then by rank.
func (r *Ranking) Listed() []*Student {
	return slices.DeleteFunc(r.everyone(), func(s *Student) bool { return !s.Listed })
}

// ListSheetOf is the rows of list.csv for some of the listed students.
func (r *Ranking) ListSheetOf(students []*Student) table.Sheet {
	columns := append(r.ranked(),
		column{"reasons", false, func(s *Student) string { return strings.Join(s.Reasons, " | ") }},
		column{"risk", true, func(s *Student) string { return strconv.FormatFloat(s.Risk, 'f', 3, 64) }},
	)
	if r.HasPrevious {
		columns = append(columns, column{"listedBefore", false, func(s *Student) string { return strconv.FormatBool(s.ListedBefore) }})
	}
	copied := r.Cohort.Carry
	if quota := r.Cohort.Quota; quota != nil {
		at := slices.IndexFunc(copied, func(a records.Attribute) bool { return table.Fold(a.Name) == table.Fold(quota.Name) })
		if at >= 0 { // the carried one is spelled as exported
			quota, copied = &copied[at], slices.Delete(slices.Clone(copied), at, at+1)
		}
		columns = append(columns, attribute(*quota))
	}
	for _, carried := range copied {
		columns = append(columns, attribute(carried))
	}
	return sheetOf(columns, students)
}

// ScoreSheet is scores.csv: the whole roster.
func (r *Ranking) ScoreSheet() table.Sheet {
	columns := append(r.ranked(),
		column{"listed", false, func(s *Student) string { return strconv.FormatBool(s.Listed) }},
		column{"risk", true, func(s *Student) string { return exact(s.Risk) }},
	)
	if r.hasPlaces {
		columns = append(columns, column{"place", false, func(s *Student) string { return string(s.Place) }})
	}
	return sheetOf(columns, r.everyone())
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

func sheetOf(columns []column, students []*Student) table.Sheet {
	var sheet table.Sheet
	for _, c := range columns {
		sheet.Header, sheet.Numeric = append(sheet.Header, c.name), append(sheet.Numeric, c.numeric)
	}
	for _, s := range students {
		sheet.Rows = append(sheet.Rows, rowOf(columns, s))
	}
	return sheet
}

func rowOf(columns []column, s *Student) []string {
	row := make([]string, len(columns))
	for j, c := range columns {
		row[j] = c.value(s)
	}
	return row
}
