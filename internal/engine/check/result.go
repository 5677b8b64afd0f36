package check

import (
	"fmt"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Result is how one selection's model did.
type Result struct {
	Group string
	// ROCAUC is the chosen candidate's in validation, among that many Dropouts and Others.
	ROCAUC           float64
	Dropouts, Others int
	// ValidatedShare and RosterShare are the shares at or above the threshold, before any capacity.
	ValidatedShare, RosterShare float64
	Roster                      int
}

// Believes checks that a model and its list are believable.
func (ref Reference) Believes(r Result, shape records.Shape) (f Findings) {
	group := ""
	if r.Group != "" {
		group = fmt.Sprintf("Group %q: ", r.Group)
	}
	if noSignal(r.ROCAUC, r.Dropouts, r.Others) {
		f.add(spec.CheckNoSignal, true, "%sThe model is no better than chance: its validation ROC AUC is %.3f, on %d dropouts. Add columns or terms.", group, r.ROCAUC, r.Dropouts)
	}
	if r.ROCAUC >= tooGoodAUC {
		f.add(spec.CheckTooGood, true, "%sThe model is too good to be true: its validation ROC AUC is %.3f. Name the columns that are filled in after a student leaves in cohort.exclude. "+
			"These have the highest ROC AUC alone: %s.", group, r.ROCAUC, ref.suspects)
	}
	// Enrolled students may well be safer than a flat cohort's finished ones, but not than last year's.
	if farMore(r.RosterShare, r.ValidatedShare, r.Roster) || shape != records.Flat && farMore(1-r.RosterShare, 1-r.ValidatedShare, r.Roster) {
		f.add(spec.CheckListedShare, true, "%sThe roster scores unlike earlier students: %.0f%% of it reach validation's threshold, against %.0f%% in validation.%s", group, 100*r.RosterShare, 100*r.ValidatedShare, unlikeTraining(shape))
	}
	return ref.relaxed(f)
}
