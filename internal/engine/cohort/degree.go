package cohort

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// degrees is the term of each row's degree.
type degrees struct {
	codes []int32 // by row: an index into terms, or -1
	terms []calendar.Term
}

// readDegrees finds each student's first degree among those awarded.
func (h *history) readDegrees(ctx context.Context) error {
	s, owners := h.holder(h.spec.Outcome.DegreeTerm)
	if s == nil {
		return nil
	}
	d, err := h.parseDegrees(ctx, s)
	if err != nil {
		return err
	}
	for row, code := range d.codes {
		if code < 0 || !h.awarded(d.terms[code]) {
			continue
		}
		h.anyDegree = true
		student, by := &h.students[owners[row]], h.regular.from(d.terms[code])
		if inTerm := by <= h.regular.last() && h.regular.terms[by] == d.terms[code]; by < student.degree || by == student.degree && !inTerm {
			student.degree, student.inTerm = by, inTerm
		}
	}
	return nil
}

// awarded reports whether a degree of that term is a fact yet. One in a regular term that has no
// records is only expected, and must not take its student off the roster.
func (h *history) awarded(term calendar.Term) bool {
	return term.Compare(h.all.terms[h.all.last()]) <= 0 || h.options.AsOf == "" && term.Compare(h.regular.following()) < 0
}

// parseDegrees reads the column as terms or else, in any spelling that the table reader knows, as dates.
func (h *history) parseDegrees(ctx context.Context, s *sheet) (degrees, error) {
	name, rows := h.spec.Outcome.DegreeTerm, dataset.AllRows(s.Rows)
	written := withoutMissingMarks(attribute(name, s.find(name), rows))
	terms, termsErr := parseTerms(s, written, h.all.calendar.Parse)
	if termsErr == nil {
		termsErr = h.requireKnownSeasons(s, written, terms)
	}
	if termsErr == nil {
		return degrees{written.Codes, terms}, nil
	}
	column, err := h.readTyped(ctx, s, name)
	switch {
	case err == nil && column.Kind == table.Date:
		dates := attribute(name, column, rows)
		terms, err = parseTerms(s, dates, h.all.calendar.ParseDate)
		return degrees{dates.Codes, terms}, err
	case err == nil || badinput.Is(err) && slices.ContainsFunc(written.Levels, h.all.reads):
		return degrees{}, termsErr
	}
	return degrees{}, err
}

// withoutMissingMarks empties the cells that say NULL or the like, which a column of text keeps.
func withoutMissingMarks(a Attribute) Attribute {
	codes := make([]int32, len(a.Levels))
	for code, text := range a.Levels {
		if level := table.Level(text); level == "" || level == "none" {
			codes[code] = -1
		} else {
			codes[code] = int32(code)
		}
	}
	a.Codes = pick(codes, a.Codes, -1)
	a.Levels = dropUnused(a.Codes, a.Levels)
	return a
}

// requireKnownSeasons refuses degrees that are dated in another way than the records, as by month.
func (h *history) requireKnownSeasons(s *sheet, written Attribute, terms []calendar.Term) error {
	seasons, _ := h.all.seasons()
	dated := filter(written.Codes, func(code int32) bool { return code >= 0 })
	strange := metric.Share(dated, func(code int32) bool { return !slices.Contains(seasons, terms[code].Season) })
	// A file to score may hold a single term.
	if !h.scoring && len(seasons) > 0 && strange > 0.75 {
		return badinput.Errorf("%s, column %q: most degrees fall in seasons that no record has; spell them like the terms of %s", s.Name, written.Name, h.records.Name)
	}
	return nil
}
