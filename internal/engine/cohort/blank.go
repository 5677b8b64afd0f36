package cohort

import (
	"cmp"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// fewestToJudge is how many rows it takes to tell values that are not in yet from chance.
const fewestToJudge = 20

// blank reports whether a column's values are not in yet for the rows of now: none has one or,
// where zeros may stand in, nearly all are missing or zero although it is usually filled. When
// scoring that is an error, because the model has come to rely on them. A row of -1 has no value.
func (l *loader) blank(v *Variable, c *table.Column, now, earlier []int32, zerosStandIn bool) (bool, error) {
	missing := func(row int32) bool {
		return row < 0 || !hasValues(c) || c.Numbers != nil && math.IsNaN(c.Numbers[row]) || c.Codes != nil && c.Codes[row] < 0
	}
	void := func(row int32) bool { return missing(row) || zerosStandIn && c.Numbers != nil && c.Numbers[row] == 0 }
	if !l.scoring {
		v.Filled = metric.Share(earlier, void) < 0.5
	}
	unfilled := v.Filled && len(now) >= fewestToJudge && metric.Share(now, void) >= 0.9
	switch {
	case l.scoring && unfilled:
		return false, badinput.Errorf("column %q has hardly a value for the students to score, and the model relies on it: export it when it is known, or train on this snapshot", c.Name)
	case l.scoring:
		return false, nil
	case zerosStandIn && unfilled || len(now) > 0 && metric.Share(now, missing) == 1:
		l.blanks = append(l.blanks, c.Name)
		return true, nil
	}
	return false, nil
}

// dropBlank takes the variables whose columns are blank for the roster out of the layout.
func (l *loader) dropBlank(s *sheet, ofStudent bool, roster, labelled []int32) error {
	var kept []Variable
	for _, v := range l.layout.Variables {
		if v.OfStudent == ofStudent {
			c, err := v.column(s)
			if err != nil {
				return err
			}
			if blank, err := l.blank(&v, c, roster, labelled, false); err != nil {
				return err
			} else if blank {
				l.columns[slices.IndexFunc(l.columns, func(known summary.Column) bool { return known.Name == c.Name })].Role = roleBlank
				continue
			}
		}
		kept = append(kept, v)
	}
	l.layout.Variables = kept
	return nil
}

// decideLate finds the columns of a history that are not known yet for the latest term.
func (h *history) decideLate(now, earlier []int32) error {
	known := h.spec.History.KnownAtStart
	h.layout.Variables = slices.Clone(h.layout.Variables)
	for i := range h.layout.Variables {
		v := &h.layout.Variables[i]
		if v.Late = v.Late || !v.OfStudent && len(known) > 0 && !listed(known, v.Name); v.Late || v.OfStudent {
			continue
		}
		c, err := v.column(h.records)
		if err != nil {
			return err
		}
		if v.Late, err = h.blank(v, c, now, earlier, true); err != nil {
			return err
		}
	}
	if len(h.blanks) == 0 {
		return nil
	}
	// The term has only just begun, so a running figure may still be the last term's.
	for i, v := range h.layout.Variables {
		if c := h.records.find(v.Name); !v.OfStudent && !v.Late && h.stale(c) {
			h.layout.Variables[i].Late, h.blanks = true, append(h.blanks, c.Name)
		}
	}
	return nil
}

// stale reports whether a column changed for hardly anybody in the latest term, unlike in others.
func (h *history) stale(c *table.Column) bool {
	var steps, changes [2]float64 // in earlier terms, and in the latest
	values := floats(c, h.order)
	for v := 1; v < len(h.visits); v++ {
		if visit := h.visits[v]; !visit.minor && visit.student == h.visits[v-1].student {
			when := visit.term / max(1, h.regular.last())
			steps[when]++
			if cmp.Compare(values[h.visitAt[v]], values[h.visitAt[v-1]]) != 0 {
				changes[when]++
			}
		}
	}
	expected := steps[1] * changes[0] / steps[0]
	return expected >= fewestToJudge && changes[1] <= expected/20
}
