package listing

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Contacts sorts the ranking's students by what the office did, given whether it reached each one
// whom it tried. Students whose outcome is unknown do not count.
func (p Past) Contacts(outcomes, reached map[string]bool) *summary.Contacts {
	var c summary.Contacts
	missed := 0
	for _, key := range slices.Sorted(maps.Keys(p)) { // so that the risks add up alike every time
		left, known := outcomes[key]
		wasReached, tried := reached[key]
		switch verdict := p[key]; {
		case !known:
		case verdict.Listed && wasReached:
			c.Reached.Add(verdict.Risk, left)
		case verdict.Listed:
			c.NotReached.Add(verdict.Risk, left)
			if tried {
				c.TriedInVain++
			}
		case wasReached:
			c.ReachedUnlisted.Add(verdict.Risk, left)
		case left:
			missed++
		}
	}
	if listed := c.Reached.Expected + float64(c.NotReached.Left); listed > 0 {
		c.CoverageWithoutHelp = listed / (listed + c.ReachedUnlisted.Expected + float64(missed))
	}
	return &c
}

// Draw says what became of the two halves of the ranking's lottery.
func (p Past) Draw(outcomes, reached map[string]bool) summary.Draw {
	var d summary.Draw
	halves := map[Place]*summary.Half{Drawn: &d.Drawn, NotDrawn: &d.NotDrawn}
	for key, verdict := range p {
		left, known := outcomes[key]
		half := halves[verdict.Place]
		if half == nil || !known {
			continue
		}
		half.Students++
		if left {
			half.Left++
		}
		if reached[key] {
			half.Reached++
		}
	}
	return d
}

// leastRate keeps the wait for an answer finite where next to nobody leaves.
const leastRate = 0.01

// Pool adds up earlier lists' draws, of which the first of each term counts, and says how many more
// like this ranking's it takes to tell their effect. The halves of every draw are equal in size, so
// their sums differ by chance alone too.
func (r *Ranking) Pool(draws []summary.Draw) *summary.Lottery {
	drawn := r.Placed(Drawn)
	l := &summary.Lottery{Places: len(drawn)}
	for _, d := range draws {
		if !slices.ContainsFunc(l.Draws, func(kept summary.Draw) bool { return cmp.Or(kept.Term, kept.Run) == cmp.Or(d.Term, d.Run) }) {
			l.Draws = append(l.Draws, d)
		}
	}
	all, rate, perTerm := l.Pooled(), 0.0, float64(l.Places)
	for _, student := range drawn {
		rate += student.Risk / float64(len(drawn))
	}
	known := float64(all.Drawn.Students+all.NotDrawn.Students) / 2
	if len(l.Draws) > 0 {
		l.Effect = new(metric.Difference(metric.Wilson(all.NotDrawn.Left, all.NotDrawn.Students), metric.Wilson(all.Drawn.Left, all.Drawn.Students)))
		rate, perTerm = float64(all.Drawn.Left+all.NotDrawn.Left)/(2*known), cmp.Or(perTerm, known/float64(len(l.Draws)))
	}
	if perTerm > 0 {
		rate = min(max(rate, leastRate), 0.5)
		l.MoreTerms = int(math.Ceil(max(0, metric.StudentsToTell(rate, rate/4)-known) / perTerm))
	}
	return l
}
