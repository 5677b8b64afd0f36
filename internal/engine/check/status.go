package check

import (
	"cmp"
	"regexp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

var (
	// absentWords mark a student who cannot be counselled, in English, German, Portuguese and Spanish.
	absentWords = regexp.MustCompile(`deceased|\bdied\b|\bdead\b|\bdeath\b|verstorben|falecid|óbito|fallecid|\bon leave\b|leave of absence|beurlaubt`)
	statusWords = regexp.MustCompile(`status|situa[cç]|estado|withdr[ae]wn?\b|transferred|transfer out|exmatrik`)
)

// UnusedStatus finds a column of a history that says who has gone, beside a roster that ignores it.
// Skipped holds, by table, the columns that the spec leaves out.
func (d Data) UnusedStatus(skipped []*records.Sheet) (f Findings) {
	for i, t := range d.Records.Tables[:len(skipped)] {
		for _, c := range t.Sorted() {
			if c.Kind == table.Skipped && skipped[i] != nil {
				c = skipped[i].Find(c.Name)
			}
			if len(c.Levels) < 1 || len(c.Levels) > label.MostStatuses || table.Among(d.Records.Schema.KeyColumns(), c.Name) ||
				table.Among(append(cmp.Or(d.Spec.Checks, &spec.Checks{}).AllowColumns, d.Spec.Outcome.DegreeTerm), c.Name) {
				continue
			}
			if marked := d.markedAsGone(t, c); marked > 0 {
				f.add(spec.CheckUnusedStatus, true, "%s: column %q looks like a status by which %d students of the roster have gone or are away, and they could be listed. "+
					"Name it in cohort.outcome.column, and sort its values %s into dropout, stayed, unresolved, excused and away. If it is no status, name it in cohort.checks.allowColumns",
					t.Name, c.Name, marked, badinput.Quoted(c.Levels))
				f[len(f)-1].Columns = []string{c.Name}
			}
		}
	}
	return f
}

// markedAsGone counts the roster's students whose value says that they are absent, or has nearly always ended a career.
func (d Data) markedAsGone(t *records.Table, c *table.Column) (marked int) {
	rowOf := func(enrolment int32) int32 {
		if t.RowOf != nil {
			return t.RowOf[d.Records.Enrolments[enrolment].Student]
		}
		return d.Records.RowsOf(int(enrolment))[0]
	}
	levelOf := func(enrolment int32) int { // an empty cell is the last
		if row := rowOf(enrolment); row >= 0 && c.Codes[row] >= 0 {
			return int(c.Codes[row])
		}
		return len(c.Levels)
	}
	roster := tally(dataset.Gather(d.Enrolment, d.Roster), len(c.Levels)+1, levelOf)
	// A student table has one value for a whole career, and term records one for each term.
	held, final := make([]int, len(roster)), make([]int, len(roster))
	for _, career := range d.Careers {
		for e := career.Last; e >= career.First && (e == career.Last || t.RowOf == nil); e-- {
			if d.Timeline.Places[d.Records.Enrolments[e].Term].Term < d.Timeline.Last() {
				held[levelOf(e)]++
				final[levelOf(e)] += side(e == career.Last && !career.Graduated())
			}
		}
	}
	ofLeavers, _ := shares(final)
	ofRoster, _ := shares(roster)
	ends := func(code int) bool {
		return held[code] >= fewestRows && float64(final[code]) >= finalShare*float64(held[code]) && ofLeavers[code] >= finalRatio*ofRoster[code]
	}
	// A status marks most of those who left. A dismissal, or a group of guests, is only a part of them.
	var marks float64
	for code, share := range ofLeavers {
		marks += share * float64(side(ends(code)))
	}
	for code, level := range c.Levels {
		level = table.Level(level)
		if absentWords.MatchString(level) || ends(code) && (marks > 0.5 || statusWords.MatchString(table.Fold(c.Name)+" "+level)) {
			marked += roster[code]
		}
	}
	return marked
}
