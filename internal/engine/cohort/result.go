package cohort

import (
	"fmt"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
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

// CheckResult checks that a model and its list are believable.
func (c *Cohort) CheckResult(r Result) (findings []summary.Finding) {
	add := func(name spec.Check, format string, args ...any) {
		message := fmt.Sprintf(format, args...)
		if r.Group != "" {
			message = fmt.Sprintf("Group %q: %s", r.Group, message)
		}
		findings = append(findings, c.finding(name, message, true))
	}
	if check.NoSignal(r.ROCAUC, r.Dropouts, r.Others) {
		add(spec.CheckNoSignal, "The model is no better than chance: its validation ROC AUC is %.3f, on %d dropouts. Add columns or terms.", r.ROCAUC, r.Dropouts)
	}
	if check.TooGood(r.ROCAUC) {
		add(spec.CheckTooGood, "The model is too good to be true: its validation ROC AUC is %.3f. Exclude the columns that are filled in after a student leaves.", r.ROCAUC)
	}
	// Enrolled students may well be safer than a flat cohort's finished ones, but not than last year's.
	if check.FarMore(r.RosterShare, r.ValidatedShare, r.Roster) || c.Shape != Flat && check.FarMore(1-r.RosterShare, 1-r.ValidatedShare, r.Roster) {
		add(spec.CheckListedShare, c.unlikeTraining("The threshold lists %.0f%% of the roster, against %.0f%% in validation."), 100*r.RosterShare, 100*r.ValidatedShare)
	}
	return findings
}
