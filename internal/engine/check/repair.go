package check

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// Flaw is a column that means something else on the roster than in the rows to learn from.
type Flaw struct {
	Check  spec.Check
	Column string
	// Evidence says what shows it.
	Evidence string
	Repair   Repair
	// Incomplete is true when only the newest term seems to be at fault.
	Incomplete bool
}

// Repair is what a run does about a flaw.
type Repair int

// The repairs, each more drastic than the one before.
const (
	// Delay uses a column of term records only from the following term on.
	Delay Repair = iota
	LeaveOut
	// Hold is for a flaw without a sound repair.
	Hold
)

// Flaws are in the order in which they were found. A later one may overrule one of the same column.
type Flaws []Flaw

// Mend adds the found flaws that ask for more than is being done already, and reports whether any of
// them changes the features.
func (d Data) Mend(found Flaws) (flaws Flaws, changed bool) {
	flaws, checks := slices.Clone(d.Flaws), d.checks()
	for _, flaw := range found {
		if slices.Contains(checks.Relax, flaw.Check) {
			flaw.Repair = Hold // which a relaxed check only reports
		}
		sameColumn := func(known Flaw) bool { return table.Fold(known.Column) == table.Fold(flaw.Column) }
		at := slices.IndexFunc(flaws, sameColumn)
		if table.Among(checks.AllowColumns, flaw.Column) || at >= 0 && (flaws[at].Repair >= flaw.Repair || flaw.Repair == Hold) {
			continue
		}
		flaws, changed = append(slices.DeleteFunc(flaws, sameColumn), flaw), changed || flaw.Repair != Hold
	}
	return flaws, changed
}

// Columns returns those that get a repair.
func (flaws Flaws) Columns(repair Repair) (columns []string) {
	for _, flaw := range flaws {
		if flaw.Repair == repair {
			columns = append(columns, flaw.Column)
		}
	}
	return columns
}

// Hindsight returns the repaired flaws that past terms have too.
func (flaws Flaws) Hindsight() Flaws {
	return slices.DeleteFunc(slices.Clone(flaws), func(flaw Flaw) bool { return flaw.Incomplete || flaw.Repair == Hold })
}

// repairOf is the least that mends a column: a history can fall back on its earlier terms.
func (d Data) repairOf(column string) Repair {
	if t, _ := d.Records.Find(column); d.Layout.Career != nil && t == d.Records.Main() && !d.Layout.IsLate(column) || d.Layout.HasEarlierTerms(column) {
		return Delay
	}
	return LeaveOut
}

// flaws says what was done about each flaw. Without most of its columns, a model is not the one asked for.
func (d Data) flaws() (f Findings) {
	const allow = "If it is truly known while a student is enrolled, name it in cohort.checks.allowColumns."
	for _, flaw := range d.Flaws {
		switch flaw.Repair {
		case Delay:
			why := map[bool]string{true: "not to be complete yet", false: "to be filled in afterwards"}[flaw.Incomplete]
			f.add(flaw.Check, false, "Column %q is used only up to the term before, because it seems %s: %s. %s", flaw.Column, why, flaw.Evidence, allow)
		case LeaveOut:
			f.add(flaw.Check, false, "Column %q is left out, because it seems to be filled in or changed afterwards: %s. %s", flaw.Column, flaw.Evidence, allow)
		case Hold:
			f.add(flaw.Check, true, "Column %q means something else on the roster than in the rows to learn from: %s.%s Otherwise name the column in cohort.exclude.",
				flaw.Column, flaw.Evidence, unlikeTraining(d.Records.Schema.Shape))
		}
		f[len(f)-1].Columns, f[len(f)-1].Repairs = []string{flaw.Column}, flaw.Repair != Hold
	}
	if out := d.Flaws.Columns(LeaveOut); len(out) > len(d.Layout.Variables)+len(d.Layout.Tables) {
		f.add(spec.CheckShiftedColumns, true, "Most of the columns had to be left out: %s. Export them as they stood in each term or, if the rest will do, name them in cohort.exclude.", badinput.Quoted(out))
	}
	return f
}
