package check

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature/career"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// careers is some students' rows in the student table, and their first enrolments.
type careers struct{ rows, first []int32 }

// careersOf samples the students whose number of enrolments passes keep. It leaves out those of the
// first term, who may have begun earlier.
func (d Data) careersOf(students *records.Table, keep func(enrolments int32) bool) (some careers) {
	for _, student := range spread(dataset.RowsWhere(len(d.Careers), func(student int32) bool {
		c := d.Careers[student]
		return students.RowOf[student] >= 0 && d.Records.Enrolments[c.First].Term > 0 && keep(c.Last-c.First+1)
	}), 500) {
		some.rows, some.first = append(some.rows, students.RowOf[student]), append(some.first, d.Careers[student].First)
	}
	return some
}

// runningFigures finds the student table's columns that are kept up from the term records, such as a
// grade average to date. The roster's values look like everybody else's, so no shift shows them. But
// such a column follows a student's first record while that is the only one, and drifts away later.
func (d Data) runningFigures() (flaws Flaws) {
	const longCareer = 4
	students := d.Records.Table(records.Students)
	if students == nil {
		return nil
	}
	short := d.careersOf(students, func(enrolments int32) bool { return enrolments == 1 })
	long := d.careersOf(students, func(enrolments int32) bool { return enrolments >= longCareer })
	for _, v := range d.Layout.Variables {
		if !v.OfStudent {
			continue
		}
		c := students.Find(v.Name)
		for _, other := range d.Records.Main().Sorted() {
			if other.Kind != c.Kind {
				continue
			}
			if near := d.misfit(c, other, short); near <= followsRecord && d.misfit(c, other, long) >= max(driftsAway*near, followsRecord) {
				evidence := fmt.Sprintf("it is kept up to date with %q as a student's terms go by", other.Name)
				flaws = append(flaws, Flaw{Check: spec.CheckShiftedColumns, Column: c.Name, Evidence: evidence, Repair: LeaveOut})
			}
		}
	}
	return flaws
}

// misfit is how little of a student table's column the students' first records explain: the share of
// its variance, or of its categories that differ. It is NaN where too few have both.
func (d Data) misfit(c, other *table.Column, some careers) float64 {
	var own, recorded []float64
	var differ []bool
	for i, row := range some.rows {
		rows := d.Records.RowsOf(int(some.first[i]))
		if c.Codes != nil {
			if value, first := c.Text(int(row)), other.Text(int(rows[0])); value != "" && first != "" {
				differ = append(differ, value != first)
			}
		} else if mean := career.Mean(records.Floats(other, rows)); !math.IsNaN(c.Numbers[row] + mean) {
			own, recorded = append(own, c.Numbers[row]), append(recorded, mean)
		}
	}
	switch {
	case len(differ) >= commonLevel:
		return metric.Share(differ, func(differs bool) bool { return differs })
	case len(own) >= commonLevel:
		return 1 - math.Pow(stat.Correlation(own, recorded, nil), 2)
	}
	return math.NaN()
}
