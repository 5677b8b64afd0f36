package summary

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// RangeProbability is how often a list's range holds the coverage that it then reaches.
const RangeProbability = 0.9

// Range is the lowest and the highest of some shares.
type Range [2]float64

// Holds reports whether a share lies in the range.
func (r Range) Holds(share float64) bool { return r[0] <= share && share <= r[1] }

// String spells the range, such as "74% to 86%".
func (r Range) String() string { return fmt.Sprintf("%.0f%% to %.0f%%", 100*r[0], 100*r[1]) }

// Reach spells the list's coverage, such as "about 80% (74% to 86%)".
func (l List) Reach() string {
	switch {
	case l.CoverageRange != nil:
		return fmt.Sprintf("about %.0f%% (%s)", 100*l.ExpectedCoverage, l.CoverageRange)
	case l.CoverageByRisk > 0:
		return Range{min(l.ExpectedCoverage, l.CoverageByRisk), max(l.ExpectedCoverage, l.CoverageByRisk)}.String()
	}
	return fmt.Sprintf("about %.0f%%", 100*l.ExpectedCoverage)
}

// Decision says in a sentence what the run asks of counsellors.
func (r *Run) Decision() string {
	p, list := message.NewPrinter(language.English), r.List
	switch {
	case list.Roster == 0:
		return "A model was selected, but the snapshot has no enrolled students to score, so nobody is listed."
	case list.Size == 0:
		return p.Sprintf("None of the %d students reaches the threshold, so nobody is listed.", list.Roster)
	}
	decision := p.Sprintf("Contact these %d of %d students; expect to reach %s of those who will leave.", list.Size, list.Roster, list.Reach())
	if r.Cohort.Retrospective {
		decision += " This run is retrospective: these students' outcomes are already known."
	}
	return decision
}

// Percent spells a share as a run's sentences and tables do, such as "70.0%".
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
