package check

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// longAbsences says when far more of those who count as leavers came back than is usual, as after a
// military service, and which horizon fits. Whoever counts one term's absence as leaving knows that many return.
func (d Data) longAbsences() (f Findings) {
	absences := slices.DeleteFunc(d.Absences(yearsToReturn), func(terms int32) bool { return terms == 1 })
	returned := metric.Share(absences, func(terms int32) bool { return terms > 0 })
	after := func(terms int32) float64 {
		return metric.Share(absences, func(other int32) bool { return other == terms })
	}
	var fitting int32
	for terms := max(3, d.Horizon); terms < longestHorizon; terms++ {
		// Each absence is usually far rarer than the next shorter one.
		if share := after(terms); share >= max(oneAbsence, after(terms-1)/2) && surelyDiffers(share, oneAbsence/2, len(absences)) {
			fitting = terms + 1
		}
	}
	if fitting == 0 && returned >= manyReturn && surelyDiffers(returned, manyReturn-2*oneAbsence, len(absences)) {
		back := slices.Sorted(slices.Values(slices.DeleteFunc(absences, func(terms int32) bool { return terms == 0 })))
		fitting = min(longestHorizon, back[len(back)*3/4]+1)
	}
	if fitting > 0 {
		f.add(spec.CheckLongAbsences, true, "%.0f%% of those who count as having left came back later, so the model would learn who takes a break, and not who drops out. "+
			"Set cohort.outcome.absentTerms to %d, or name the statuses of approved leave in cohort.outcome.away.", 100*returned, fitting)
	}
	return f
}
