package timeline

import (
	"cmp"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// RequireSeasonOrder refuses a timeline whose years begin in another season than the students'
// records show, as when Spring 2024 follows Fall 2024. No spelling tells that, but in the wrong
// order everyone who enters or leaves in mid-year seems to skip a term. Enrolments are by student.
func (t *Timeline) RequireSeasonOrder(enrolments []Enrolment, places []Place) error {
	seasons, ranks := t.Seasons()
	var start, mostMended int
	skips := t.skips(enrolments, places, 0)
	for i := 1; i < len(ranks); i++ {
		var mended, broken int
		for student, skipped := range t.skips(enrolments, places, ranks[i]) {
			if skips[student] && !skipped {
				mended++
			} else if skipped && !skips[student] {
				broken++
			}
		}
		surely := float64(mended-broken) > 4*math.Sqrt(float64(mended+broken))
		if surely && mended > 3*broken && mended > mostMended {
			start, mostMended = i, mended
		}
	}
	if start == 0 {
		return nil
	}
	return badinput.Errorf("%s, column %q: with the seasons in the order %s, %d students skip a term who skip none in the order %s. "+
		"List all seasons in cohort.calendar.seasons as they follow each other within one numbered year, or all terms in cohort.calendar.order",
		t.File, t.Column, badinput.Quoted(seasons), mostMended, badinput.Quoted(slices.Concat(seasons[start:], seasons[:start])))
}

// skips reports for each student whether they skipped a regular term, if years begin with the
// season of the given rank.
func (t *Timeline) skips(enrolments []Enrolment, places []Place, firstRank int) []bool {
	wraps := func(term calendar.Term) int { return min(1, max(0, firstRank-term.Rank)) }
	order := dataset.AllRows(len(t.Terms))
	slices.SortStableFunc(order, func(i, j int32) int {
		a, b := t.Terms[i], t.Terms[j]
		return cmp.Or(cmp.Compare(a.Year, b.Year), cmp.Compare(wraps(a), wraps(b)))
	})
	// How many regular terms have passed when each term begins, and when it ends.
	begins, ends, passed := make([]int, len(order)), make([]int, len(order)), 0
	for _, term := range order {
		begins[term] = passed
		if !places[term].Minor {
			passed++
		}
		ends[term] = passed
	}
	var skips []bool
	for from, to := 0, 0; from < len(enrolments); from = to {
		first, last, attended := passed, 0, 0
		for ; to < len(enrolments) && enrolments[to].Student == enrolments[from].Student; to++ {
			term := enrolments[to].Term
			first, last, attended = min(first, begins[term]), max(last, ends[term]), attended+ends[term]-begins[term]
		}
		skips = append(skips, last-first > attended)
	}
	return skips
}
