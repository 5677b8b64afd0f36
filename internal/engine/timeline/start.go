package timeline

import (
	"maps"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// WithStarts returns the timeline with the first days of cohort.calendar.starts. A term that is not
// among them takes the date of its season in the nearest year.
func (t Timeline) WithStarts(starts map[string]spec.Date) (*Timeline, error) {
	if len(starts) == 0 {
		return &t, nil
	}
	given := map[calendar.Term]spec.Date{}
	for _, name := range slices.Sorted(maps.Keys(starts)) {
		term, err := t.Calendar.Parse(name)
		if err != nil {
			return nil, badinput.Errorf("cohort.calendar.starts names %q: spell it like %q, as %s does", name, t.Names[t.Last()], t.File)
		}
		given[term] = starts[name]
	}
	t.FirstDays = make([]float32, len(t.Terms))
	before := -1
	for i, term := range t.Terms {
		t.FirstDays[i] = firstDay(term, given)
		if dataset.Missing(t.FirstDays[i]) {
			continue
		}
		if before >= 0 && t.FirstDays[i] <= t.FirstDays[before] {
			return nil, badinput.Errorf("by cohort.calendar.starts %s begins on %s, which is not after %s: correct the dates, or the terms' order in cohort.calendar.seasons",
				t.Names[i], spec.DateOf(int32(t.FirstDays[i])), t.Names[before])
		}
		before = i
	}
	return &t, nil
}

func firstDay(term calendar.Term, given map[calendar.Term]spec.Date) float32 {
	const mostYears = 100
	for away := 0; away == 0 || term.Year > 0 && away <= mostYears; away++ {
		for _, years := range []int{away, -away} {
			other := term
			other.Year -= years
			if start, err := time.Parse(time.DateOnly, string(given[other])); err == nil {
				days, _ := spec.Date(start.AddDate(years, 0, 0).Format(time.DateOnly)).Days()
				return float32(days)
			}
		}
	}
	return dataset.NaN
}

// Running returns the latest term that has begun on a day, or -1.
func (t *Timeline) Running(day float32) int32 {
	term := int32(len(t.FirstDays) - 1)
	for term >= 0 && !(t.FirstDays[term] <= day) {
		term--
	}
	return term
}

// start is when one of the terms begins: on its first day, if those are given, or else at a nominal year.
func (t *Timeline) start(term int, year float64) (float32, error) {
	switch {
	case t.FirstDays == nil:
		return float32(int((year - 1970) * 365.25)), nil
	case dataset.Missing(t.FirstDays[term]):
		return 0, t.Startless(int32(term))
	}
	return t.FirstDays[term], nil
}

// Startless is the error for a term whose first day is needed and not known.
func (t *Timeline) Startless(term int32) error {
	return badinput.Errorf("cohort.calendar.starts gives no first day for %s, nor for its season in another year: add it", t.Names[term])
}

// Cut is the last day of which a term's list knows: the same day of every term.
func (r *Regular) Cut(term int32) float32 { return r.Starts[term] + float32(r.Day) }
