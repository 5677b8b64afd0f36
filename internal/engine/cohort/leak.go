package cohort

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// leak is a column that gives the outcome away.
type leak struct{ column, how string }

func (l *loader) addLeak(column, how string) {
	allowed := l.spec.Checks != nil && listed(l.spec.Checks.AllowColumns, column)
	if how != "" && !allowed && !slices.ContainsFunc(l.leaks, func(known leak) bool { return known.column == column }) {
		l.leaks = append(l.leaks, leak{column, how})
	}
}

func leakMessage(leaks []leak) string {
	named := make([]string, len(leaks))
	for i, l := range leaks {
		named[i] = fmt.Sprintf("%q (%s)", l.column, l.how)
	}
	return fmt.Sprintf("some columns give the outcome away: %s. Name them in cohort.exclude or, if they are truly known while a student is enrolled, in cohort.checks.allowColumns",
		strings.Join(named, ", "))
}

// findLeaks judges each column alone.
func (l *loader) findLeaks(ctx context.Context, c *Cohort) error {
	if c.Shape == History && l.options.FinalStatus {
		return nil // a final record is known to reveal the outcome, and is wanted for comparison
	}
	// All dropouts stay in the sample for as long as they are few.
	rows := slices.Concat(
		sample(filter(c.Labelled, func(row int32) bool { return c.Left[row] })),
		sample(filter(c.Labelled, func(row int32) bool { return !c.Left[row] })))
	outcomes, hows := dataset.Gather(c.Left, rows), make([]string, len(l.direct))
	err := parallel.For(ctx, len(l.direct), func(i int) error {
		j := l.direct[i].feature
		hows[i] = check.GivesAway(check.Column{Values: dataset.Gather(c.Frame.Values[j], rows), Levels: len(c.Frame.Features[j].Levels)}, outcomes)
		return nil
	})
	for i, d := range l.direct {
		l.addLeak(d.column, hows[i])
	}
	return err
}

// findHindsight looks for columns of the student table that were written after the terms that they
// would be joined to. Row by row they look harmless, so they are judged on finished students.
func (h *history) findHindsight() {
	finished := sample(rowsWhere(len(h.students), func(number int) bool {
		s := h.students[number]
		return s.row >= 0 && h.visits[s.last].term+h.horizon <= h.regular.last()
	}))
	var rows, first, last []int32
	outcomes := make([]bool, len(finished))
	for i, number := range finished {
		s := h.students[number]
		rows, first, last = append(rows, s.row), append(first, s.first), append(last, s.last)
		outcomes[i] = s.degree == never && s.status != stayed
	}
	for _, v := range h.layout.Variables {
		if !v.OfStudent {
			continue
		}
		c := h.table.find(v.Name)
		values := floats(c, rows)
		h.addLeak(c.Name, check.TellsTheEnd(check.Column{Values: values, Levels: len(c.Levels)}, outcomes))
		for _, other := range sortedColumns(h.records) {
			if check.CopiesTheLast(h.agreement(c, rows, other, first), h.agreement(c, rows, other, last), len(rows)) {
				h.addLeak(c.Name, fmt.Sprintf("it repeats %q of the student's last record", other.Name))
			}
		}
		if v.Kind == table.Date {
			entries := make([]int32, len(first))
			for i, visit := range first {
				entries[i] = max(0, h.visits[visit].term)
			}
			h.regular.daysBefore(values, entries)
			if h.regular.terms[0].Year >= 1900 {
				h.addLeak(c.Name, check.DatedAfterEntry(values))
			}
		}
	}
}

// agreement is the share of the students whose value in the student table is that of a visit.
func (h *history) agreement(c *table.Column, rows []int32, other *table.Column, visits []int32) float64 {
	const enough = 500
	return metric.Share(dataset.AllRows(min(len(rows), enough)), func(i int32) bool {
		at := int(i) * len(rows) / min(len(rows), enough)
		value := table.Level(c.Text(int(rows[at])))
		return value != "" && value == table.Level(other.Text(int(h.record(visits[at]))))
	})
}
