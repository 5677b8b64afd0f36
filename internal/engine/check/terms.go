package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// terms compares each term's census with that of its season before.
func (d Data) terms() (f Findings) {
	shape, outcome := d.Records.Schema.Shape, d.Spec.Outcome
	if shape == records.Flat {
		return nil
	}
	if message, recent := breaks(d.Census); message != "" {
		f.add(spec.CheckOutcomeBreak, recent, "%s", message)
	}
	if len(outcome.Dropout) == 0 && !outcome.NoGraduates && !slices.ContainsFunc(d.Careers, label.Career.Graduated) {
		f.add(spec.CheckOutcomeBreak, true, "Nobody has a degree in %q, so graduates would count as dropouts. Export the degrees or, if there are none yet, set cohort.outcome.noGraduates.",
			cmp.Or(outcome.DegreeTerm, outcome.Column))
	}
	if message := shrunk(d.Census); message != "" && !d.Found.has(spec.CheckRosterSize) && (d.Records.Roster == nil || shape == records.History) {
		f.add(spec.CheckRosterSize, true, "%s", message)
	}
	if len(d.Roster) == 0 {
		f.add(spec.CheckRosterSize, true,
			"Every student of %s has a degree or a final status, so nobody is left to list. If a status also covers enrolled students, name it in cohort.outcome.unresolved.", d.Census.Now().Name)
	}
	return f
}

// breaks names the terms whose leaving or completion rate broke with that of the same season in the
// years before, and reports whether any is recent. The last term is the roster's.
func breaks(terms label.Census) (message string, recent bool) {
	var (
		leaving, completion = map[string][]float64{}, map[string][]float64{}
		names, details      []string
	)
	for _, t := range terms[:len(terms)-1] {
		if t.Ignored || t.Students == 0 {
			continue
		}
		var faults []string
		if t.Known > 0 {
			rate := float64(t.Leavers) / float64(t.Known)
			if usual, ok := label.Usual(leaving[t.Season]); ok && leavingBreaks(rate, usual, t.Known, len(leaving[t.Season])) {
				faults = append(faults, fmt.Sprintf("%.1f%% left against a usual %.1f%%", 100*rate, 100*usual))
			}
			leaving[t.Season] = append(leaving[t.Season], rate)
		}
		// Completions rise while the first recorded classes age, so only a fall is a break. It never
		// becomes the usual rate, because students do not stop graduating.
		rate := float64(t.Graduates) / float64(t.Students)
		if usual, ok := label.Usual(completion[t.Season]); ok && surelyDiffers(rate, usual, t.Students) && exceeds(usual, rate, completionOdds) {
			faults = append(faults, fmt.Sprintf("%.1f%% graduated against a usual %.1f%%", 100*rate, 100*usual))
		} else {
			completion[t.Season] = append(completion[t.Season], rate)
		}
		if len(faults) > 0 {
			names, details = append(names, t.Name), append(details, fmt.Sprintf("in %s, %s", t.Name, strings.Join(faults, " and ")))
			recent = recent || t.Age <= recentYears
		}
	}
	if len(names) == 0 {
		return "", false
	}
	const mostDetails = 3
	return fmt.Sprintf("The share of students who left or graduated is far from the usual in %s: %s. Repair the records, or keep those terms out with cohort.excludeTerms or cohort.trainFrom.",
		strings.Join(names, ", "), strings.Join(details[max(0, len(details)-mostDetails):], "; ")), recent
}

// leavingBreaks compares the leaving rate of some students with the usual one of so many earlier years.
// Records that begin with an entering class begin with the students who leave most, so in their first
// years only a steep fall is a break.
func leavingBreaks(rate, usual float64, students, years int) bool {
	factor := float64(leavingOdds)
	if rate < usual && years < recentYears {
		factor = completionOdds
	}
	years = min(years, recentYears) // chance moves the usual rate too
	return surelyDiffers(rate, usual, students*years/(years+1)) && exceeds(max(rate, usual), min(rate, usual), factor)
}

// shrunk says whether the last term has far fewer students than its season usually has, or returns "".
func shrunk(terms label.Census) string {
	now := terms.Now()
	if usual, ok := terms.Usual(func(t label.Term) float64 { return float64(t.Students) }); ok && tooFew(now.Students, int(usual)) {
		return fmt.Sprintf("%s has %d students, against a usual %d. Look for a filter or an interrupted export.", now.Name, now.Students, int(usual))
	}
	return ""
}
