package label

import (
	"cmp"
	"iter"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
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
	now, degreesIn := terms.Last(), l.Census.degreesIn()
	for i, e := range regular(r, terms) {
		c := l.Careers[e.Student]
		if c.degree <= e.Term && !c.graduatesIn(e.Term) {
			continue
		}
		next, end := nextTerm(r.Enrolments[i+1:c.Last+1], terms), e.Term+l.Horizon
		hasLeft := next > end && c.degree > end
		if len(rules.Outcome.Dropout) > 0 {
			hasLeft = c.status == left && next == never && c.degree == never
		}
		if end <= now {
			l.known = append(l.known, known{e.Student, e.Term, hasLeft})
		}
		labelled := end <= now && (!c.graduatesIn(e.Term) || !degreesIn)
		if rules.FinalStatus {
			labelled = next == never && (end <= now || e.Term < now && c.status != unresolved)
		}
		// In a replay, who left after the as-of term is what the list is to foresee.
		enrolled := c.degree == never && (c.status == unresolved || r.AsOf != "")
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

// nextTerm returns the first regular term among a student's later enrolments, or never.
func nextTerm(later []timeline.Enrolment, terms *timeline.Regular) int32 {
	for _, e := range later {
		if place := terms.Places[e.Term]; !place.Minor {
			return place.Term
		}
	}
	return never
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
