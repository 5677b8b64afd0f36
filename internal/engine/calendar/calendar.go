// Package calendar puts terms in order, however a registrar spells them: 2024-1, 20241, 2024.1,
// 2013B, Fall 2024, 2024-25 Spring. Where the spelling leaves the order open, it asks.
package calendar

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// Term is a point in a calendar. Two spellings of one term are equal.
type Term struct {
	// Year is 0 when the terms' names hold none.
	Year int
	// Rank orders the terms of one year.
	Rank int
	// Season is what the term shares with the same term of other years.
	Season string
}

// Compare orders terms by time.
func (t Term) Compare(u Term) int {
	return cmp.Or(cmp.Compare(t.Year, u.Year), cmp.Compare(t.Rank, u.Rank))
}

// Calendar reads the terms of one institution.
type Calendar struct {
	order, seasons, minor []string
	style                 style
	family                family
	// halves are a year's two seasons, where only the second is named for two years.
	halves []string
}

// New returns the calendar in which the given names are written. Names that it cannot read are
// left for [Calendar.Parse] to refuse, since its caller knows where they stand.
func New(settings spec.Calendar, names []string) (*Calendar, error) {
	c := &Calendar{order: each(settings.Order, tidy), seasons: each(settings.Seasons, seasonName)}
	if len(c.order) > 0 {
		c.minor = each(settings.Minor, tidy)
		return c, nil
	}
	c.minor = each(settings.Minor, seasonName)
	c.style = styleOf(each(names, tidy))
	spans := map[string]bool{} // by season: whether all its terms are named for two years
	for _, name := range each(names, tidy) {
		if parts, ok := c.style.split(name); ok {
			so, seen := spans[parts.season]
			spans[parts.season] = (so || !seen) && namedSpan.MatchString(name)
		}
	}
	seasons := slices.Sorted(maps.Keys(spans))
	if len(seasons) == 2 && spans[seasons[0]] != spans[seasons[1]] {
		// WS 2024/25 runs over New Year, so it follows SS 2024.
		c.halves = slices.Clone(seasons)
		if spans[seasons[0]] {
			slices.Reverse(c.halves)
		}
	}
	if len(c.seasons) > 0 {
		return c, nil
	}
	err := c.rankSeasons(seasons)
	if err != nil && c.halves != nil {
		c.seasons, err = c.halves, nil
	}
	return c, err
}

// rankSeasons finds the one family that orders all the seasons.
func (c *Calendar) rankSeasons(seasons []string) error {
	for i, season := range seasons {
		family, _ := familyOf(season)
		// Winter 2024 comes before Fall 2024 in Canada, and after it in Korea.
		openWinter := season == "winter" && !c.style.spans
		if len(seasons) > 1 && (family == unordered || openWinter || i > 0 && family != c.family) {
			return askForOrder(seasons)
		}
		c.family = family
	}
	return nil
}

func askForOrder(seasons []string) error {
	const most = 12
	if len(seasons) > most {
		return badinput.Errorf("its values are not terms that can be put in order: check cohort.term, or list the terms in cohort.calendar.order")
	}
	return badinput.Errorf("the seasons %q could come in more than one order: list them in cohort.calendar.seasons, as they follow each other within one numbered year", seasons)
}

// Parse reads one term. Its error does not repeat the name, which may come from a wrong column.
func (c *Calendar) Parse(name string) (Term, error) {
	name = tidy(name)
	if len(c.order) > 0 {
		if rank := slices.Index(c.order, name); rank >= 0 {
			return Term{Rank: rank}, nil
		}
		return Term{}, errors.New("the term is not in cohort.calendar.order: add it")
	}
	parts, ok := c.style.split(name)
	switch {
	case !ok:
		return Term{}, errors.New("the term has no year: spell it like 2024-1 or Fall 2024, or list the terms in cohort.calendar.order")
	case c.style.counted:
		return Term{Rank: parts.year}, nil
	case c.style.spans && withoutSpan(name) == name && parts.season != "fall" && parts.season != "":
		// Spring 2025 could be in 2024-25 or in 2025-26.
		return Term{}, errors.New("the term has one year, and those of the records have two: spell it with both, as in 2024-25")
	}
	return c.term(parts)
}

func (c *Calendar) term(parts parts) (Term, error) {
	if len(c.seasons) > 0 {
		if rank := slices.Index(c.seasons, parts.season); rank >= 0 {
			return Term{parts.year, rank, parts.season}, nil
		}
		return Term{}, errors.New("the term's season is not in cohort.calendar.seasons: add it")
	}
	family, rank := familyOf(parts.season)
	if family != c.family {
		return Term{}, errors.New("the term is not spelled like those of the records: spell all terms one way")
	}
	if family == named && c.style.spans {
		rank = 1 + slices.Index(academicYear, parts.season)
	}
	return Term{parts.year, rank, parts.season}, nil
}

// IsMinor reports whether the settings declare the term's season minor or, for terms without a
// year, the term itself.
func (c *Calendar) IsMinor(t Term) bool {
	switch {
	case len(c.order) > 0:
		return slices.Contains(c.minor, c.order[t.Rank])
	case c.style.counted:
		return slices.Contains(c.minor, strconv.Itoa(t.Rank))
	}
	return slices.Contains(c.minor, t.Season)
}

func tidy(name string) string {
	name = strings.Join(strings.Fields(strings.ToLower(name)), " ")
	// A column of codes with gaps often passes through floating point, and comes out as 20241.0.
	return floatCode.ReplaceAllString(name, "$1")
}

func each(names []string, change func(string) string) []string {
	changed := make([]string, len(names))
	for i, name := range names {
		changed[i] = change(name)
	}
	return changed
}
