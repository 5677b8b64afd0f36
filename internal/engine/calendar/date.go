package calendar

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	isoMonth     = regexp.MustCompile(`^` + fullYear + `-(\d\d)`)
	monthsOfYear = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
)

// ParseDate returns the first term that is not over on a date such as 2019-05-17. Winter, spring,
// summer and fall are a year's four quarters. A date near a term's end may so fall in the next
// term, which is the safe side: nothing is taken for known before it was.
func (c *Calendar) ParseDate(date string) (Term, error) {
	seasons := c.yearsSeasons()
	ends, ok := c.lastMonths(seasons)
	if !ok {
		return Term{}, errors.New("the column holds dates, but the terms' names do not say in which months they run: export the term in place of the date, spelled like those of the records")
	}
	m := isoMonth.FindStringSubmatch(date)
	if m == nil {
		return Term{}, errors.New("the date is not from 1950 to 2059: if it stands for none, leave the cell empty")
	}
	for year, month := number(m[1])-1, number(m[2])+12; ; year, month = year+1, month-12 {
		for i, end := range ends {
			if end >= month {
				return c.term(parts{year, seasons[i]})
			}
		}
	}
}

// yearsSeasons returns every season that a numbered year may have, in order, where that is known.
func (c *Calendar) yearsSeasons() []string {
	switch {
	case len(c.order) > 0:
	case len(c.seasons) > 0:
		return c.seasons
	case c.family == named && c.style.spans:
		return academicYear
	case c.family == named:
		return seasonsOfYear
	case c.family == months:
		return monthsOfYear
	}
	return nil
}

// lastMonths returns the month in which each season ends, counted from the January of its term's
// year, and whether the seasons' names settle that.
func (c *Calendar) lastMonths(seasons []string) (ends []int, ok bool) {
	if c.halves != nil && slices.Equal(seasons, c.halves) {
		return []int{9, 12 + 3}, true // a summer semester ends with September, a winter semester with March
	}
	for i, season := range seasons {
		family, end := familyOf(season)
		if family == named {
			end = 3 * (end + 1)
		} else if family != months {
			return nil, false
		}
		for i > 0 && end <= ends[i-1] {
			end += 12
		}
		ends = append(ends, end)
	}
	if len(ends) == 0 || ends[len(ends)-1] >= ends[0]+12 {
		return nil, false
	}
	// Where Spring 2024 follows Fall 2024, either may lie in 2024, or both, south of the equator.
	// A year that begins in spring does so in the year of its number.
	crosses := ends[len(ends)-1] > 12
	return ends, crosses == c.style.spans || crosses && seasons[0] == "spring"
}
