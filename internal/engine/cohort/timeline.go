package cohort

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

const mostTerms = 1000

// timeline is terms in their order.
type timeline struct {
	calendar *calendar.Calendar
	terms    []calendar.Term
	names    []string  // in the data's own spelling
	years    []float64 // each term's nominal start, such as 2024.5
}

// timeless is the timeline of a flat cohort.
func timeless() *timeline {
	return &timeline{terms: []calendar.Term{{}}, names: []string{""}, years: []float64{0}}
}

// readTerms returns a sheet's terms, and each row's index among them. A file to score also gets
// the model's terms before its latest.
func (l *loader) readTerms(s *sheet) (*timeline, []int32, error) {
	settings, columns := l.layout.Calendar, []string{l.spec.Term}
	if settings.SeasonColumn != "" {
		columns = append(columns, settings.SeasonColumn)
	}
	k, err := idOf(s, columns)
	if err != nil {
		return nil, nil, err
	}
	codes, names := k[0].Codes, k[0].Levels
	if len(k) > 1 {
		codes, names = encode(s.Rows, func(row int) string { return k[0].At(int32(row)) + " " + k[1].At(int32(row)) })
	}
	if len(names) > mostTerms {
		return nil, nil, badinput.Errorf("%s, column %q: %d terms are more than the limit of %d; check cohort.term", s.Name, l.spec.Term, len(names), mostTerms)
	}
	t := &timeline{}
	if t.calendar, err = calendar.New(settings, slices.Concat(names, l.layout.Terms)); err != nil {
		if len(l.layout.Terms) > 0 {
			err = fmt.Errorf("the terms are not spelled like the model's: spell them like %q", l.layout.Terms[0])
		}
		return nil, nil, badinput.Errorf("%s, column %q: %w", s.Name, l.spec.Term, err)
	}
	terms, err := parseTerms(s, Attribute{Name: l.spec.Term, Codes: codes, Levels: names}, t.calendar.Parse)
	if err != nil {
		return nil, nil, err
	}
	spelling := map[calendar.Term]string{}
	for code, term := range slices.Backward(terms) {
		spelling[term] = names[code]
	}
	latest := slices.MaxFunc(terms, calendar.Term.Compare)
	for _, name := range l.layout.Terms {
		if term, err := t.calendar.Parse(name); err == nil && term.Compare(latest) < 0 {
			spelling[term] = name
		}
	}
	t.terms = slices.SortedFunc(maps.Keys(spelling), calendar.Term.Compare)
	for _, term := range t.terms {
		t.names = append(t.names, spelling[term])
	}
	indexes := make([]int32, len(terms))
	for code, term := range terms {
		indexes[code] = t.from(term)
	}
	return t, dataset.Gather(indexes, codes), nil
}

// parseTerms reads each level of a column.
func parseTerms(s *sheet, a Attribute, parse func(string) (calendar.Term, error)) ([]calendar.Term, error) {
	terms := make([]calendar.Term, len(a.Levels))
	for code, name := range a.Levels {
		var err error
		if terms[code], err = parse(name); err != nil {
			return nil, badinput.Errorf("%s, column %q: %w", s.where(slices.Index(a.Codes, int32(code))), a.Name, err)
		}
	}
	return terms, nil
}

// reads reports whether a name is spelled like the timeline's terms.
func (t *timeline) reads(name string) bool {
	_, err := t.calendar.Parse(name)
	return err == nil
}

// from returns the index of the first term that is not before the given one.
func (t *timeline) from(term calendar.Term) int32 {
	at, _ := slices.BinarySearchFunc(t.terms, term, calendar.Term.Compare)
	return int32(at)
}

// index finds a term by any of its spellings, and is -1 for one that the timeline lacks.
func (t *timeline) index(name string) int32 {
	if t.calendar == nil {
		return 0
	}
	term, err := t.calendar.Parse(name)
	if err != nil {
		return -1
	}
	return int32(slices.Index(t.terms, term))
}

func (t *timeline) last() int32 { return int32(len(t.terms) - 1) }

// following returns the year and rank of the term that will come after the last.
func (t *timeline) following() calendar.Term {
	last := t.terms[t.last()]
	_, ranks := t.seasons()
	switch next := slices.Index(ranks, last.Rank) + 1; {
	case len(ranks) == 0:
		return calendar.Term{Rank: last.Rank + 1}
	case next == len(ranks):
		return calendar.Term{Year: last.Year + 1, Rank: ranks[0]}
	default:
		return calendar.Term{Year: last.Year, Rank: ranks[next]}
	}
}

func (t *timeline) inSeason(term int32) bool {
	return t.terms[term].Season == t.terms[t.last()].Season
}

// seasons returns the terms' seasons in their order within a year.
func (t *timeline) seasons() (names []string, ranks []int) {
	byRank := map[int]string{}
	for _, term := range t.terms {
		if term.Year > 0 {
			byRank[term.Rank] = term.Season
		}
	}
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		names, ranks = append(names, byRank[rank]), append(ranks, rank)
	}
	return names, ranks
}

// date spreads the seasons of the given ranks evenly over each year. Terms without a year are
// taken for halves of one.
func (t *timeline) date(ranks []int) {
	t.years = make([]float64, len(t.terms))
	for i, term := range t.terms {
		t.years[i] = float64(term.Rank) / 2
		if term.Year > 0 {
			earlier, _ := slices.BinarySearch(ranks, term.Rank)
			t.years[i] = float64(term.Year) + float64(earlier)/float64(max(1, len(ranks)))
		}
	}
}

// census returns the terms with nobody counted yet.
func (t *timeline) census() []check.Term {
	census := make([]check.Term, len(t.terms))
	for i, term := range t.terms {
		census[i] = check.Term{Name: t.names[i], Season: term.Season, Age: t.years[t.last()] - t.years[i]}
	}
	return census
}

// daysBefore turns dates into days before their term, which mean the same in every year.
func (t *timeline) daysBefore(dates []float32, terms []int32) {
	for i, term := range terms {
		dates[i] = float32(int((t.years[term]-1970)*365.25)) - dates[i]
	}
}

// learnable reports for each term whether trainFrom and excludeTerms let it be learned from.
func (l *loader) learnable(t *timeline) ([]bool, error) {
	allowed := slices.Repeat([]bool{true}, len(t.terms))
	if from := l.spec.TrainFrom; from != "" {
		term, err := t.calendar.Parse(from)
		if err != nil {
			return nil, badinput.Errorf("cohort.trainFrom %q: %w", from, err)
		}
		clear(allowed[:t.from(term)])
	}
	for _, name := range l.spec.ExcludeTerms {
		if _, err := t.calendar.Parse(name); err != nil {
			return nil, badinput.Errorf("cohort.excludeTerms %q: %w", name, err)
		}
		if at := t.index(name); at >= 0 {
			allowed[at] = false
		}
	}
	return allowed, nil
}

// dateTerms gives the terms their nominal years, with the seasons that the model was trained on.
func (l *loader) dateTerms(t *timeline) {
	if !l.scoring {
		_, l.layout.SeasonRanks = t.seasons()
	}
	t.date(l.layout.SeasonRanks)
}
