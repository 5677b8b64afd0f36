// Package calendar says which term of a schedule it is. The operator and the command line both
// ask it, so that they name the same snapshot.
package calendar

import (
	"time"
	_ "time/tzdata" // The image has no zone files, and nor may a laptop.

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// Term is a term and the instant at which it begins.
type Term struct {
	Name  string
	Start time.Time
}

// Calendar is a sequence of terms.
type Calendar interface {
	// Current returns the latest term that began at or before now, if one has.
	Current(now time.Time) (Term, bool)
	// Next returns the first term that begins after now, if one does.
	Next(now time.Time) (Term, bool)
	// Start returns when the term of this name begins, or zero if there can be no such term.
	Start(name string) time.Time
	// Recurs reports whether the terms come from a cron expression.
	Recurs() bool
}

// Frequent reports whether a term begins in each of the twelve months after start, as academic ones
// do not.
func Frequent(c Calendar, start time.Time) bool {
	for ahead := range time.Month(12) {
		month := time.Date(start.Year(), start.Month()+ahead+1, 1, 0, 0, 0, 0, start.Location())
		if term, follows := c.Next(month.Add(-time.Second)); !follows || !term.Start.Before(month.AddDate(0, 1, 0)) {
			return false
		}
	}
	return true
}

// New reads a schedule. Without one there is a single term, which has no name and has always begun.
func New(schedule *v1alpha1.Schedule) (Calendar, error) {
	if schedule == nil {
		return named{{}}, nil
	}
	zone, err := zoneOf(schedule)
	if err != nil {
		return nil, err
	}
	if schedule.Cron != "" {
		return newRecurring("schedule.cron", schedule.Cron, zone)
	}
	return newNamed(schedule.Terms, zone)
}

func zoneOf(schedule *v1alpha1.Schedule) (*time.Location, error) {
	zone, err := time.LoadLocation(schedule.TimeZone)
	if err != nil || zone == time.Local {
		return nil, badinput.Errorf("schedule.timeZone %q is unknown: use an IANA name, such as Asia/Seoul", schedule.TimeZone)
	}
	return zone, nil
}

// instant returns the first moment at which the zone's clocks show wall, given as UTC, or later.
// [time.Date] leaves open which side of a clock change it takes.
func instant(wall time.Time, zone *time.Location) time.Time {
	const day = 24 * time.Hour // No offset reaches a day.
	before := wall.Add(-offset(wall.Add(-day), zone))
	after := wall.Add(-offset(wall.Add(day), zone))
	for _, at := range []time.Time{before, after} {
		if at.Add(offset(at, zone)).Equal(wall) {
			return at.In(zone)
		}
	}
	jump, _ := before.In(zone).ZoneBounds()
	return jump
}

func offset(at time.Time, zone *time.Location) time.Duration {
	_, seconds := at.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}
