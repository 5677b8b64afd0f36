package label

import (
	"cmp"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// snapshot makes a row of each record of a flat or by-term cohort, which has its own outcome.
func (rules Rules) snapshot(r *records.Records, terms *timeline.Regular, statuses []status) (*Labels, error) {
	main, now := r.Main(), terms.Last()
	if statuses == nil {
		statuses = make([]status, main.Rows)
	}
	l := &Labels{Horizon: 1, Record: main.Order, Student: dataset.Gather(main.Student, main.Order), Census: rules.census(terms)}
	if r.Keys == nil {
		l.Record, l.Student = byContent(main, statuses), dataset.AllRows(main.Rows)
	}
	rules.resolveByLaterTerms(r, statuses)
	for i, e := range r.Enrolments {
		var seen [exempt + 1]bool
		for _, row := range r.RowsOf(i) {
			seen[statuses[row]] = seen[statuses[row]] || main.Origin[row] != records.FromRoster || statuses[row] != unresolved
		}
		l.Census[e.Term].Students++
		if i > 0 && e.Student == r.Enrolments[i-1].Student {
			l.Census[e.Term].Returning++
		}
		// A student with several rows left if any of them says so.
		if !seen[exempt] && (seen[left] || seen[stayed] && !seen[unresolved]) {
			l.known = append(l.known, known{student: e.Student, term: e.Term, left: seen[left]})
		}
		if seen[exempt] {
			for _, row := range r.RowsOf(i) {
				statuses[row] = exempt
			}
		}
	}

	origins, statuses := dataset.Gather(main.Origin, l.Record), dataset.Gather(statuses, l.Record)
	l.Term, l.Left = dataset.Gather(main.Term, l.Record), make([]bool, main.Rows)
	for row, status := range statuses {
		l.Left[row] = status == left
	}
	if slices.Contains(origins, records.FromTest) {
		l.Tested = dataset.Gather([]bool{records.FromTest: true, records.FromRoster: false}, origins)
	}
	byTerm, ownFile := r.Schema.Shape == records.ByTerm, r.Roster != nil
	l.Labelled = dataset.RowsWhere(main.Rows, func(row int32) bool {
		return (statuses[row] == stayed || statuses[row] == left) && origins[row] != records.FromRoster && (!byTerm || l.Term[row] < now) && rules.Learnable[l.Term[row]]
	})
	candidates := dataset.RowsWhere(main.Rows, func(row int32) bool {
		return l.Term[row] == now && statuses[row] != exempt && (origins[row] == records.FromRoster || !ownFile && origins[row] == records.FromPath)
	})
	if ownFile && len(candidates) == 0 {
		return nil, badinput.Errorf("%s has no row of the latest term, %s: export the current roster", r.Roster.Name, terms.Names[now])
	}
	l.Roster = dataset.Filter(candidates, func(row int32) bool {
		// Where the spec has a word for being enrolled, any other word in the cohort's file is final.
		finished := ownFile && len(rules.Outcome.Unresolved) > 0 && l.repeats(r, row) && statuses[row-1] == stayed
		return statuses[row] == unresolved && !finished
	})
	switch {
	case len(l.Roster) == 0 && (byTerm || ownFile || len(l.Labelled) == 0):
		l.Roster, l.Retrospective = candidates, true
	case r.AsOf != "":
		// In a replay, the term's own outcomes are what the list is to foresee.
		l.Roster = candidates
	}
	return l, nil
}

// resolveByLaterTerms counts a student who was still enrolled in one term, and has a row in a later
// one, as having stayed. Otherwise training would compare dropouts with graduates alone.
func (rules Rules) resolveByLaterTerms(r *records.Records, statuses []status) {
	for i := 1; i < len(r.Enrolments) && len(rules.Outcome.Unresolved) > 0; i++ {
		if r.Enrolments[i].Student == r.Enrolments[i-1].Student {
			for _, row := range r.RowsOf(i - 1) {
				statuses[row] = max(statuses[row], stayed)
			}
		}
	}
}

// byContent is the canonical order of rows without ids.
func byContent(t *records.Table, statuses []status) []int32 {
	// Text, such as a running number, may follow the file's order.
	columns := slices.DeleteFunc(t.Sorted(), func(c *table.Column) bool { return c.Kind == table.Text })
	order := dataset.AllRows(t.Rows)
	slices.SortFunc(order, func(a, b int32) int {
		order := cmp.Or(cmp.Compare(t.Origin[a], t.Origin[b]), cmp.Compare(statuses[a], statuses[b]))
		for i := 0; order == 0 && i < len(columns); i++ {
			switch c := columns[i]; {
			case c.Numbers != nil:
				order = cmp.Compare(c.Numbers[a], c.Numbers[b])
			case c.Codes != nil:
				order = cmp.Compare(c.Codes[a], c.Codes[b])
			}
		}
		return cmp.Or(order, cmp.Compare(a, b))
	})
	return order
}

// repeats reports whether a row of the roster has the key of the row before it, which is then from
// the cohort's own file.
func (l *Labels) repeats(r *records.Records, row int32) bool {
	return row > 0 && r.Main().SameKey(l.Record[row-1], l.Record[row])
}

// WithoutRosterCopies returns the labels without the rows to learn from that the roster repeats exactly.
func (l Labels) WithoutRosterCopies(r *records.Records, frame *dataset.Frame) *Labels {
	copies := map[int32]bool{}
	for _, row := range l.Roster {
		if l.repeats(r, row) && !slices.ContainsFunc(frame.Values, func(v []float32) bool { return cmp.Compare(v[row-1], v[row]) != 0 }) {
			copies[row-1] = true
		}
	}
	l.Labelled = dataset.Filter(l.Labelled, func(row int32) bool { return !copies[row] })
	return &l
}
