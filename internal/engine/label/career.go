package label

import (
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

const never = math.MaxInt32

// Career is one student's way through a history.
type Career struct {
	// First and Last index the records' enrolments.
	First, Last int32
	// degree is the first regular term by whose end the student had graduated, or never.
	degree int32
	// inTerm is true when the degree came in that very term, and not in a minor one before it.
	inTerm bool
	status status
}

// Graduated reports whether the student has a degree, or a status that says so.
func (c Career) Graduated() bool { return c.degree != never || c.status == stayed }

func (c Career) graduatesIn(term int32) bool { return c.degree == term && c.inTerm }

// careers gives each student their enrolments, first degree and final status.
func careers(r *records.Records, terms *timeline.Regular, o spec.Outcome, statuses []status) []Career {
	all := make([]Career, len(r.Keys))
	for i, e := range r.Enrolments {
		if i == 0 || e.Student != r.Enrolments[i-1].Student {
			all[e.Student] = Career{First: int32(i), degree: never}
		}
		all[e.Student].Last = int32(i)
	}
	for row, code := range r.Degrees.Codes {
		if code < 0 || !awarded(r, terms, r.Degrees.Terms[code]) {
			continue
		}
		c, by := &all[r.Degrees.Student[row]], terms.From(r.Degrees.Terms[code])
		if inTerm := by <= terms.Last() && terms.Terms[by] == r.Degrees.Terms[code]; by < c.degree || by == c.degree && !inTerm {
			c.degree, c.inTerm = by, inTerm
		}
	}
	for student := range all {
		// A final status dates from after the last record, so it is hidden for those who continued.
		if statuses == nil || r.Continuing[r.Keys[student]] {
			continue
		}
		c := &all[student]
		_, rows := r.Locate(o.Column, r.RowsOf(int(c.Last)))
		c.status = slices.Max(dataset.Pick(statuses, rows, unresolved))
		if last := terms.Places[r.Enrolments[c.Last].Term]; c.status == stayed && o.DegreeTerm == "" {
			c.degree, c.inTerm = last.Term, !last.Minor
			if last.Minor {
				c.degree++
			}
		}
	}
	return all
}

// awarded reports whether a degree of that term is a fact yet. One in a regular term that has no
// records is only expected, and must not take its student off the roster.
func awarded(r *records.Records, terms *timeline.Regular, degree calendar.Term) bool {
	if r.Moment != nil && r.AsOf != "" { // a replay of a day within the term, before its degrees
		return degree.Compare(r.Terms.Terms[r.Terms.Last()]) < 0
	}
	return degree.Compare(r.Terms.Terms[r.Terms.Last()]) <= 0 || r.AsOf == "" && degree.Compare(terms.Following()) < 0
}
