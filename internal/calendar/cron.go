package calendar

import (
	"math/bits"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// dateAndTime names the terms of an expression that can match twice in a day.
const dateAndTime = "2006-01-02T1504"

// recurring matches its expression against wall time, where no hour is skipped or repeated, and
// only then places a match in the zone. So each match is one term, whatever the clocks do.
type recurring struct {
	matches *cron.SpecSchedule
	zone    *time.Location
	layout  string
}

func newRecurring(field, expression string, zone *time.Location) (Calendar, error) {
	if strings.Contains(expression, "TZ=") {
		return nil, badinput.Errorf("%s holds a time zone: move it to schedule.timeZone", field)
	}
	// A day of the month and a weekday mean either, as in a CronJob. Leap days can be 8 years apart.
	parser := cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom).
		WithMaxSearchYears(8)
	parsed, err := parser.Parse("TZ=UTC " + expression)
	if err != nil {
		return nil, badinput.Errorf(`%s %q: %v: write five fields, such as "0 6 2 3,9 *"`, field, expression, err)
	}
	matches, ok := parsed.(*cron.SpecSchedule)
	if !ok || matches.Next(time.Unix(0, 0)).IsZero() {
		return nil, badinput.Errorf(`%s %q names no date: write five fields, such as "0 6 2 3,9 *"`, field, expression)
	}
	layout := dateAndTime
	if bits.OnesCount64(matches.Minute) == 1 && bits.OnesCount64(matches.Hour) == 1 {
		layout = time.DateOnly
	}
	return recurring{matches, zone, layout}, nil
}

// upcoming returns the wall time of the first term that begins after now.
func (r recurring) upcoming(now time.Time) time.Time {
	wall := r.matches.Next(now.UTC().Add(offset(now, r.zone)))
	// During a repeated hour, the matches in the rest of it have begun already.
	for !wall.IsZero() && !instant(wall, r.zone).After(now) {
		wall = r.matches.Next(wall)
	}
	return wall
}

func (r recurring) term(wall time.Time) (Term, bool) {
	if wall.IsZero() {
		return Term{}, false
	}
	return Term{wall.Format(r.layout), instant(wall, r.zone)}, true
}

func (r recurring) Current(now time.Time) (Term, bool) {
	return r.term(r.matches.Prev(r.upcoming(now)))
}

func (r recurring) Next(now time.Time) (Term, bool) { return r.term(r.upcoming(now)) }

// Start also places the terms of an earlier expression, since their names are dates too.
func (r recurring) Start(name string) time.Time {
	wall, err := time.Parse(dateAndTime[:min(max(len(name), len(time.DateOnly)), len(dateAndTime))], name)
	if err != nil {
		return time.Time{}
	}
	if term, _ := r.term(r.matches.Next(wall.Add(-time.Second))); term.Name == name {
		return term.Start
	}
	return instant(wall, r.zone)
}

func (recurring) Recurs() bool { return true }
