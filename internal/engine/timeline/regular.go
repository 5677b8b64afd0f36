package timeline

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// Regular is a timeline's regular terms: those in which an absence means something.
type Regular struct {
	Timeline
	// Years are the terms' nominal starts, such as 2024.5, and Starts their first days since 1970:
	// the real ones if they are given, or else nominal too.
	Years  []float64
	Starts []float32
	// Day is the day of each term, from 0, for which a cohort with dates is listed.
	Day int32
	// Places locates each term of the whole timeline.
	Places []Place
}

// Place is a term's index among the regular terms. A minor term has that of the one before, or -1.
type Place struct {
	Term  int32
	Minor bool
}

// Regular sets the minor seasons aside, and spreads the seasons of the given ranks evenly over each
// year. Terms without a year are taken for halves of one.
func (t *Timeline) Regular(minorSeasons []string, ranks []int) (*Regular, error) {
	r := &Regular{Timeline: Timeline{Calendar: t.Calendar, File: t.File, Column: t.Column}}
	for i, term := range t.Terms {
		minor := len(minorSeasons) > 0 && t.Calendar.IsMinor(term) || term.Year > 0 && slices.Contains(minorSeasons, term.Season)
		if !minor {
			year := float64(term.Rank) / 2
			if term.Year > 0 {
				earlier, _ := slices.BinarySearch(ranks, term.Rank)
				year = float64(term.Year) + float64(earlier)/float64(max(1, len(ranks)))
			}
			start, err := t.start(i, year)
			if err != nil {
				return nil, err
			}
			r.Terms, r.Names = append(r.Terms, term), append(r.Names, t.Names[i])
			r.Years, r.Starts = append(r.Years, year), append(r.Starts, start)
		}
		r.Places = append(r.Places, Place{r.Last(), minor})
	}
	if len(r.Terms) == 0 {
		return nil, badinput.Errorf("%s has only minor terms: check cohort.calendar.minor", t.File)
	}
	return r, nil
}

// Age is the years from a term to the latest.
func (r *Regular) Age(term int32) float64 { return r.Years[r.Last()] - r.Years[term] }

// DaysBefore returns dates as days before their terms, which mean the same in every year.
func (r *Regular) DaysBefore(dates []float32, terms []int32) []float32 {
	days := make([]float32, len(dates))
	for i, term := range terms {
		days[i] = r.Starts[max(0, term)] - dates[i]
	}
	return days
}

// SmallSeasons returns the seasons that never had half as many students as the largest term.
func (t *Timeline) SmallSeasons(enrolments []Enrolment) []string {
	sizes, largest := make([]int, len(t.Terms)), map[string]int{}
	for _, e := range enrolments {
		sizes[e.Term]++
	}
	for i, term := range t.Terms {
		largest[term.Season] = max(largest[term.Season], sizes[i])
	}
	seasons, _ := t.Seasons()
	return slices.DeleteFunc(seasons, func(season string) bool { return 2*largest[season] >= slices.Max(sizes) })
}

// RequireMinorSeasons refuses a misspelt minor season, which would make everyone who takes a summer
// off seem absent. A season that has not come up yet does no harm.
func (t *Timeline) RequireMinorSeasons(declared []string, enrolments []Enrolment) error {
	found := map[string]bool{}
	for _, term := range t.Terms {
		if t.Calendar.IsMinor(term) {
			found[term.Season] = true
		}
	}
	unnamed := slices.DeleteFunc(t.SmallSeasons(enrolments), func(season string) bool { return found[season] })
	if len(found) < len(declared) && len(unnamed) > 0 {
		return badinput.Errorf("cohort.calendar.minor names a season that %s lacks, but not %s, in which few students enrol: spell the seasons as the terms do",
			t.File, badinput.Quoted(unnamed))
	}
	return nil
}
