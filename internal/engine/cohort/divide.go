package cohort

import (
	"cmp"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// resolveByLaterTerms counts a student who was still enrolled in one term, and has a row in a later
// one, as having stayed. Otherwise training would compare dropouts with graduates alone.
func (s *snapshot) resolveByLaterTerms(c *Cohort) {
	if len(s.spec.Outcome.Unresolved) == 0 {
		return
	}
	var latest int32
	for i, row := range slices.Backward(s.order) {
		if i == s.Rows-1 || c.Student[i] != c.Student[i+1] {
			latest = c.Term[i]
		}
		if s.status[row] == unresolved && c.Term[i] < latest {
			s.status[row] = stayed
		}
	}
}

// remember takes the census of each term. A student with several rows left if any of them says so.
func (s *snapshot) remember(c *Cohort) {
	c.past.keys = keysOf(s.id, s.order, c.Student)
	s.census = s.timeline.census()
	for from, to := 0, 0; from < s.Rows; from = to {
		var seen [left + 1]bool
		for ; to < s.Rows && c.Student[to] == c.Student[from] && c.Term[to] == c.Term[from]; to++ {
			if row := s.order[to]; s.origin[row] != fromRoster || s.status[row] != unresolved {
				seen[s.status[row]] = true
			}
		}
		s.census[c.Term[from]].Students++
		if seen[left] || seen[stayed] && !seen[unresolved] {
			c.past.outcomes = append(c.past.outcomes, outcome{c.Student[from], c.Term[from], seen[left]})
		}
	}
}

// divide decides which rows are learned from and which are scored.
func (s *snapshot) divide(c *Cohort) error {
	learnable, err := s.learnable(s.timeline)
	if err != nil {
		return err
	}
	var (
		origins, statuses = dataset.Gather(s.origin, s.order), dataset.Gather(s.status, s.order)
		byTerm, ownFile   = s.layout.Shape == ByTerm, s.spec.Roster != ""
	)
	c.Left = make([]bool, s.Rows)
	for row, status := range statuses {
		c.Left[row] = status == left
	}
	c.Labelled = rowsWhere(s.Rows, func(row int) bool {
		earlier := !byTerm || c.Term[row] < s.timeline.last()
		return !s.scoring && statuses[row] != unresolved && origins[row] != fromRoster && earlier && learnable[c.Term[row]]
	})
	if s.spec.Test != "" {
		c.tested = make([]bool, s.Rows)
		for row, from := range origins {
			c.tested[row] = from == fromTest
		}
	}
	candidates := rowsWhere(s.Rows, func(row int) bool {
		return c.Term[row] == s.timeline.last() && (origins[row] == fromRoster || !ownFile && origins[row] == fromPath)
	})
	if ownFile && len(candidates) == 0 {
		return badinput.Errorf("%s has no row of the latest term, %s: export the current roster", s.spec.Roster, s.timeline.names[s.timeline.last()])
	}
	c.Roster = slices.DeleteFunc(slices.Clone(candidates), func(row int32) bool {
		// Where the spec has a word for being enrolled, any other word in the cohort's file is final.
		finished := ownFile && len(s.spec.Outcome.Unresolved) > 0 && s.repeats(row) && statuses[row-1] == stayed
		return statuses[row] != unresolved || finished
	})
	switch {
	case len(c.Roster) == 0 && (byTerm || ownFile || s.scoring):
		c.Roster, c.Summary.Retrospective = candidates, true
	case s.options.AsOf != "":
		// In a replay, the term's own outcomes are what the list is to foresee.
		c.Roster = candidates
	}
	return nil
}

// repeats reports whether a row of the roster has the key of the row before it, which is then from
// the cohort's own file.
func (s *snapshot) repeats(row int32) bool {
	return s.key != nil && row > 0 && s.key.same(s.order[row-1], s.order[row])
}

// forgetRosterCopies stops the roster's own records from being learned from.
func (s *snapshot) forgetRosterCopies(c *Cohort) {
	copies := map[int32]bool{}
	for _, row := range c.Roster {
		if s.repeats(row) && !slices.ContainsFunc(c.Frame.Values, func(v []float32) bool { return cmp.Compare(v[row-1], v[row]) != 0 }) {
			copies[row-1] = true
		}
	}
	c.Labelled = slices.DeleteFunc(c.Labelled, func(row int32) bool { return copies[row] })
}
