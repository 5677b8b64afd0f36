package records

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// Degrees is the column cohort.outcome.degreeTerm.
type Degrees struct {
	// Student and Codes are by row. A code indexes Terms, or is -1.
	Student, Codes []int32
	Terms          []calendar.Term
	// offSeason is set when most are dated in another way than the records, as by month. That is no
	// fault in a file to score, which may hold a single term.
	offSeason error
}

// readDegrees reads the column as terms or else, in any spelling that the table reader knows, as dates.
func (q Request) readDegrees(ctx context.Context, r *Records) (Degrees, error) {
	name := q.Schema.Outcome.DegreeTerm
	t, column := r.Find(name)
	if t == nil {
		return Degrees{}, nil
	}
	rows, cal := dataset.AllRows(t.Rows), r.Terms.Calendar
	written := NewAttribute(name, column, rows).Respelled(withoutMissingMark)
	terms, termsErr := t.parseTerms(written, cal.Parse)
	asTerms := Degrees{Student: t.Student, Codes: written.Codes, Terms: terms}
	if termsErr == nil && asTerms.inSeason(r.Terms) {
		return asTerms, nil
	}
	typed, err := q.readOnly(ctx, t.path, []string{name}, table.Options{Keep: t.keep})
	isTerm := func(level string) bool { _, err := cal.Parse(level); return err == nil }
	switch {
	case err == nil && typed.Find(name).Kind == table.Date:
		dates := NewAttribute(name, typed.Find(name), rows)
		terms, err = t.parseTerms(dates, cal.ParseDate)
		return Degrees{Student: t.Student, Codes: dates.Codes, Terms: terms}, err
	case err == nil || badinput.Is(err) && slices.ContainsFunc(written.Levels, isTerm):
		asTerms.offSeason = badinput.Errorf("%s, column %q: most degrees fall in seasons that no record has; spell them like the terms of %s", t.Name, name, r.Main().Name)
		return asTerms, termsErr
	}
	return Degrees{}, err
}

// withoutMissingMark empties a cell that says NULL or the like, which a column of text keeps.
func withoutMissingMark(text string) string {
	if level := table.Level(text); level == "" || level == "none" {
		return ""
	}
	return text
}

func (d Degrees) inSeason(t *timeline.Timeline) bool {
	seasons, _ := t.Seasons()
	dated := dataset.Filter(d.Codes, func(code int32) bool { return code >= 0 })
	return len(seasons) == 0 || metric.Share(dated, func(code int32) bool { return !slices.Contains(seasons, d.Terms[code].Season) }) <= 0.75
}
