package check

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// termsSeen is how many of the latest terms a run keeps counts of. A leaver's records are usually
// rewritten within the horizon.
const termsSeen = 4

// termRecords is the first record of each enrolment in the regular terms from some term on, by term.
func (d Data) termRecords(from int32) map[int32][]int32 {
	rows := map[int32][]int32{}
	for i, e := range d.Records.Enrolments {
		if place := d.Timeline.Places[e.Term]; !place.Minor && place.Term >= from {
			rows[place.Term] = append(rows[place.Term], d.Records.RowsOf(i)[0])
		}
	}
	return rows
}

// values returns a column at rows of the main table. A date is 1 where there is one, since dates move on.
func (d Data) values(column string, rows []int32) (values []float32, levels []string) {
	c, rows := d.Records.Locate(column, rows)
	values = records.Floats(c, rows)
	if c.Kind == table.Date {
		return filledIn(values), nil
	}
	return values, c.Levels
}

// filledIn returns 1 for each value that is not missing.
func filledIn(values []float32) []float32 {
	ones := make([]float32, len(values))
	for i, value := range values {
		ones[i] = value*0 + 1 // NaN stays NaN
	}
	return ones
}

// watched returns the columns whose history is compared from run to run.
func (d Data) watched() (names []string) {
	for _, c := range d.Records.Columns {
		own := c.Table == records.Main || c.Table == records.Students
		if own && d.Records.Schema.Shape != records.Flat && !d.finalStatus() && (c.Role == records.RoleFeature || c.Role == records.RoleHindsight) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Seen counts each column's values in the latest terms, except where they are not in yet.
func (d Data) Seen() map[string]*summary.Histogram {
	seen, now, watched := map[string]*summary.Histogram{}, d.Timeline.Last(), d.watched()
	if len(watched) == 0 {
		return nil
	}
	reference, terms := d.reference(), d.termRecords(now-termsSeen+1)
	for _, name := range watched {
		values, levels := d.values(name, dataset.Gather(d.Record, reference.rows))
		b := newBins(values, levels, reference.bins)
		b.Terms = map[string][]int{}
		for term, rows := range terms {
			if len(rows) >= commonLevel && (term < now || !slices.Contains(d.Blank, name)) {
				b.Terms[d.Timeline.Names[term]] = b.tally(b.of(d.values(name, rows)))
			}
		}
		seen[name] = (*summary.Histogram)(&b)
	}
	return seen
}

// Rewritten finds the columns whose past values differ from those that an earlier run saw, in a way
// that tells leavers from others. The students are the same, so a small change is proof.
func (d Data) Rewritten(previous *summary.Run) (flaws Flaws) {
	watched := d.watched()
	if previous == nil || len(watched) == 0 || len(d.Labelled) == 0 {
		return nil
	}
	reference, terms := d.reference(), d.termRecords(max(0, d.Timeline.Index(previous.Cohort.RosterTerm))-termsSeen+1)
	for _, before := range previous.Cohort.Columns {
		_, c := d.Records.Find(before.Name)
		if before.Seen == nil || !table.Among(watched, before.Name) || string(c.Kind) != before.Kind {
			continue
		}
		b := bins(*before.Seen)
		// A value that no row has any longer was renamed for everybody.
		if slices.ContainsFunc(b.Levels, func(level string) bool { return !slices.Contains(c.Levels, level) }) {
			continue
		}
		rates := b.rates(b.of(d.values(c.Name, dataset.Gather(d.Record, reference.rows))), reference.left)
		flaw, rewritten := Flaw{Check: spec.CheckRewrittenColumns, Column: c.Name, Repair: d.repairOf(c.Name)}, 0
		for _, name := range slices.Sorted(maps.Keys(b.Terms)) {
			rows := terms[d.Timeline.Index(name)]
			if len(rows) == 0 || len(b.Terms[name]) != b.count() {
				continue
			}
			if evidence := rewriting(rates, b.Terms[name], b.tally(b.of(d.values(c.Name, rows))), d.Records.Main().Find(c.Name) != nil); evidence != "" {
				flaw.Evidence, rewritten = fmt.Sprintf("in %s, %s", name, evidence), rewritten+1
			}
		}
		if rewritten == termsSeen { // so not only in a leaver's last term
			flaw.Repair = LeaveOut
		}
		if rewritten > 0 {
			flaws = append(flaws, flaw)
		}
	}
	return flaws
}

// rewriting says how one term's counts have changed since the last export, or returns "" if that
// says nothing of who left. Term records may honestly improve, as when a grade comes in late.
func rewriting(r rates, then, now []int, ofTerm bool) string {
	var gained, lost int
	for bin := range then {
		gained, lost = gained+max(0, now[bin]-then[bin]), lost+max(0, then[bin]-now[bin])
	}
	before, students := shares(then)
	after, _ := shares(now)
	riskThen, _ := r.implied(before)
	riskNow, variance := r.implied(after)
	// Records that were added or removed may account for some of the change.
	doubt := math.Abs(float64(gained-lost)) / students * max(slices.Max(r.ofBin)-riskThen, riskThen-slices.Min(r.ofBin))
	change, moved := riskNow-riskThen, min(gained, lost)
	matters := math.Abs(change)-doubt > max(rewrittenSpread*math.Sqrt(variance), sure*math.Sqrt(r.variance(before, after)))
	// Where most values have moved, the column has a new scale.
	if !matters || moved < fewestRewritten || float64(moved) > students/2 || change < 0 && ofTerm {
		return ""
	}
	whose := "leavers"
	if change < 0 {
		whose = "those who stayed"
	}
	return fmt.Sprintf("at least %d students' values differ from the previous run's export, and they changed to values that mark %s", moved, whose)
}
