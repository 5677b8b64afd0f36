package records

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// Source opens one of the spec's paths: a file, or the parts under a prefix.
type Source func(ctx context.Context, path string) ([]table.File, error)

// Request says which files to read, and how.
type Request struct {
	Source Source
	Schema Schema
	Uses   Uses
	Format spec.Format
	// Path is the main table's file. Test and Roster may be empty.
	Path, Test, Roster string
	// Students is a history's student table, if it has one.
	Students string
	// AsOf hides everything recorded after this term ended.
	AsOf string
	// Until only hides the rows of later terms, which are registrations for terms to come.
	Until string
	// Withhold is the file cohort.withhold, if any.
	Withhold string
	// Tables are the further tables.
	Tables []spec.Table
	// On, if set, asks for the files as they stood on a day. An empty date is the last day of the export.
	On *spec.Date

	withheld *Withheld
}

// Read reads and joins a snapshot's files.
func (q Request) Read(ctx context.Context) (*Records, error) {
	q.Format.Missing = slices.Concat(q.Schema.Missing, q.Format.Missing)
	withheld, err := q.readWithheld(ctx)
	if err != nil {
		return nil, err
	}
	q.withheld = withheld
	further, err := q.readFurther(ctx)
	if err != nil {
		return nil, err
	}
	sheet, continuing, moment, err := q.readMain(ctx, further)
	if badinput.Is(err) && q.Students != "" { // name the other file's faults too
		_, more := q.withID(q.Schema.StudentsID).read(ctx, q.Students, nil)
		err = errors.Join(err, more)
	}
	if err != nil {
		return nil, err
	}
	main := &Table{Sheet: sheet, Field: Main}
	main.count(FromPath, sheet.Rows)
	r := &Records{Schema: q.Schema, Tables: []*Table{main}, AsOf: q.AsOf, Continuing: continuing, Withheld: withheld, Further: further, Moment: moment}
	r.Keys, err = q.identify(main)
	if err != nil {
		return nil, err
	}
	if q.Students != "" {
		students, err := q.withID(q.Schema.StudentsID).readStudents(ctx, r)
		if err != nil {
			return nil, err
		}
		r.Tables = append(r.Tables, students)
	}
	if err := cmp.Or(q.Uses.require(r), r.settleDates()); err != nil {
		return nil, err
	}
	if r.AsOf != "" {
		q.Roster = "" // it lists today's students, not that term's
	}
	r.Columns = q.Uses.describe(r)
	for from, path := range []string{FromTest: q.Test, FromRoster: q.Roster} {
		switch {
		case path == "":
		case q.Schema.Shape == History:
			r.Roster, err = q.match(ctx, r, path)
		default:
			err = q.stack(ctx, r, Origin(from), path)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := q.arrange(r); err != nil {
		return nil, err
	}
	for _, f := range r.Further {
		if err := f.join(r); err != nil {
			return nil, err
		}
	}
	r.Degrees, err = q.readDegrees(ctx, r)
	return r, err
}

// readAsOf reads the main file as if it ended with the as-of term, so that later rows do not even
// decide a column's kind. It also returns the keys of the students who had later rows.
func (q Request) readAsOf(ctx context.Context) (*Sheet, map[string]bool, error) {
	last := cmp.Or(q.AsOf, q.Until)
	if last == "" {
		s, err := q.read(ctx, q.Path, nil)
		return s, nil, err
	}
	keys, id, err := q.readKeys(ctx, q.Path)
	if err != nil {
		return nil, nil, err
	}
	t, terms, err := q.Schema.readTerms(keys)
	if err != nil {
		return nil, nil, err
	}
	asOf := t.Index(last)
	if asOf < 0 {
		return nil, nil, badinput.Errorf("%s has no term %q, which --as-of names: its terms run from %s to %s", keys.Name, last, t.Names[0], t.Names[t.Last()])
	}
	continuing := map[string]bool{}
	for row, term := range terms {
		if term > asOf && q.AsOf != "" {
			continuing[id.Text(int32(row))] = true
		}
	}
	s, err := q.read(ctx, q.Path, func(row int) bool { return terms[row] <= asOf })
	return s, continuing, err
}

// readKeys reads only the ids and terms of a file.
func (q Request) readKeys(ctx context.Context, path string) (*Sheet, Key, error) {
	names := q.Schema.KeyColumns()
	s, err := q.readOnly(ctx, path, names, table.Options{Verbatim: names})
	if err != nil {
		return nil, nil, err
	}
	id, err := s.id(q.Schema.ID)
	return s, id, err
}

func (q Request) readOnly(ctx context.Context, path string, names []string, o table.Options) (*Sheet, error) {
	o.Format, o.Aliases = q.Format, q.Schema.Aliases
	o.Skip = func(name string) bool { return !table.Among(names, name) }
	return q.readSheet(ctx, path, o)
}

// read reads the rows of a file for which keep holds, or all.
func (q Request) read(ctx context.Context, path string, keep func(row int) bool) (*Sheet, error) {
	s := q.Schema
	verbatim := slices.Concat(s.KeyColumns(), s.Carry, []string{s.Outcome.DegreeTerm})
	verbatim = slices.DeleteFunc(verbatim, func(name string) bool { return table.Fold(name) == table.Fold(s.Outcome.Column) })
	categorical := slices.Concat(q.Uses.categorical, s.RowKey, []string{s.Outcome.Column})
	return q.readSheet(ctx, path, table.Options{
		Format: q.Format, Aliases: s.Aliases, Keep: keep, Skip: q.Uses.skips, Verbatim: verbatim, Numeric: q.Uses.numeric,
		Categorical: slices.DeleteFunc(categorical, func(name string) bool { return table.Among(verbatim, name) }),
	})
}

// readTerms returns a sheet's terms, and each row's index among them.
func (s Schema) readTerms(sheet *Sheet) (*timeline.Timeline, []int32, error) {
	if s.Shape == Flat {
		return timeline.Timeless(sheet.Name), make([]int32, sheet.Rows), nil
	}
	k, err := sheet.id(slices.DeleteFunc([]string{s.Term, s.Calendar.SeasonColumn}, func(name string) bool { return name == "" }))
	if err != nil {
		return nil, nil, err
	}
	written := k[0]
	if len(k) > 1 {
		written = Encode(s.Term, sheet.Rows, func(row int32) string { return k[0].At(row) + " " + k[1].At(row) })
	}
	if count := len(written.Levels); count > timeline.MostTerms {
		return nil, nil, badinput.Errorf("%s, column %q: %d terms are more than the limit of %d; check cohort.term", sheet.Name, s.Term, count, timeline.MostTerms)
	}
	cal, err := calendar.New(s.Calendar, slices.Concat(written.Levels, s.Terms))
	if err != nil {
		if len(s.Terms) > 0 {
			err = fmt.Errorf("the terms are not spelled like the model's: spell them like %q", s.Terms[0])
		}
		return nil, nil, badinput.Errorf("%s, column %q: %w", sheet.Name, s.Term, err)
	}
	terms, err := sheet.parseTerms(written, cal.Parse)
	if err != nil {
		return nil, nil, err
	}
	t := timeline.New(cal, terms, written.Levels, s.Terms)
	t.File, t.Column = sheet.Name, s.Term
	indexes := make([]int32, len(terms))
	for code, term := range terms {
		indexes[code] = t.From(term)
	}
	t, err = t.WithStarts(s.Calendar.Starts)
	return t, dataset.Gather(indexes, written.Codes), err
}

// parseTerms reads each level of a column.
func (s *Sheet) parseTerms(a Attribute, parse func(string) (calendar.Term, error)) ([]calendar.Term, error) {
	terms := make([]calendar.Term, len(a.Levels))
	for code, name := range a.Levels {
		term, err := parse(name)
		if err != nil {
			return nil, badinput.Errorf("%s, column %q: %w", s.Where(slices.Index(a.Codes, int32(code))), a.Name, err)
		}
		terms[code] = term
	}
	return terms, nil
}
