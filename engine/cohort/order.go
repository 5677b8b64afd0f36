package cohort

import (
	"cmp"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/cohort/calendar"
	"github.com/dropout-operator/dropout-operator/engine/dataset"
)

// requireSeasonOrder refuses a timeline whose years begin in another season than the students'
// records show, as when Spring 2024 follows Fall 2024. No spelling tells that, but in the wrong
// order everyone who enters or leaves in mid-year seems to skip a term. Visits are by student.
func (l *loader) requireSeasonOrder(s *sheet, t *timeline, visits []visit) error {
	if l.scoring {
		return nil
	}
	seasons, ranks := t.seasons()
	var start, mostMended int
	skips := t.skips(visits, 0)
	for i := 1; i < len(ranks); i++ {
		var mended, broken int
		for student, skipped := range t.skips(visits, ranks[i]) {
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
		s.Name, l.spec.Term, quoted(seasons), mostMended, quoted(slices.Concat(seasons[start:], seasons[:start])))
}

// skips reports for each student whether they skipped a term, if years begin with the season of
// the given rank.
func (t *timeline) skips(visits []visit, firstRank int) []bool {
	wraps := func(term calendar.Term) int { return min(1, max(0, firstRank-term.Rank)) }
	order := dataset.AllRows(len(t.terms))
	slices.SortStableFunc(order, func(i, j int32) int {
		a, b := t.terms[i], t.terms[j]
		return cmp.Or(cmp.Compare(a.Year, b.Year), cmp.Compare(wraps(a), wraps(b)))
	})
	place := make([]int, len(order))
	for at, term := range order {
		place[term] = at
	}
	var skips []bool
	for from, to := 0, 0; from < len(visits); from = to {
		first, last, count := len(place), 0, 0
		for ; to < len(visits) && visits[to].student == visits[from].student; to++ {
			if v := visits[to]; !v.minor {
				first, last, count = min(first, place[v.term]), max(last, place[v.term]), count+1
			}
		}
		skips = append(skips, last-first >= count)
	}
	return skips
}

// visits returns each student's terms, once each.
func (c *Cohort) visits() []visit {
	visits := make([]visit, len(c.Student))
	for row := range visits {
		visits[row] = visit{student: c.Student[row], term: c.Term[row]}
	}
	return slices.Compact(visits)
}
