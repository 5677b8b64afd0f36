package ledger

import (
	"bytes"
	"fmt"
	"time"
)

// RefreshDue returns the refresh time that the present term's list is for: the schedule's latest, or
// a later one that has had its list, so that no edit of the schedule brings an older list back.
func (p Latest) RefreshDue(present Present, scheduled time.Time) time.Time {
	for _, line := range p.Log {
		if line.Earned() && present.Is(line.Term) && line.Refresh.After(scheduled) {
			scheduled = line.Refresh
		}
	}
	return scheduled
}

// refreshedBy reports whether a run is for a later refresh of the published term than any list so far.
func (p Latest) refreshedBy(run *Manifest) bool {
	front, _ := p.front()
	return front.Term == run.Term && run.Spec.Refresh.After(front.Refresh)
}

// SameButForRefresh reports whether two specs ask for the same list at different times.
func (s Spec) SameButForRefresh(other Spec) bool {
	differ := !s.Refresh.Equal(other.Refresh)
	s.Refresh = other.Refresh
	return differ && bytes.Equal(canonical(s), canonical(other))
}

// pastDay says why a run is older than a list that its own term has had, or returns "".
func (p Latest) pastDay(run *Manifest) string {
	for _, line := range p.Log {
		switch {
		case !line.Earned():
		case line.RosterTerm == run.rosterTerm() && run.Cohort.On != "" && line.On > run.Cohort.On:
			return fmt.Sprintf("its list is that of %s, and the one of %s has been published", run.Cohort.On, line.On)
		case line.Term == run.Term && line.Refresh.After(run.Spec.Refresh):
			return fmt.Sprintf("the list for the later refresh of %s has been published", line.Refresh.Format(time.RFC3339))
		}
	}
	return ""
}
