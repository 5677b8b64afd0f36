package listing

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Place says why a student is on the list or off it, when the cut alone did not decide.
type Place string

// The places. They are stored in scores.csv.
const (
	// Withheld is a student whom cohort.withhold keeps off the list, whatever their score.
	Withheld Place = "withheld"
	// MovedUp is a student below the cut who has the place of a withheld one.
	MovedUp Place = "moved up"
	// Drawn and NotDrawn are the two halves of the lottery.
	Drawn    Place = "drawn"
	NotDrawn Place = "not drawn"
)

// queue holds the unlisted students who may be listed, by risk. A place stays within its group and
// quota, so that passing it on breaks no limit.
type queue map[cell][]*Student

type cell struct{ group, quota string }

func (r *Ranking) queue() queue {
	q := queue{}
	for _, s := range r.everyone() { // by rank within each group
		if !s.Listed && s.Place != Withheld {
			q[cell{s.Group, s.Quota}] = append(q[cell{s.Group, s.Quota}], s)
		}
	}
	return q
}

// next takes the student who is next in line for a listed student's place, or nil.
func (q queue) next(listed *Student) *Student {
	at := cell{listed.Group, listed.Quota}
	if len(q[at]) == 0 {
		return nil
	}
	first := q[at][0]
	q[at] = q[at][1:]
	return first
}

// withhold takes the students who must not be contacted off the list, and returns those who were on it.
func (r *Ranking) withhold() (vacated []*Student) {
	if r.Cohort.Withheld == nil {
		return nil
	}
	r.hasPlaces = true
	for _, s := range r.everyone() {
		if !r.Cohort.Withheld.FromContact[r.Cohort.Key(s.Row)] {
			continue
		}
		if s.Listed {
			vacated = append(vacated, s)
		}
		s.Listed, s.Place = false, Withheld
	}
	return vacated
}

// passOn gives these students' places to the next in line.
func (r *Ranking) passOn(vacated []*Student) {
	waiting := r.queue()
	for _, s := range vacated {
		if next := waiting.next(s); next != nil {
			next.Listed, next.Place = true, MovedUp
		}
	}
}

// draw lets the last listed students and as many of the next in line draw for those places. Each
// has an even chance, so the two halves differ by chance alone.
func (r *Ranking) draw(limits Limits) {
	if limits.Lottery == "" {
		return
	}
	r.hasPlaces = true
	listed := r.Listed()
	slices.SortFunc(listed, byRisk)
	places := min(limits.Lottery.Of(len(listed)), len(listed)/2)
	waiting, pools := r.queue(), map[cell][]*Student{}
	for _, s := range listed[len(listed)-places:] {
		if next := waiting.next(s); next != nil {
			pools[cell{s.Group, s.Quota}] = append(pools[cell{s.Group, s.Quota}], s, next)
		}
	}
	// Every term draws afresh. Without terms, the number of known outcomes tells one export from the next.
	occasion := cmp.Or(r.Cohort.Summary.RosterTerm, fmt.Sprint(len(r.Cohort.Labelled)))
	for _, pool := range pools {
		tickets := make(map[*Student][]byte, len(pool))
		for _, s := range pool {
			ticket := sha256.Sum256(fmt.Append(nil, s.tieBreak, " ", occasion))
			tickets[s] = ticket[:]
		}
		slices.SortFunc(pool, func(a, b *Student) int { return bytes.Compare(tickets[a], tickets[b]) })
		for i, s := range pool {
			s.Listed, s.Place = false, NotDrawn
			if i < len(pool)/2 {
				s.Listed, s.Place = true, Drawn
			}
		}
	}
}

// Placed returns the students who have a place of one kind.
func (r *Ranking) Placed(place Place) []*Student {
	return slices.DeleteFunc(r.everyone(), func(s *Student) bool { return s.Place != place })
}
