package calendar

import (
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// Refreshes are the times at which a term's list is made afresh. The zero value has none.
type Refreshes struct{ times Calendar }

// NewRefreshes reads schedule.refresh.
func NewRefreshes(schedule *v1alpha1.Schedule) (Refreshes, error) {
	if schedule == nil || schedule.Refresh == "" {
		return Refreshes{}, nil
	}
	zone, err := zoneOf(schedule)
	if err != nil {
		return Refreshes{}, err
	}
	times, err := newRecurring("schedule.refresh", schedule.Refresh, zone)
	return Refreshes{times}, err
}

// Latest returns the last refresh time up to now, in UTC, or zero if none has come since the term began.
// Those before it are past, so an outage across several leaves one.
func (r Refreshes) Latest(term Term, now time.Time) time.Time {
	if r.times == nil {
		return time.Time{}
	}
	if latest, ok := r.times.Current(now); ok && latest.Start.After(term.Start) {
		return latest.Start.UTC()
	}
	return time.Time{}
}

// Next returns the first refresh time after now, or zero if there is none.
func (r Refreshes) Next(now time.Time) time.Time {
	if r.times == nil {
		return time.Time{}
	}
	next, _ := r.times.Next(now)
	return next.Start
}
