package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	academic "github.com/dropout-operator/dropout-operator/internal/engine/calendar"
)

// Present is the scheduled term that runs are now made for.
type Present struct {
	calendar.Term
	// FormerNames are those that the term had before it was renamed.
	FormerNames []string
	// Schedule places the other terms. Without one they are in the order of their publication.
	Schedule calendar.Calendar
}

// Is reports whether the term has or had this name.
func (p Present) Is(name string) bool { return name == p.Name || slices.Contains(p.FormerNames, name) }

// startOf returns when a term begins by today's schedule, or zero if that does not have it.
func (p Present) startOf(term string) time.Time {
	if p.Is(term) {
		return p.Start
	}
	if p.Schedule == nil {
		return time.Time{}
	}
	return p.Schedule.Start(term)
}

// Present reads a schedule's current term in the light of what has been published and run, since
// the schedule may have been edited. cronSince is when its expression, if it has one, was set.
func (p Latest) Present(schedule calendar.Calendar, current calendar.Term, cronSince time.Time, runs []*Manifest) Present {
	present := Present{Term: current, Schedule: schedule}
	if current.Name == "" {
		return present
	}
	if front, _ := p.front(); schedule.Recurs() {
		published := calendar.Term{Name: front.Term, Start: front.TermStart}
		if published.Start.IsZero() {
			published.Start = schedule.Start(front.Term)
		}
		if front.Term != current.Name && restates(schedule, current, published, cronSince) {
			present.Term = published
		}
		return present
	}
	// A term that has left the schedule is this one if it began at the same time or, where the log
	// does not say when it began, if its run was made in this one.
	for _, run := range runs {
		if run.Term == "" || run.Spec.AsOf != "" || !present.startOf(run.Term).IsZero() {
			continue
		}
		logged, _ := p.Log.Last(func(line Publication) bool { return line.Term == run.Term })
		if logged.TermStart.Equal(current.Start) || logged.TermStart.IsZero() && !run.Created.Before(current.Start) {
			present.FormerNames = append(present.FormerNames, run.Term)
		}
	}
	return present
}

// restates reports whether a cron expression's current match is no new term, but the published one
// under another date: it is no later, or it was past when the expression was set and no match is nearer.
func restates(schedule calendar.Calendar, current, published calendar.Term, cronSince time.Time) bool {
	if published.Start.IsZero() {
		return false
	}
	before, _ := schedule.Current(published.Start)
	after, _ := schedule.Next(published.Start)
	nearest := after.Name == current.Name && after.Start.Sub(published.Start) < published.Start.Sub(before.Start)
	return !current.Start.After(published.Start) || nearest && current.Start.Before(cronSince)
}

// front returns the publication that took the list furthest along the schedule.
func (p Latest) front() (Publication, bool) {
	return p.Log.Last(func(line Publication) bool { return line.Earned() && line.Term != "" })
}

// compare says whether a scheduled term comes before (-1), at (0) or after (+1) the published one.
// Where an edit has moved either term, it is before if it is so by the old dates or the new.
func (p Latest) compare(term string, present Present) int {
	front, exists := p.front()
	switch {
	case term == "" || term == front.Term:
		return 0
	case !exists:
		return +1
	}
	start, frontStart := present.startOf(term), front.TermStart
	logged, left := p.Log.Last(func(line Publication) bool { return line.Earned() && line.Term == term })
	if !logged.TermStart.IsZero() && (start.IsZero() || logged.TermStart.Before(start)) {
		start = logged.TermStart
	}
	if now := present.startOf(front.Term); now.After(frontStart) {
		frontStart = now
	}
	switch {
	case !start.IsZero() && !frontStart.IsZero():
		return start.Compare(frontStart)
	case left || start.IsZero() && term != present.Name:
		return -1
	}
	return +1
}

// PastTerm says why a scheduled term can get no more lists, or returns "".
func (p Latest) PastTerm(term string, present Present) string {
	if p.compare(term, present) >= 0 {
		return ""
	}
	front, _ := p.front()
	why := fmt.Sprintf("term %s comes before %s, whose list has been published", term, front.Term)
	if term == present.Name && !front.TermStart.IsZero() && present.startOf(front.Term).IsZero() {
		why += fmt.Sprintf(" (a new name for that term must keep its start, %s)", front.TermStart.In(present.Start.Location()).Format("2006-01-02T15:04:05"))
	}
	return why
}

// PastRoster says why a roster of this academic term can get no more lists, or returns "".
func (p Latest) PastRoster(term string, cohort spec.Cohort) string {
	front, _ := p.Log.Last(func(line Publication) bool { return line.Earned() && line.RosterTerm != "" })
	var settings spec.Calendar
	if cohort.Calendar != nil {
		settings = *cohort.Calendar
	}
	if !academic.Before(settings, term, front.RosterTerm) {
		return ""
	}
	return fmt.Sprintf("its students are those of %s, and the list for %s has been published", term, front.RosterTerm)
}

// Behind says why publishing a run would move the list back to an earlier term or day, or returns "".
// Only a pin may do that.
func (p Latest) Behind(run *Manifest, present Present) string {
	return cmp.Or(p.PastTerm(run.Term, present), p.PastRoster(run.rosterTerm(), run.Spec.Cohort), p.pastDay(run))
}
