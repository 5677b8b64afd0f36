package cohort

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// separateMinorTerms makes the timeline of regular terms, and places every term on it.
func (h *history) separateMinorTerms(visitTerms []int32) ([]visit, error) {
	settings := &h.layout.Calendar
	switch small := h.all.smallSeasons(visitTerms); {
	case h.scoring:
	case len(settings.Minor) == 0:
		settings.Minor = small
	case h.options.AsOf == "": // or later terms may have the season
		if err := h.requireMinorSeasons(small); err != nil {
			return nil, err
		}
	}
	h.regular = &timeline{calendar: h.all.calendar}
	places := make([]visit, len(h.all.terms))
	for i, term := range h.all.terms {
		minor := h.all.calendar.IsMinor(term) || term.Year > 0 && slices.Contains(settings.Minor, term.Season)
		if !minor {
			h.regular.terms, h.regular.names = append(h.regular.terms, term), append(h.regular.names, h.all.names[i])
		}
		places[i] = visit{term: h.regular.last(), minor: minor}
	}
	if len(h.regular.terms) == 0 {
		return nil, badinput.Errorf("%s has only minor terms: check cohort.calendar.minor", h.records.Name)
	}
	if h.dateTerms(h.regular); !h.scoring {
		h.layout.Terms = h.regular.names
	}
	return places, nil
}

// requireMinorSeasons refuses a misspelt minor season, which would make everyone who takes a summer
// off seem absent. A season that has not come up yet does no harm.
func (h *history) requireMinorSeasons(small []string) error {
	var found []string
	for _, term := range h.all.terms {
		if h.all.calendar.IsMinor(term) && !slices.Contains(found, term.Season) {
			found = append(found, term.Season)
		}
	}
	unnamed := slices.DeleteFunc(small, func(season string) bool { return slices.Contains(found, season) })
	if len(found) < len(h.layout.Calendar.Minor) && len(unnamed) > 0 {
		return badinput.Errorf("cohort.calendar.minor names a season that %s lacks, but not %s, in which few students enrol: spell the seasons as the terms do",
			h.records.Name, quoted(unnamed))
	}
	return nil
}

// smallSeasons returns the seasons that never had half as many students as the largest term.
func (t *timeline) smallSeasons(terms []int32) []string {
	sizes, largest := make([]int, len(t.terms)), map[string]int{}
	for _, term := range terms {
		sizes[term]++
	}
	for i, term := range t.terms {
		largest[term.Season] = max(largest[term.Season], sizes[i])
	}
	seasons, _ := t.seasons()
	return slices.DeleteFunc(seasons, func(season string) bool { return 2*largest[season] >= slices.Max(sizes) })
}
