package listing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// MostReasons is how many reasons a student is given at most.
const MostReasons = 3

// NoReason stands in the workbook for a student whom no single value marks out.
const NoReason = "No single thing stands out; several small ones add up."

// Priorities are the bands of a list, in order. Each holds a third of the listed students' summed
// risks, so the first is the shortest.
var Priorities = [...]string{"1 first", "2 next", "3 later"}

// Workbook returns a function that lays out some of the listed students for their adviser: who they
// are first, and then how soon to call them and why.
func (r *Ranking) Workbook() func([]*Student) table.Sheet {
	var columns []column
	for _, a := range slices.Concat(r.Cohort.Carry, r.Cohort.ID, r.dividers()) {
		if !slices.ContainsFunc(columns, func(c column) bool { return table.Fold(c.name) == table.Fold(r.labelled(a).name) }) {
			columns = append(columns, r.labelled(a))
		}
	}
	priority := r.priorities()
	columns = append(columns,
		column{"Priority", false, func(s *Student) string { return priority[s] }},
		column{"Risk of leaving", false, func(s *Student) string { return Roughly(s.Risk) }},
	)
	for i := range MostReasons {
		columns = append(columns, column{fmt.Sprint("Reason ", i+1), false, func(s *Student) string {
			switch {
			case i < len(s.Reasons):
				return s.Reasons[i]
			case i == 0:
				return NoReason
			}
			return ""
		}})
	}
	if r.HasPrevious {
		columns = append(columns, column{"On the last list", false, func(s *Student) string { return map[bool]string{true: "yes", false: "no"}[s.ListedBefore] }})
	}
	columns = append(columns, column{"Rank", true, func(s *Student) string { return strconv.Itoa(s.Rank) }})
	return func(students []*Student) table.Sheet { return sheetOf(columns, students) }
}

// dividers returns the columns of groups and quotas, if there are any.
func (r *Ranking) dividers() (columns []records.Attribute) {
	for _, a := range []*records.Attribute{r.Cohort.Group, r.Cohort.Quota} {
		if a != nil {
			columns = append(columns, *a)
		}
	}
	return columns
}

// labelled is a column in the words of cohort.labels. An id keeps its own, by which erasure finds it.
func (r *Ranking) labelled(a records.Attribute) column {
	if table.Among(r.Cohort.Layout.ID, a.Name) {
		return attribute(a)
	}
	label := r.Cohort.Layout.Labels.Of(a.Name)
	a = a.Respelled(label.Say)
	a.Name = cmp.Or(label.Name, a.Name)
	return attribute(a)
}

func (r *Ranking) priorities() map[*Student]string {
	listed, all, before := r.Listed(), 0.0, 0.0
	slices.SortFunc(listed, byRisk)
	for _, s := range listed {
		all += s.Risk
	}
	priority, band := make(map[*Student]string, len(listed)), 0
	for _, s := range listed {
		if band+1 < len(Priorities) && before >= all*float64(band+1)/float64(len(Priorities)) {
			band++
		}
		priority[s], before = Priorities[band], before+s.Risk
	}
	return priority
}

// Roughly spells a risk no more exactly than it is known, and never as a certainty.
func Roughly(risk float64) string {
	switch percent := 100 * risk; {
	case percent > 90:
		return "over 90%"
	case percent < 1:
		return "under 1%"
	case percent < 10:
		return fmt.Sprintf("about %.0f%%", percent)
	default:
		return fmt.Sprintf("about %.0f%%", 5*math.Round(percent/5))
	}
}
