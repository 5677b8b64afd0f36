package feature

import (
	"cmp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// fewestToJudge is how many rows it takes to tell values that are not in yet from chance.
const fewestToJudge = 20

// fill is a column's rows now and earlier, by which to judge whether its values are in yet.
type fill struct {
	column       *table.Column
	now, earlier []int32 // -1 has no value
	// zerosStandIn is true for a column of term records, where results that are not in may read 0.
	zerosStandIn bool
}

// fillOf compares the roster with the rows to learn from or, in term records, the latest term with the others.
func fillOf(r *records.Records, l *label.Labels, v Variable) fill {
	if r.Schema.Shape != records.History || v.OfStudent {
		column, rows := r.Locate(v.Name, l.Record)
		return fill{column: column, now: dataset.Gather(rows, l.Roster), earlier: dataset.Gather(rows, l.Labelled)}
	}
	f := termFill(r, l, l.Timeline.Last())
	f.column = r.Main().Find(v.Name)
	return f
}

// termFill compares a regular term's records with those of the terms before it.
func termFill(r *records.Records, l *label.Labels, now int32) fill {
	f := fill{zerosStandIn: true}
	for row, term := range r.Main().Term {
		switch place := l.Timeline.Places[term]; {
		case place.Minor:
		case place.Term == now:
			f.now = append(f.now, int32(row))
		case place.Term < now:
			f.earlier = append(f.earlier, int32(row))
		}
	}
	return f
}

// Unfilled returns the columns of the main table that are usually filled, and not yet in a regular term.
func Unfilled(r *records.Records, l *label.Labels, term int32) (columns []string) {
	f := termFill(r, l, term)
	for _, c := range r.Columns {
		f.column = r.Main().Find(c.Name)
		if c.Table == records.Main && c.Role == records.RoleFeature && (f.hardly() || len(f.now) > 0 && metric.Share(f.now, f.void) == 1) && f.usually() {
			columns = append(columns, c.Name)
		}
	}
	return columns
}

func (f fill) missing(row int32) bool { return row < 0 || !f.column.Has(int(row)) }

func (f fill) void(row int32) bool {
	return f.missing(row) || f.zerosStandIn && f.column.Numbers != nil && f.column.Numbers[row] == 0
}

func (f fill) usually() bool { return metric.Share(f.earlier, f.void) < 0.5 }
func (f fill) hardly() bool  { return len(f.now) >= fewestToJudge && metric.Share(f.now, f.void) >= 0.9 }
func (f fill) empty() bool   { return len(f.now) > 0 && metric.Share(f.now, f.missing) == 1 }

// RequireFilled refuses students to score who lack a column that the model has come to rely on.
func (y Layout) RequireFilled(r *records.Records, l *label.Labels) error {
	for _, v := range y.Variables {
		if !v.Filled || v.Late {
			continue
		}
		if f := fillOf(r, l, v); f.hardly() {
			return badinput.Errorf("column %q has hardly a value for the students to score, and the model relies on it: export it when it is known, or train on this snapshot", f.column.Name)
		}
	}
	return nil
}

// fitLate marks the variables of term records that are not known yet for the latest term, and
// returns the columns that it found so unasked.
func fitLate(r *records.Records, l *label.Labels, variables []Variable, o Options) (fitted []Variable, blank []string) {
	for _, v := range variables {
		v.Late = len(o.KnownAtStart) > 0 && !table.Among(o.KnownAtStart, v.Name) || table.Among(o.Late, v.Name)
		if !v.Late {
			f := fillOf(r, l, v)
			v.Filled = f.usually()
			if v.Filled && f.hardly() || f.empty() {
				v.Late, blank = true, append(blank, f.column.Name)
			}
		}
		fitted = append(fitted, v)
	}
	// Where the term has only just begun, a running figure may still be the last term's.
	for i, v := range fitted {
		if c := r.Main().Find(v.Name); len(blank) > 0 && !v.Late && carriedOver(r, l, c) {
			fitted[i].Late, blank = true, append(blank, c.Name)
		}
	}
	return fitted, blank
}

// carriedOver reports whether a column changed for hardly anybody in the latest term, unlike in others.
func carriedOver(r *records.Records, l *label.Labels, c *table.Column) bool {
	var steps, changes [2]float64 // in earlier terms, and in the latest
	values := records.Floats(c, dataset.AllRows(r.Main().Rows))
	for i := 1; i < len(r.Enrolments); i++ {
		if place := l.Timeline.Places[r.Enrolments[i].Term]; !place.Minor && r.Enrolments[i].Student == r.Enrolments[i-1].Student {
			when := place.Term / max(1, l.Timeline.Last())
			steps[when]++
			if cmp.Compare(values[r.RowsOf(i)[0]], values[r.RowsOf(i - 1)[0]]) != 0 {
				changes[when]++
			}
		}
	}
	expected := steps[1] * changes[0] / steps[0]
	return expected >= fewestToJudge && changes[1] <= expected/20
}
