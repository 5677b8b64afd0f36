package propose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose/guess"
)

// The analysis-ready files of the National Student Clearinghouse's Postsecondary Data Partnership.
// Their cohort file is rewritten every year, so only what it says of a student's entry is usable.
var (
	pdpTerm      = []string{"Academic Year", "Academic Term"}
	pdpRowKey    = []string{"Course Prefix", "Course Number", "Section ID"}
	pdpDegrees   = []string{"Years to Bachelors at cohort inst.", "Years to Associates or Certificate at cohort inst."}
	pdpProtected = []string{"Student Age", "Race", "Ethnicity", "Gender", "First Gen", "Pell Status First Year"}
	pdpUsable    = []string{
		"Course Prefix", "Course Type", "Math or English Gateway", "Co-requisite Course", "Grade", "Number of Credits Attempted",
		"Number of Credits Earned", "Delivery Method", "Core Course", "Term Program of Study",
		"Enrollment Type", "Enrollment Intensity First Term", "Math Placement", "English Placement", "Reading Placement",
		"Dual and Summer Enrollment", "Program of Study Term 1", "Gateway Math Status", "Gateway English Status",
	}
	// A grade is a number or a letter, such as W for withdrawn.
	pdpCodes = []string{"Grade", "Term Program of Study", "Program of Study Term 1"}
)

// recognisePDP fills in what the user has not said of a PDP course file and cohort file.
func (p *proposal) recognisePDP() {
	s, term, degrees := &p.spec, p.spelled(pdpTerm), p.spelled(pdpDegrees)
	if len(p.files) < 2 || len(term) < len(pdpTerm) || len(degrees) == 0 {
		return
	}
	p.note("These are PDP course and cohort files. Of the cohort file, only what is known at entry is learned from.")
	if s.Term == "" {
		settings := p.calendar()
		s.Term, settings.SeasonColumn, s.Calendar = term[0], term[1], &settings
	}
	if s.RowKey == nil {
		s.RowKey = p.spelled(pdpRowKey)
	}
	if s.Protected == nil {
		s.Protected = p.spelled(pdpProtected)
	}
	p.usable, s.Categorical = p.spelled(pdpUsable), append(s.Categorical, p.spelled(pdpCodes)...)
	if s.Outcome.Column == "" && s.Outcome.DegreeTerm == "" && !s.Outcome.NoGraduates {
		p.chooseCredential(degrees)
	}
	if c := p.column(s.Outcome.Column); c != nil && table.Among(degrees, c.Name) && s.Outcome.Stayed == nil {
		// The years until the credential, or 0 without one.
		s.Outcome = spec.Outcome{Column: c.Name, Stayed: []string{"1", "2", "3", "4", "5", "6", "7", "8"}, Unresolved: []string{"0"}}
	}
}

func (p *proposal) chooseCredential(degrees []string) {
	graduates := func(c *guess.Column) int {
		return len(slices.DeleteFunc(slices.Clone(c.Typed.Numbers), func(years float64) bool { return !(years > 0) }))
	}
	awarded := where(named(p.files[1].columns, degrees...), func(c *guess.Column) bool { return graduates(c) > 0 })
	slices.SortStableFunc(awarded, func(a, b *guess.Column) int { return cmp.Compare(graduates(b), graduates(a)) })
	r := role{
		field: "outcome.column", how: "Name its column with --label, and export only the students who seek it.",
		question: fmt.Sprintf("%s has two kinds of credential. Which one is this list about? Those who leave with only the other count as dropouts.", p.files[1].Name),
	}
	if c := p.fill(r, guess.Guess{Columns: awarded, Sure: len(awarded) < 2}, nil); c != nil {
		p.spec.Outcome.Column = c.Name
	}
	p.spec.Outcome.NoGraduates = len(awarded) == 0
}

// spelled returns the files' own names for those of the columns that they have, be it in snake case.
func (p *proposal) spelled(wanted []string) (found []string) {
	bare := func(name string) string {
		return strings.Join(strings.FieldsFunc(table.Fold(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	}
	var columns []*guess.Column
	for _, f := range p.files {
		columns = append(columns, f.columns...)
	}
	for _, name := range wanted {
		if c := first(where(columns, func(c *guess.Column) bool { return bare(c.Name) == bare(name) })); c != nil {
			found = append(found, c.Name)
		}
	}
	return found
}
