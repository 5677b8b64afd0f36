package calendar

import (
	"slices"
	"sort"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// named is a list of terms, oldest first.
type named []Term

func newNamed(terms []v1alpha1.Term, zone *time.Location) (Calendar, error) {
	const layout = "2006-01-02T15:04:05"
	const midnight = "0000-00-00T00:00:00"
	list := make(named, len(terms))
	for i, term := range terms {
		wall, err := time.Parse(layout, term.At+midnight[min(len(term.At), len(midnight)):])
		if err != nil {
			return nil, badinput.Errorf("schedule.terms: %s begins at %q, which is no date: write it like 2027-03-02T06:00", term.Name, term.At)
		}
		list[i] = Term{term.Name, instant(wall, zone)}
	}
	slices.SortStableFunc(list, func(a, b Term) int { return a.Start.Compare(b.Start) })
	for i := 1; i < len(list); i++ {
		if list[i].Start.Equal(list[i-1].Start) {
			return nil, badinput.Errorf("schedule.terms: %s and %s begin at the same time: change or remove one", list[i-1].Name, list[i].Name)
		}
	}
	return list, nil
}

func (n named) begun(now time.Time) int {
	return sort.Search(len(n), func(i int) bool { return n[i].Start.After(now) })
}

func (n named) Current(now time.Time) (Term, bool) {
	if begun := n.begun(now); begun > 0 {
		return n[begun-1], true
	}
	return Term{}, false
}

func (n named) Next(now time.Time) (Term, bool) {
	if begun := n.begun(now); begun < len(n) {
		return n[begun], true
	}
	return Term{}, false
}

func (n named) Start(name string) time.Time {
	if i := slices.IndexFunc(n, func(t Term) bool { return t.Name == name }); i >= 0 {
		return n[i].Start
	}
	return time.Time{}
}

func (named) Recurs() bool { return false }
