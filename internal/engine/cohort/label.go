package cohort

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
)

// readStatuses finds each student's final status. It dates from after their last record, so it is
// hidden for those who continued after the as-of term.
func (h *history) readStatuses(continuing map[string]bool) error {
	s, _ := h.holder(h.spec.Outcome.Column)
	if s == nil {
		return nil
	}
	statuses, err := h.statuses(s)
	if err != nil {
		return err
	}
	for number := range h.students {
		student := &h.students[number]
		switch {
		case continuing[h.keys[number]]:
		case s == h.records:
			for _, row := range h.recordsOf(int(student.last)) {
				student.status = max(student.status, statuses[row])
			}
		case student.row >= 0:
			student.status = statuses[student.row]
		}
		if last := h.visits[student.last]; student.status == stayed && h.spec.Outcome.DegreeTerm == "" {
			if student.degree, student.inTerm = last.term, !last.minor; last.minor {
				student.degree++
			}
		}
	}
	return nil
}

// nextTerm returns the student's next regular term after a visit, or never.
func (h *history) nextTerm(v int32) int32 {
	for next := v + 1; next <= h.students[h.visits[v].student].last; next++ {
		if !h.visits[next].minor {
			return h.visits[next].term
		}
	}
	return never
}

// leftAfter reports whether the student left after a regular visit.
func (h *history) leftAfter(v int32) bool {
	student, end := h.students[h.visits[v].student], h.visits[v].term+h.horizon
	if h.spec.Outcome.Column != "" {
		return student.status == left && h.nextTerm(v) == never && student.degree == never
	}
	return h.nextTerm(v) > end && student.degree > end
}

// label decides which visits are learned from and which are scored, and returns them as the
// cohort's rows.
func (h *history) label(ctx context.Context, c *Cohort) (rows []int32, err error) {
	learnable, err := h.learnable(h.regular)
	if err != nil {
		return nil, err
	}
	wanted, err := h.rosterFile(ctx)
	if err != nil {
		return nil, err
	}
	now := h.regular.last()
	h.takeCensus()
	// Until a term's degrees are in, its roster holds students who are about to graduate. The rows
	// to learn from must then hold theirs too.
	degreesIn := check.DegreesIn(h.census)
	for v, visit := range h.visits {
		student := h.students[visit.student]
		graduating := student.degree == visit.term && student.inTerm
		if visit.minor || student.degree <= visit.term && !graduating {
			continue
		}
		hasLeft, matured := h.leftAfter(int32(v)), visit.term+h.horizon <= now
		if matured {
			c.past.outcomes = append(c.past.outcomes, outcome{visit.student, visit.term, hasLeft})
		}
		labelled := matured && (!graduating || !degreesIn)
		if h.options.FinalStatus {
			labelled = h.nextTerm(int32(v)) == never && (matured || visit.term < now && student.status != unresolved)
		}
		// In a replay, who left after the as-of term is what the list is to foresee.
		enrolled := student.degree == never && (student.status == unresolved || h.options.AsOf != "")
		switch row := int32(len(rows)); {
		case visit.term == now && enrolled && (wanted == nil || wanted[visit.student]):
			c.Roster, hasLeft = append(c.Roster, row), false
		case labelled && learnable[visit.term] && !h.scoring:
			c.Labelled = append(c.Labelled, row)
		default:
			continue
		}
		rows = append(rows, int32(v))
		c.Left, c.Student, c.Term = append(c.Left, hasLeft), append(c.Student, visit.student), append(c.Term, visit.term)
	}
	return rows, nil
}

func (h *history) takeCensus() {
	h.census = h.regular.census()
	for v, visit := range h.visits {
		if visit.minor {
			continue
		}
		student := h.students[visit.student]
		if h.census[visit.term].Students++; int32(v) > student.first {
			h.census[visit.term].Returning++
		}
		if student.degree == visit.term && student.inTerm {
			h.census[visit.term].Graduates++
		}
	}
}

// rosterFile marks the students whom cohort.roster names. It is nil without that file.
func (h *history) rosterFile(ctx context.Context) ([]bool, error) {
	if h.spec.Roster == "" {
		return nil, nil
	}
	s, id, err := h.readKeys(ctx, h.spec.Roster)
	if err != nil {
		return nil, err
	}
	now, registered := h.regular.last(), map[string]int32{}
	for _, visit := range h.visits {
		if visit.term == now && !visit.minor {
			registered[h.keys[visit.student]] = visit.student
		}
	}
	wanted := make([]bool, len(h.students))
	for row := range s.Rows {
		number, ok := registered[id.text(int32(row))]
		if !ok {
			return nil, badinput.Errorf("%s: the student has no record of the latest term, %s; add their registration to %s",
				s.where(row), h.regular.names[now], h.records.Name)
		}
		wanted[number] = true
	}
	return wanted, nil
}
