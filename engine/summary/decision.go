package summary

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Decision says in a sentence what the run asks of counsellors.
func (r *Run) Decision() string {
	p, list := message.NewPrinter(language.English), r.List
	switch {
	case list.Roster == 0:
		return "A model was selected, but the snapshot has no enrolled students to score, so nobody is listed."
	case list.Size == 0:
		return p.Sprintf("None of the %d students reaches the threshold, so nobody is listed.", list.Roster)
	}
	decision := p.Sprintf("Contact these %d of %d students; expect to reach about %.0f%% of those who will leave.",
		list.Size, list.Roster, 100*list.ExpectedCoverage)
	if r.Cohort.Retrospective {
		decision += " This run is retrospective: these students' outcomes are already known."
	}
	return decision
}
