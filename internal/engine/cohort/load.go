package cohort

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
)

// Load reads a cohort and checks it. Columns that give the outcome away are an error; what holds a
// run is among the cohort's findings.
func Load(ctx context.Context, source Source, s spec.Cohort, o Options) (*Cohort, error) {
	l := newLoader(source, s, o)
	c, err := l.learn(ctx)
	if err != nil {
		return nil, err
	}
	if len(l.leaks) > 0 {
		c.report(spec.CheckLeak, leakMessage(l.leaks), true)
		if stop := c.Findings[len(c.Findings)-1]; stop.Holds {
			return nil, badinput.Errorf("%s", stop.Message)
		}
	}
	return c, nil
}

// loader builds one cohort.
type loader struct {
	source  Source
	spec    spec.Cohort
	options Options
	// layout is decided while loading, unless a model brought it along for scoring.
	layout  Layout
	scoring bool
	namings map[string]naming // by folded name

	// The rest is gathered on the way, for the checks.
	columns   []summary.Column
	blanks    []string
	direct    []direct
	census    []check.Term
	leaks     []leak
	anyDegree bool
}

// direct is a feature that holds a column's value as it stands.
type direct struct {
	feature int
	column  string
}

func newLoader(source Source, s spec.Cohort, o Options) *loader {
	return &loader{source: source, spec: s, options: o, layout: newLayout(s, o)}
}

// learn loads a cohort to learn from.
func (l *loader) learn(ctx context.Context) (*Cohort, error) {
	if err := l.spec.Validate(); err != nil {
		return nil, err
	}
	if l.options.AsOf != "" {
		if l.layout.Shape == Flat {
			return nil, badinput.Errorf("a flat cohort has no terms to be as of: set cohort.term")
		}
		l.spec.Roster = "" // it lists today's students, not that term's
	}
	c, err := l.load(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.refuseHopeless(c); err != nil {
		return nil, err
	}
	if err := c.refuseTinyGroups(); err != nil {
		return nil, err
	}
	return c, l.checkData(ctx, c)
}

func (l *loader) load(ctx context.Context) (*Cohort, error) {
	build := l.snapshot
	if l.layout.Shape == History {
		build = l.history
	}
	c, err := build(ctx)
	if err != nil {
		return nil, err
	}
	c.Shape, c.Layout, c.Terms, c.spec = l.layout.Shape, l.layout, c.timeline.names, l.spec
	c.Summary.Shape, c.Summary.Columns, c.Summary.RosterTerm = string(c.Shape), l.columns, c.Terms[len(c.Terms)-1]
	c.Summary.Labelled, c.Summary.Dropouts, c.Summary.Features = len(c.Labelled), c.Leavers(c.Labelled), len(c.Frame.Features)
	return c, nil
}

func (l *loader) refuseHopeless(c *Cohort) error {
	switch {
	case len(c.Labelled) == 0 && c.Shape == Flat:
		return badinput.Errorf("%s has no row to learn from: each is unresolved or on the roster. Check cohort.outcome", l.spec.Path)
	case len(c.Labelled) == 0:
		return badinput.Errorf("%s has no row to learn from: that takes known outcomes at least %d regular terms before the latest, %s. Export more terms, or check cohort.trainFrom",
			l.spec.Path, c.gap, c.Summary.RosterTerm)
	case len(c.Frame.Features) == 0:
		return badinput.Errorf("%s has no column to learn from: each is an id, text, excluded, or empty for the roster", l.spec.Path)
	}
	return nil
}

// readKeys reads only the ids and terms of a file.
func (l *loader) readKeys(ctx context.Context, path string) (*sheet, key, error) {
	names := l.keyColumns()
	s, err := readSheet(ctx, l.source, path, table.Options{
		Format: l.spec.Format, Aliases: l.spec.Aliases, Verbatim: names,
		Skip: func(name string) bool { return !listed(names, name) },
	})
	if err != nil {
		return nil, nil, err
	}
	id, err := idOf(s, l.spec.ID)
	return s, id, err
}

func (l *loader) keyColumns() []string {
	return slices.Concat(l.spec.ID, []string{l.spec.Term, l.layout.Calendar.SeasonColumn})
}

// read reads the rows of a file for which keep holds, or all. Columns keep the kinds that they have
// in the model, or in an earlier file.
func (l *loader) read(ctx context.Context, path string, keep func(row int) bool) (*sheet, error) {
	s := l.spec
	verbatim := slices.Concat(l.keyColumns(), s.Carry, []string{s.Outcome.DegreeTerm})
	verbatim = slices.DeleteFunc(verbatim, func(name string) bool { return listed([]string{s.Outcome.Column}, name) })
	o := table.Options{
		Format: s.Format, Aliases: s.Aliases, Keep: keep, Verbatim: verbatim,
		Categorical: slices.Concat(s.Categorical, s.RowKey, []string{s.Outcome.Column}),
		Skip:        func(name string) bool { return l.barred(name) != "" && !l.naming(name).read },
	}
	for _, v := range l.layout.Variables {
		if v.Kind == table.Category {
			o.Categorical = append(o.Categorical, v.Name)
		} else {
			o.Numeric = append(o.Numeric, v.Name)
		}
	}
	o.Categorical = slices.DeleteFunc(o.Categorical, func(name string) bool { return listed(verbatim, name) })
	return readSheet(ctx, l.source, path, o)
}

// readTyped reads a column of a sheet again, as whatever its cells make it, and not as text.
func (l *loader) readTyped(ctx context.Context, s *sheet, name string) (*table.Column, error) {
	again, err := readSheet(ctx, l.source, s.path, table.Options{
		Format: l.spec.Format, Aliases: l.spec.Aliases, Keep: s.keep,
		Skip: func(other string) bool { return !listed([]string{name}, other) },
	})
	if err != nil {
		return nil, err
	}
	return again.require(name)
}

func readSheet(ctx context.Context, source Source, path string, o table.Options) (*sheet, error) {
	files, err := source(ctx, path)
	if err != nil {
		return nil, err
	}
	t, err := table.Read(ctx, files, o)
	if err != nil {
		return nil, err
	}
	if t.Rows == 0 {
		return nil, badinput.Errorf("%s has a header but no rows: export it again", t.Name)
	}
	s := newSheet(t)
	s.path, s.keep = path, o.Keep
	return s, nil
}
