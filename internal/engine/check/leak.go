package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// leak is a column that gives the outcome away, and how it does. It is none without how.
type leak struct{ column, how string }

// leaks names all the columns that give the outcome away.
func (d Data) leaks(ctx context.Context) (f Findings, err error) {
	alone, err := d.leaksAlone(ctx)
	var columns, named []string
	for _, l := range append(d.hindsight(), alone...) {
		if l.how != "" && !table.Among(cmp.Or(d.Spec.Checks, &spec.Checks{}).AllowColumns, l.column) && !slices.Contains(columns, l.column) {
			columns, named = append(columns, l.column), append(named, fmt.Sprintf("%q (%s)", l.column, l.how))
		}
	}
	if len(columns) > 0 {
		f.add(spec.CheckLeak, true, "some columns give the outcome away: %s. Name them in cohort.exclude or, if they are truly known while a student is enrolled, in cohort.checks.allowColumns",
			strings.Join(named, ", "))
		f[0].Columns = columns
	}
	return f, err
}

// leaksAlone judges each column by its own row's outcome.
func (d Data) leaksAlone(ctx context.Context) ([]leak, error) {
	if d.Layout.Career != nil && d.Layout.Career.Plain {
		return nil, nil // a final record is known to reveal the outcome, and is wanted for comparison
	}
	// All dropouts stay in the sample for as long as they are few.
	rows := slices.Concat(
		sample(dataset.Filter(d.Labelled, func(row int32) bool { return d.Left[row] })),
		sample(dataset.Filter(d.Labelled, func(row int32) bool { return !d.Left[row] })))
	left, leaks := dataset.Gather(d.Left, rows), make([]leak, len(d.Frame.Direct))
	return leaks, parallel.For(ctx, len(leaks), func(i int) error {
		j := d.Frame.Direct[i].Feature
		column := dataset.Column{Values: dataset.Gather(d.Frame.Values[j], rows), Levels: len(d.Frame.Features[j].Levels)}
		leaks[i] = leak{d.Frame.Direct[i].Column, reveals(column, left, leakAUC)}
		return nil
	})
}

// hindsight looks for columns of the student table that were written after the terms that they
// would be joined to. Row by row they look harmless, so they are judged on finished students.
func (d Data) hindsight() (leaks []leak) {
	r, students := d.Records, d.Records.Table(records.Students)
	if students == nil {
		return nil
	}
	termOf := func(enrolment int32) int32 { return d.Timeline.Places[r.Enrolments[enrolment].Term].Term }
	var rows, first, last, entries []int32
	var left []bool
	for _, student := range sample(dataset.RowsWhere(len(d.Careers), func(student int32) bool {
		return students.RowOf[student] >= 0 && termOf(d.Careers[student].Last)+d.Horizon <= d.Timeline.Last()
	})) {
		c := d.Careers[student]
		rows, entries, left = append(rows, students.RowOf[student]), append(entries, termOf(c.First)), append(left, !c.Graduated())
		first, last = append(first, r.RowsOf(int(c.First))[0]), append(last, r.RowsOf(int(c.Last))[0])
	}
	for _, v := range d.Layout.Variables {
		if !v.OfStudent || len(rows) < fewestRows {
			continue
		}
		c := students.Find(v.Name)
		values := records.Floats(c, rows)
		leaks = append(leaks, leak{c.Name, reveals(dataset.Column{Values: values, Levels: len(c.Levels)}, left, hindsightAUC)})
		for _, other := range r.Main().Sorted() {
			if first, last := agreement(c, rows, other, first), agreement(c, rows, other, last); last >= lastCopied && 1-last <= (1-first)/4 && first < lastCopied {
				leaks = append(leaks, leak{c.Name, fmt.Sprintf("it repeats %q of the student's last record", other.Name)})
			}
		}
		if v.Kind == table.Date && d.Timeline.Terms[0].Year >= 1900 {
			if days := present(d.Timeline.DaysBefore(values, entries)); len(days) >= fewestRows && days[len(days)/2] < -daysToEnter {
				leaks = append(leaks, leak{c.Name, "its dates lie years after the student's first term"})
			}
		}
	}
	return leaks
}

// agreement is the share of some students whose values in two columns are the same.
func agreement(c *table.Column, rows []int32, other *table.Column, otherRows []int32) float64 {
	const enough = 500
	return metric.Share(dataset.AllRows(min(len(rows), enough)), func(i int32) bool {
		at := int(i) * len(rows) / min(len(rows), enough)
		value := table.Level(c.Text(int(rows[at])))
		return value != "" && value == table.Level(other.Text(int(otherRows[at])))
	})
}
