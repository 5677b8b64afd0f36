package label

import (
	"cmp"
	"iter"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// DefaultHorizon is the default of cohort.outcome.absentTerms.
const DefaultHorizon = 2

// history makes a row of each enrolment that is learned from or scored.
func (rules Rules) history(r *records.Records, terms *timeline.Regular, statuses []status) (*Labels, error) {
	l := &Labels{Horizon: cmp.Or(rules.Outcome.AbsentTerms, DefaultHorizon), Careers: careers(r, terms, rules.Outcome, statuses), Census: rules.census(terms)}
	wanted, err := namedByRoster(r, terms)
	if err := cmp.Or(requireStudents(r, terms, l.Careers), err); err != nil {
		return nil, err
	}
	for i, e := range regular(r, terms) {
		c, term := l.Careers[e.Student], &l.Census[e.Term]
		term.Students++
		if i > c.First {
			term.Returning++
		}
		if c.graduatesIn(e.Term) {
			term.Graduates++
		}
	}
	// Until a term's degrees are in, its roster holds students who are about to graduate. The rows
	// to learn from must then hold theirs too.
	now, degreesIn, exempted := terms.Last(), l.Census.DegreesIn(), exempted(r, rules.Outcome, statuses)
	for i, e := range regular(r, terms) {
		c := l.Careers[e.Student]
		next, until := nextTerm(r, terms, i, c)
		if c.degree <= e.Term && !c.graduatesIn(e.Term) || next == never && c.status == exempt || slices.Contains(exempted[i:until], true) {
			continue
		}
		k := rules.outcome(e, c, next, l.Horizon)
		hasLeft, matured := k.left, e.Term+l.Horizon < now || e.Term+l.Horizon == now && !rules.Open
		if matured {
			l.known = append(l.known, k)
		}
		labelled := matured && (!c.graduatesIn(e.Term) || !degreesIn)
		if rules.FinalStatus {
			labelled = next == never && (matured || e.Term < now && c.status != unresolved)
		}
		// In a replay, who left after the as-of term is what the list is to foresee.
		enrolled := c.degree == never && (c.status == unresolved || r.AsOf != "") && !rules.Departed[r.Keys[e.Student]]
		if r.Moment != nil && r.AsOf == "" && r.Moment.Departed[r.Keys[e.Student]] {
			enrolled = false
		}
		switch row := int32(len(l.Left)); {
		case e.Term == now && enrolled && (wanted == nil || wanted[e.Student]):
			l.Roster, hasLeft = append(l.Roster, row), false
		case labelled && rules.Learnable[e.Term]:
			l.Labelled = append(l.Labelled, row)
		default:
			continue
		}
		l.Left, l.Student, l.Term = append(l.Left, hasLeft), append(l.Student, e.Student), append(l.Term, e.Term)
		l.Enrolment, l.Record = append(l.Enrolment, i), append(l.Record, r.RowsOf(int(i))[0])
	}
	return l, nil
}

// Departed returns the keys of a history's students whose final status, in the latest term, says that
// they have gone or are away.
func (l *Labels) Departed(r *records.Records) map[string]bool {
	departed := map[string]bool{}
	for student, c := range l.Careers {
		if c.status >= left && l.Timeline.Places[r.Enrolments[c.Last].Term].Term == l.Timeline.Last() {
			departed[r.Keys[student]] = true
		}
	}
	return departed
}

// regular yields the enrolments in regular terms, each with its term's index among those.
func regular(r *records.Records, terms *timeline.Regular) iter.Seq2[int32, timeline.Enrolment] {
	return func(yield func(int32, timeline.Enrolment) bool) {
		for i, e := range r.Enrolments {
			if place := terms.Places[e.Term]; !place.Minor && !yield(int32(i), timeline.Enrolment{Student: e.Student, Term: place.Term}) {
				return
			}
		}
	}
}

// nextTerm returns the student's next regular term after an enrolment, or never, and where the
// enrolments before it end.
func nextTerm(r *records.Records, terms *timeline.Regular, enrolment int32, c Career) (term, until int32) {
	for until = enrolment + 1; until <= c.Last; until++ {
		if place := terms.Places[r.Enrolments[until].Term]; !place.Minor {
			return place.Term, until
		}
	}
	return never, until
}

// outcome says whether a student left after a term: by their final status, or by an absence. Where
// statuses alone tell dropouts from graduates, an absence tells nothing.
func (rules Rules) outcome(e timeline.Enrolment, c Career, next, horizon int32) known {
	k, end := known{student: e.Student, term: e.Term}, e.Term+horizon
	absenceCounts := len(rules.Outcome.Dropout) == 0 || rules.Outcome.DegreeTerm != ""
	switch {
	case next != never:
		k.left, k.absent = absenceCounts && next > end && c.degree > end, next-e.Term-1
	case c.status == left:
		k.left = c.degree == never
	default:
		k.left = absenceCounts && c.degree > end && c.status != stayed
	}
	return k
}

// exempted marks the enrolments whose own records say that the student is excused or away.
func exempted(r *records.Records, o spec.Outcome, statuses []status) []bool {
	marked := make([]bool, len(r.Enrolments))
	if t, _ := r.Find(o.Column); t == r.Main() && statuses != nil {
		for i := range marked {
			marked[i] = slices.ContainsFunc(r.RowsOf(i), func(row int32) bool { return statuses[row] == exempt })
		}
	}
	return marked
}

// requireStudents lets only a newcomer be missing from the student table: anybody else's degree would
// be missing too.
func requireStudents(r *records.Records, terms *timeline.Regular, all []Career) error {
	students := r.Table(records.Students)
	for student, c := range all {
		if students != nil && students.RowOf[student] < 0 && terms.Places[r.Enrolments[c.First].Term].Term < terms.Last() {
			return r.Unmatched(r.RowsOf(int(c.First))[0], students.Name)
		}
	}
	return nil
}

// namedByRoster marks the students whom cohort.roster names. It is nil without that file.
func namedByRoster(r *records.Records, terms *timeline.Regular) (map[int32]bool, error) {
	if r.Roster == nil {
		return nil, nil
	}
	registered, named := map[int32]bool{}, map[int32]bool{}
	for _, e := range regular(r, terms) {
		registered[e.Student] = e.Term == terms.Last()
	}
	for row, student := range r.Roster.Student {
		if !registered[student] {
			return nil, badinput.Errorf("%s: the student has no record of the latest term, %s; add their registration to %s",
				r.Roster.Where(row), terms.Names[terms.Last()], r.Main().Name)
		}
		named[student] = true
	}
	return named, nil
}
