package check

import (
	"fmt"
	"slices"
	"strings"
)

// Term is the census of one regular term.
type Term struct {
	Name, Season string
	// Age is the years from this term to the roster's.
	Age float64
	// Ignored is true for a term that is not learned from.
	Ignored bool
	// Graduates are among the Students, and Leavers among those whose outcome is Known.
	Students, Graduates, Known, Leavers int
	// Returning are those of the Students who have an earlier record. Only a history counts them.
	Returning int
}

// Breaks names the terms whose leaving or completion rate broke with that of the same season in the
// years before, and reports whether any is recent. The last term is the roster's.
func Breaks(terms []Term) (message string, recent bool) {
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
			if usual, ok := baseline(leaving[t.Season]); ok && surelyDiffers(rate, usual, t.Known) && exceeds(max(rate, usual), min(rate, usual), leavingOdds) {
				faults = append(faults, fmt.Sprintf("%.1f%% left against a usual %.1f%%", 100*rate, 100*usual))
			}
			leaving[t.Season] = append(leaving[t.Season], rate)
		}
		// Completions rise while the first recorded classes age, so only a fall is a break. It never
		// becomes the usual rate, because students do not stop graduating.
		rate := float64(t.Graduates) / float64(t.Students)
		if usual, ok := baseline(completion[t.Season]); ok && surelyDiffers(rate, usual, t.Students) && exceeds(usual, rate, completionOdds) {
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
	return fmt.Sprintf("Outcome rates break in %s: %s. Repair the records, or keep those terms out with cohort.excludeTerms or cohort.trainFrom.",
		strings.Join(names, ", "), strings.Join(details[max(0, len(details)-mostDetails):], "; ")), recent
}

// DegreesIn reports whether the last term has its degrees: at least half of its season's usual
// share, since a few are often entered early.
func DegreesIn(terms []Term) bool {
	now := terms[len(terms)-1]
	var rates []float64
	for _, t := range terms[:len(terms)-1] {
		if t.Season == now.Season && t.Students > 0 {
			rates = append(rates, float64(t.Graduates)/float64(t.Students))
		}
	}
	usual, _ := baseline(rates)
	return now.Graduates > 0 && float64(now.Graduates) >= degreesInShare*usual*float64(now.Students)
}

// baseline is the median of the latest values.
func baseline(values []float64) (float64, bool) {
	if len(values) == 0 {
		return 0, false
	}
	latest := slices.Sorted(slices.Values(values[max(0, len(values)-baselineTerms):]))
	return (latest[len(latest)/2] + latest[(len(latest)-1)/2]) / 2, true
}

// Shrunk says whether the last term has far fewer students, or returning students, than its season
// usually has, or returns "".
func Shrunk(terms []Term) string {
	now := terms[len(terms)-1]
	var sizes, returning []float64
	for _, t := range terms[:len(terms)-1] {
		if t.Season == now.Season {
			sizes, returning = append(sizes, float64(t.Students)), append(returning, float64(t.Returning))
		}
	}
	if usual, ok := baseline(sizes); ok && TooFew(now.Students, int(usual)) {
		return fmt.Sprintf("%s has %d students, against a usual %d. Look for a filter or an interrupted export.", now.Name, now.Students, int(usual))
	}
	if usual, ok := baseline(returning); ok && TooFew(now.Returning, int(usual)) {
		return fmt.Sprintf("Only %d students of %s have an earlier record, against a usual %d. Check that its ids are spelled as before, leading zeros included.",
			now.Returning, now.Name, int(usual))
	}
	return ""
}
