// Package timeline puts a cohort's terms in order, tells the regular ones from the minor ones, and
// says when each begins.
package timeline

import (
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
)

// MostTerms is the limit on a cohort's terms.
const MostTerms = 1000

// Timeline is terms in their order.
type Timeline struct {
	Calendar *calendar.Calendar // nil in a flat cohort
	Terms    []calendar.Term
	Names    []string // in the data's own spelling
	// FirstDays are in days since 1970, or NaN. They are nil without cohort.calendar.starts.
	FirstDays []float32
	// File and Column say where the terms were read.
	File, Column string
}

// Enrolment is one student in one term of a timeline.
type Enrolment struct{ Student, Term int32 }

// Timeless is the timeline of a flat cohort.
func Timeless(file string) *Timeline {
	return &Timeline{Terms: []calendar.Term{{}}, Names: []string{""}, File: file}
}

// New orders the terms that a calendar has read from names. It adds the known terms before the
// latest of them, since one student's records do not show which terms they skipped.
func New(cal *calendar.Calendar, terms []calendar.Term, names, known []string) *Timeline {
	spelling := map[calendar.Term]string{}
	for i, term := range slices.Backward(terms) {
		spelling[term] = names[i]
	}
	latest := slices.MaxFunc(terms, calendar.Term.Compare)
	for _, name := range known {
		if term, err := cal.Parse(name); err == nil && term.Compare(latest) < 0 {
			spelling[term] = name
		}
	}
	t := &Timeline{Calendar: cal, Terms: slices.SortedFunc(maps.Keys(spelling), calendar.Term.Compare)}
	for _, term := range t.Terms {
		t.Names = append(t.Names, spelling[term])
	}
	return t
}

// From returns the index of the first term that is not before the given one.
func (t *Timeline) From(term calendar.Term) int32 {
	at, _ := slices.BinarySearchFunc(t.Terms, term, calendar.Term.Compare)
	return int32(at)
}

// Index finds a term by any of its spellings, and is -1 for one that the timeline lacks.
func (t *Timeline) Index(name string) int32 {
	if t.Calendar == nil {
		return 0
	}
	term, err := t.Calendar.Parse(name)
	if err != nil {
		return -1
	}
	return int32(slices.Index(t.Terms, term))
}

// Last is the index of the latest term.
func (t *Timeline) Last() int32 { return int32(len(t.Terms) - 1) }

// Following returns the year and rank of the term that will come after the last.
func (t *Timeline) Following() calendar.Term {
	last := t.Terms[t.Last()]
	_, ranks := t.Seasons()
	switch next := slices.Index(ranks, last.Rank) + 1; {
	case len(ranks) == 0:
		return calendar.Term{Rank: last.Rank + 1}
	case next == len(ranks):
		return calendar.Term{Year: last.Year + 1, Rank: ranks[0]}
	default:
		return calendar.Term{Year: last.Year, Rank: ranks[next]}
	}
}

// InSeason reports whether a term is of the latest term's season.
func (t *Timeline) InSeason(term int32) bool { return t.Terms[term].Season == t.Terms[t.Last()].Season }

// Seasons returns the terms' seasons in their order within a year.
func (t *Timeline) Seasons() (names []string, ranks []int) {
	byRank := map[int]string{}
	for _, term := range t.Terms {
		if term.Year > 0 {
			byRank[term.Rank] = term.Season
		}
	}
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		names, ranks = append(names, byRank[rank]), append(ranks, rank)
	}
	return names, ranks
}

// Learnable reports for each term whether cohort.trainFrom and excludeTerms let it be learned from.
func (t *Timeline) Learnable(from string, excluded []string) ([]bool, error) {
	allowed := slices.Repeat([]bool{true}, len(t.Terms))
	if from != "" {
		term, err := t.Calendar.Parse(from)
		if err != nil {
			return nil, badinput.Errorf("cohort.trainFrom %q: %w", from, err)
		}
		clear(allowed[:t.From(term)])
	}
	for _, name := range excluded {
		if _, err := t.Calendar.Parse(name); err != nil {
			return nil, badinput.Errorf("cohort.excludeTerms %q: %w", name, err)
		}
		if at := t.Index(name); at >= 0 {
			allowed[at] = false
		}
	}
	return allowed, nil
}
