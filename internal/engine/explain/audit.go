package explain

import (
	"cmp"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Case is a student who was or was not listed. Left means nothing for a student of the roster.
type Case struct {
	Row          int32
	Listed, Left bool
}

// tally counts one or more groups of a protected column.
type tally struct {
	values               []string
	unnamed              int
	tp, fp, fn, tn       int
	roster, rosterListed int
}

// Audit compares how a list treats the groups of a protected column: past students, whose outcomes
// are known, and the roster. Groups with under ten leavers or ten stayers are merged.
func Audit(column records.Attribute, past, roster []Case) summary.Audit {
	audit := summary.Audit{Column: column.Name}
	groups, merged := conceal(tallies(column, past, roster), func(t *tally) int { return min(t.tp+t.fn, t.fp+t.tn) })
	if len(merged) > 0 {
		groups = append(groups, sum(merged))
	}
	if len(groups) < 2 {
		return audit
	}
	enrolled := slices.DeleteFunc(slices.Clone(groups), func(t *tally) bool { return t.roster == 0 })
	_, hidden := conceal(enrolled, func(t *tally) int { return t.roster })
	for _, t := range hidden {
		t.roster, t.rosterListed = 0, 0
	}
	for _, t := range groups {
		audit.Groups = append(audit.Groups, t.summary())
	}
	for _, a := range audit.Groups {
		for _, b := range audit.Groups {
			audit.CoverageGap = max(audit.CoverageGap, a.Coverage.Value-b.Coverage.Value)
			audit.Clear = audit.Clear || a.Coverage.Low > b.Coverage.High
		}
	}
	return audit
}

// tallies counts each value that occurs. The missing value comes last.
func tallies(column records.Attribute, past, roster []Case) []*tally {
	groups := make([]*tally, len(column.Levels)+1)
	of := func(row int32) *tally {
		code := int(column.Codes[row])
		if code < 0 {
			code = len(column.Levels)
		}
		if groups[code] == nil {
			groups[code] = &tally{values: []string{column.At(row)}}
		}
		return groups[code]
	}
	for _, c := range past {
		switch t := of(c.Row); {
		case c.Listed && c.Left:
			t.tp++
		case c.Listed:
			t.fp++
		case c.Left:
			t.fn++
		default:
			t.tn++
		}
	}
	for _, c := range roster {
		t := of(c.Row)
		t.roster++
		if c.Listed {
			t.rosterListed++
		}
	}
	groups = slices.DeleteFunc(groups, func(t *tally) bool { return t == nil })
	for _, t := range groups {
		// A student may be a case in many terms, so only leavers and the roster are sure to be many people.
		if max(t.tp+t.fn, t.roster) < leastGroup {
			t.values, t.unnamed = nil, 1
		}
	}
	return groups
}

// conceal sets the small groups apart. Totals are published, so subtraction gives their sum away:
// the smallest of the other groups joins them if that sum is small too.
func conceal(groups []*tally, size func(*tally) int) (shown, hidden []*tally) {
	for _, t := range groups {
		if size(t) < leastGroup {
			hidden = append(hidden, t)
		} else {
			shown = append(shown, t)
		}
	}
	if len(hidden) == 0 || len(shown) == 0 || size(sum(hidden)) >= leastGroup {
		return shown, hidden
	}
	cover := slices.MinFunc(shown, func(a, b *tally) int { return cmp.Compare(size(a), size(b)) })
	return slices.DeleteFunc(shown, func(t *tally) bool { return t == cover }), append([]*tally{cover}, hidden...)
}

func sum(groups []*tally) *tally {
	all := new(tally)
	for _, t := range groups {
		all.values, all.unnamed = append(all.values, t.values...), all.unnamed+t.unnamed
		all.tp, all.fp, all.fn, all.tn = all.tp+t.tp, all.fp+t.fp, all.fn+t.fn, all.tn+t.tn
		all.roster, all.rosterListed = all.roster+t.roster, all.rosterListed+t.rosterListed
	}
	return all
}

func (t *tally) summary() summary.AuditedGroup {
	students := t.tp + t.fp + t.fn + t.tn
	return summary.AuditedGroup{
		Values: t.values, Unnamed: t.unnamed, Students: students, Dropouts: t.tp + t.fn,
		Coverage:  metric.Wilson(t.tp, t.tp+t.fn),
		Listed:    metric.Wilson(t.tp+t.fp, students),
		Precision: metric.Wilson(t.tp, t.tp+t.fp),
		Roster:    t.roster, RosterListed: t.rosterListed,
	}
}
