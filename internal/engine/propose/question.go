package propose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose/guess"
)

// Question is something that only the user can say.
type Question struct {
	// Field is where the answer goes, under cohort.
	Field string
	Text  string
	// Options has the best guess first.
	Options []Option
	// Several is true when any number of options may be chosen.
	Several bool
}

// Option is a possible answer.
type Option struct {
	Name string
	// Detail may show students' values, so it is for the screen and never for the manifest.
	Detail string
	// Suggested marks the best guess among several.
	Suggested bool
}

// Asker puts a question to the user, and returns the indexes of the chosen options.
type Asker func(Question) (chosen []int, answered bool)

func (p *proposal) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *proposal) leaveOpen(field, format string, args ...any) {
	p.spec.Gaps = append(p.spec.Gaps, spec.Gap{Field: field, Question: fmt.Sprintf(format, args...)})
}

func (p *proposal) isOpen(field string) bool {
	return slices.ContainsFunc(p.spec.Gaps, func(gap spec.Gap) bool { return gap.Field == field })
}

// role is a field that names one column.
type role struct {
	field, question string
	// none is the answer that no column has the role, if that is one.
	none string
	// how says how to answer without a terminal.
	how string
}

// fill returns the column that has a role, or nil: the guess if it is sure, or else the user's choice
// among it and the other columns. Without an answer it leaves a gap.
func (p *proposal) fill(r role, g guess.Guess, others []*guess.Column) *guess.Column {
	if g.Sure {
		return first(g.Columns)
	}
	columns := slices.Concat(g.Columns, without(others, g.Columns))
	options := optionsOf(columns)
	if r.none != "" {
		columns, options = slices.Insert(columns, len(g.Columns), nil), slices.Insert(options, len(g.Columns), Option{Name: r.none})
	}
	if chosen, ok := p.ask(Question{Field: r.field, Text: r.question, Options: options}); ok {
		return columns[chosen[0]]
	}
	p.leaveOpen(r.field, "%s%s %s", r.question, candidates(g.Columns), r.how)
	return nil
}

// pick asks for any number of columns.
func (p *proposal) pick(field, question string, columns, suggested []*guess.Column) ([]*guess.Column, bool) {
	options := optionsOf(columns)
	for i, c := range columns {
		options[i].Suggested = slices.Contains(suggested, c)
	}
	chosen, ok := p.ask(Question{Field: field, Text: question, Options: options, Several: true})
	picked := make([]*guess.Column, len(chosen))
	for i, at := range chosen {
		picked[i] = columns[at]
	}
	return picked, ok
}

func candidates(columns []*guess.Column) string {
	if len(columns) == 0 {
		return ""
	}
	return " It may be " + quoted(names(columns[:min(len(columns), 6)])) + "."
}

func optionsOf(columns []*guess.Column) []Option {
	options := make([]Option, len(columns))
	for i, c := range columns {
		options[i] = Option{Name: c.Name, Detail: describe(c)}
	}
	return options
}

// describe gives a column's commonest values, and how many rows have each.
func describe(c *guess.Column) string {
	const shown = 4
	codes, empty := make([]int, len(c.Levels)), len(c.Codes)
	for code := range codes {
		codes[code], empty = code, empty-c.Counts[code]
	}
	slices.SortStableFunc(codes, func(a, b int) int { return cmp.Compare(c.Counts[b], c.Counts[a]) })
	var parts []string
	for _, code := range codes[:min(len(codes), shown)] {
		parts = append(parts, fmt.Sprintf("%.24s (%d)", c.Levels[code], c.Counts[code]))
	}
	if len(codes) > shown {
		parts = append(parts, fmt.Sprintf("%d more", len(codes)-shown))
	}
	if empty > 0 {
		parts = append(parts, fmt.Sprintf("empty (%d)", empty))
	}
	return strings.Join(parts, ", ")
}

// quoted names all of some columns or statuses, since the user has to decide on each.
func quoted(texts []string) string {
	each := make([]string, len(texts))
	for i, text := range texts {
		each[i] = strconv.Quote(text)
	}
	return strings.Join(each, ", ")
}
