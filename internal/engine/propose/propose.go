// Package propose writes a cohort's spec for a registrar's files. It takes the structure from the
// values, asks the user what things mean, and leaves a gap for each question without an answer.
package propose

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose/guess"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Cohort completes a spec that names at least its files, and keeps all that the spec says. The result
// either has gaps or loads. Notes say what was decided without asking. A file that cannot be read
// is bad input, and also a gap in the result.
func Cohort(ctx context.Context, source records.Source, given spec.Cohort, ask Asker) (proposed spec.Cohort, notes []string, err error) {
	p := &proposal{source: source, spec: *given.DeepCopy(), asker: ask, bad: map[string]table.BadColumn{}}
	if err := p.readFiles(ctx); err != nil {
		if badinput.Is(err) {
			p.leaveOpen("path", "%v. Then run dropout init again.", err)
		}
		return p.spec, p.notes, err
	}
	p.recognisePDP()
	p.findID()
	p.findTerm()
	p.findOutcome()
	p.findShape()
	p.findRowKey()
	if err := p.describeTables(ctx); err != nil {
		return p.spec, p.notes, err
	}
	p.chooseColumns()
	err = p.try(ctx, given.Include == nil)
	return p.spec, p.notes, err
}

type proposal struct {
	source records.Source
	asker  Asker
	spec   spec.Cohort
	notes  []string

	// files are the records, then any that are joined to them.
	files []*file
	bad   map[string]table.BadColumn // by name
	// usable, if set, names the only columns that a known layout allows to be learned from.
	usable []string
}

func (p *proposal) ask(q Question) ([]int, bool) {
	if len(q.Options) == 0 {
		return nil, false
	}
	return p.asker(q)
}

func (p *proposal) readFiles(ctx context.Context) error {
	paths := []string{p.spec.Path}
	if h := p.spec.History; h != nil && h.Students != "" {
		paths = append(paths, h.Students)
	}
	for _, path := range paths {
		f, err := p.read(ctx, path)
		if err != nil {
			return err
		}
		p.files = append(p.files, f)
	}
	return nil
}

func (p *proposal) records() *file { return p.files[0] }

// column returns the named column of the first file that has it, or nil.
func (p *proposal) column(name string) *guess.Column {
	for _, f := range p.files {
		if found := named(f.columns, name); found != nil {
			return found[0]
		}
	}
	return nil
}

func (p *proposal) holder(c *guess.Column) *file {
	return p.files[slices.IndexFunc(p.files, func(f *file) bool { return slices.Contains(f.columns, c) })]
}

// free returns the files' columns that are no id, term, outcome or carried. Of two with one name, a
// run reads only the first.
func (p *proposal) free(files ...*file) (columns []*guess.Column) {
	s := p.spec
	taken := slices.Concat(s.Carry, []string{s.Term, p.calendar().SeasonColumn, s.Outcome.Column, s.Outcome.DegreeTerm, s.Outcome.Date})
	for _, f := range files {
		columns = append(columns, where(without(f.columns, f.id), func(c *guess.Column) bool { return !table.Among(taken, c.Name) })...)
		taken = append(taken, names(f.columns)...)
	}
	return columns
}

func (p *proposal) calendar() spec.Calendar {
	if p.spec.Calendar == nil {
		return spec.Calendar{}
	}
	return *p.spec.Calendar
}
