// Package propose drafts a cohort's spec from its files, for dropout init.
package propose

import (
	"context"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Cohort guesses the spec of a file and, if students is not empty, its student table. It returns
// notes on what the user must confirm.
func Cohort(ctx context.Context, source records.Source, path, students string, format spec.Format) (spec.Cohort, []string, error) {
	p := &proposal{spec: spec.Cohort{Path: path, Format: format}}
	for _, path := range slices.DeleteFunc([]string{path, students}, func(path string) bool { return path == "" }) {
		s, err := records.ReadSheet(ctx, source, path, table.Options{Format: format})
		if err != nil {
			return spec.Cohort{}, nil, err
		}
		p.sheets = append(p.sheets, s)
	}
	p.guessID()
	if p.guessTerm(); students != "" && p.spec.Term == "" {
		return spec.Cohort{}, nil, badinput.Errorf("%s has no id and term that tell its records apart, which a history needs: name those columns like student_id and term", path)
	}
	if err := p.guessOutcome(); err != nil {
		return spec.Cohort{}, nil, err
	}
	p.guessShape(students)
	p.guessRowKey()
	p.guessRoles()
	if err := p.try(ctx, source); err != nil {
		return spec.Cohort{}, nil, err
	}
	return p.spec, p.notes, nil
}

type proposal struct {
	sheets []*records.Sheet // the file, then any student table
	spec   spec.Cohort
	notes  []string
}

func (p *proposal) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

// free returns the columns that have values and no role yet.
func (p *proposal) free(sheets ...*records.Sheet) []*table.Column {
	uses := records.SpecUses(p.spec, "")
	var columns []*table.Column
	for _, s := range sheets {
		for _, c := range s.Columns {
			if records.HasValues(c) && uses.Barred(c.Name) == "" {
				columns = append(columns, c)
			}
		}
	}
	return columns
}

func (p *proposal) guessShape(students string) {
	s := &p.spec
	if students == "" && s.Outcome.DegreeTerm == "" && !p.statusIsFinal() {
		return
	}
	s.History = &spec.History{Students: students}
	if s.Outcome.Column == "" {
		p.note("A student counts as having left after %d regular terms with no record and no degree in %q. Transfers to other institutions count too.", label.DefaultHorizon, s.Outcome.DegreeTerm)
	}
}

// statusIsFinal reports whether a dropout's status is repeated on their earlier terms too, so that
// it is the student's and not the term's.
func (p *proposal) statusIsFinal() bool {
	s := p.sheets[0]
	k, err := s.Key(append(slices.Clone(p.spec.ID), p.spec.Term, p.spec.Outcome.Column))
	if p.spec.Term == "" || err != nil {
		return false
	}
	id, term, outcome := k[:len(k)-2], k[len(k)-2], k[len(k)-1]
	var repeated, changed int
	order := k.Order()
	for i, row := range order[1:] {
		before := order[i]
		dropouts := len(dataset.Filter([]int32{before, row}, func(row int32) bool { return slices.Contains(p.spec.Outcome.Dropout, outcome.At(row)) }))
		switch {
		case !id.Same(before, row) || term.Codes[before] == term.Codes[row]:
		case dropouts == 2:
			repeated++
		case dropouts == 1:
			changed++
		}
	}
	return repeated > 20*changed
}

// try loads the cohort as proposed, and lists the columns that it would learn from.
func (p *proposal) try(ctx context.Context, source records.Source) error {
	relaxed := p.spec
	relaxed.Checks = &spec.Checks{Relax: []spec.Check{spec.CheckLeak}}
	c, err := cohort.Load(ctx, source, relaxed, cohort.Options{})
	if badinput.Is(err) {
		p.note("The spec does not load yet: %v.", err)
		for _, column := range p.free(p.sheets...) {
			if column.Kind != table.Text {
				p.spec.Include = append(p.spec.Include, column.Name)
			}
		}
		return nil
	} else if err != nil {
		return err
	}
	for _, column := range c.Summary.Columns {
		if slices.ContainsFunc(c.Findings, func(f summary.Finding) bool { return slices.Contains(f.Columns, column.Name) }) {
			p.note("%q is left out because it gives the outcome away.", column.Name)
		} else if column.Role == records.RoleFeature {
			p.spec.Include = append(p.spec.Include, column.Name)
		} else if column.Role == records.RoleIdentifier || column.Role == records.RoleBlank || column.Role == records.RoleEmpty {
			p.note("%q is left out: %s.", column.Name, column.Role)
		}
	}
	p.note("Remove from cohort.include any column that is filled in or changed after a student leaves.")
	if c.Layout.Shape == records.History {
		p.describeHistory(c)
	}
	if len(c.Roster) == 0 {
		p.note("Nobody would be listed, because every row has an outcome: name the enrolled students' status in cohort.outcome.unresolved, or their file in cohort.roster.")
	}
	return nil
}

func (p *proposal) describeHistory(c *cohort.Cohort) {
	atStart := slices.ContainsFunc(c.Layout.Variables, func(v feature.Variable) bool { return v.Late })
	if minor := c.Layout.Calendar.Minor; len(minor) > 0 {
		p.spec.Calendar = &c.Layout.Calendar
		p.note("The seasons %s have few students, so they are taken for minor terms, in which absence means nothing.", badinput.Quoted(minor))
	}
	var known []string
	for _, v := range c.Layout.Variables {
		at := slices.IndexFunc(p.spec.Include, func(name string) bool { return table.Fold(name) == v.Name })
		if at >= 0 && !v.OfStudent && !v.Late && (atStart || registrationWords.in(p.spec.Include[at])) {
			known = append(known, p.spec.Include[at])
		}
	}
	switch {
	case atStart:
		p.spec.History.KnownAtStart = known
		p.note("The latest term has no results yet, so this looks like a snapshot of a term's start. Keep in cohort.history.knownAtStart only what is known at registration.")
	case len(known) > 0:
		p.note("If snapshots are taken when a term starts, list what is known by then in cohort.history.knownAtStart, probably %s.", badinput.Quoted(known))
	}
}
