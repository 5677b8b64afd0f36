package label

import "github.com/dropout-operator/dropout-operator/internal/engine/dataset"

// known is whether a student left after a term, whether or not that is learned from.
type known struct {
	student, term int32
	left          bool
	// absent is the number of regular terms after which a leaver came back, or 0.
	absent int32
}

// Outcomes reports, by key, whether each student of a past term left. It holds those whose outcome
// is known. A flat cohort ignores the term, and knows nobody without cohort.id, since row numbers
// mean nothing in another snapshot.
func (l *Labels) Outcomes(term string) map[string]bool {
	at, outcomes := l.Timeline.Index(term), map[string]bool{}
	for _, k := range l.known {
		if k.term == at {
			outcomes[l.keys[k.student]] = k.left
		}
	}
	return outcomes
}

// Absences returns, for each leaver of a term that is learned from and at least so many years old,
// the number of regular terms after which they came back, or 0.
func (l *Labels) Absences(years float64) (absences []int32) {
	for _, k := range l.known {
		if term := l.Census[k.term]; k.left && !term.Ignored && term.Age >= years {
			absences = append(absences, k.absent)
		}
	}
	return absences
}

// KnownTerms returns the terms whose outcomes are known, oldest first.
func (l *Labels) KnownTerms() (names []string) {
	for _, term := range l.Census {
		if term.Known > 0 && term.Name != "" {
			names = append(names, term.Name)
		}
	}
	return names
}

// Spelling returns a term, given in any spelling, as the data spells it, or "" if it has no such term.
func (l *Labels) Spelling(term string) string {
	return dataset.Pick(l.Timeline.Names, []int32{l.Timeline.Index(term)}, "")[0]
}

// Precedes reports whether a term, in any spelling, came before the roster's. No term does in a
// flat cohort.
func (l *Labels) Precedes(term string) bool {
	at := l.Timeline.Index(term)
	return at >= 0 && at < l.Timeline.Last()
}
