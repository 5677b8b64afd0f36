package guess

import (
	"regexp"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// serial is how ids look, and amounts do not.
var serial = regexp.MustCompile(`^(\d{6,}|[\w-]*(\pL[\w-]*\d|\d[\w-]*\pL)[\w-]*)$`)

func (c *Column) serial() bool {
	return len(c.Levels) >= 20 && metric.Share(c.Levels, serial.MatchString) > 0.9
}

// ID finds the column that identifies a student. Being unique is no sign of that, since a row
// counter is unique too. Others are the columns of the other files.
func ID(columns, others []*Column) Guess {
	terms := where(columns, func(c *Column) bool { return c.terms != nil })
	ranked, signs := rank(where(columns, func(c *Column) bool {
		return idWords.in(c.Name) || len(c.Levels) >= max(20, len(c.Codes)/100) && !c.fractional() && !c.dated()
	}), func(c *Column) int {
		joined := slices.ContainsFunc(Join(c, others).Columns, func(o *Column) bool { return 100*len(o.Levels) >= 99*len(o.Codes) })
		rows := GroupBy(c)
		oncePerTerm := slices.ContainsFunc(terms, func(term *Column) bool { return rows.keyedBy(term) })
		return count(idWords.in(c.Name), c.serial(), joined && rows != nil, oncePerTerm)
	})
	if !slices.ContainsFunc(ranked, func(c *Column) bool { return signs[c] > 0 || 20*len(c.Levels) >= len(c.Codes) }) && len(terms)+len(others) == 0 {
		return Guess{Sure: true}
	}
	rivalled := slices.ContainsFunc(ranked, func(c *Column) bool { return signs[c] == signs[ranked[0]] && len(c.Levels) != len(ranked[0].Levels) })
	return Guess{ranked, len(ranked) > 0 && !rivalled && (signs[ranked[0]] >= min(2, len(ranked)) || idWords.in(ranked[0].Name))}
}

// Join finds the column of another file that holds the same ids, whatever its name.
func Join(id *Column, columns []*Column) Guess {
	ids := map[string]bool{}
	for _, level := range id.Levels {
		ids[table.Level(level)] = true
	}
	ranked, shared := rank(columns, func(c *Column) int {
		return len(where(c.Levels, func(level string) bool { return ids[table.Level(level)] }))
	})
	// One of the two files may cover far fewer students than the other.
	ranked = where(ranked, func(c *Column) bool {
		return 2*shared[c] > min(len(ids), len(c.Levels)) && 2*shared[c] >= shared[ranked[0]]
	})
	if at := slices.IndexFunc(ranked, func(c *Column) bool { return table.Fold(c.Name) == table.Fold(id.Name) }); at >= 0 {
		return Guess{ranked[at : at+1], true}
	}
	// Small numbers are shared by chance, as with a row counter.
	return Guess{ranked, len(ranked) == 1 && (id.serial() || idWords.in(ranked[0].Name))}
}

// Term finds the column of terms through which students move. Where hardly anybody has rows in two
// terms, see [LatestOpen].
func Term(students Groups, columns []*Column) Guess {
	undated := !slices.ContainsFunc(columns, (*Column).holdsTerms)
	ranked, _ := rank(where(columns, func(c *Column) bool {
		timely := c.dated() || termWords.in(c.Name) || undated && len(c.Levels) <= 100 && students.keyedBy(c)
		return timely && c.complete() && 10*len(c.Levels) <= len(c.Codes) && 50*students.varying(c) > len(c.Codes)-students.Repeats()
	}), func(c *Column) int { return count(c.holdsTerms())*len(c.Codes) - students.Split(c).Repeats() })
	if len(ranked) == 0 {
		return Guess{Sure: true}
	}
	best := ranked[0]
	visits := students.Split(best)
	finest := !slices.ContainsFunc(ranked, func(c *Column) bool { return c.holdsTerms() && visits.varying(c) > 0 })
	return Guess{ranked, best.terms != nil && finest && 2*students.varying(best) > len(students)}
}

// LatestOpen finds the column of terms whose latest holds all the rows that have no outcome yet. A
// year of entry does not, since the enrolled students entered in several. Beside rows by course,
// any column of terms may be theirs.
func LatestOpen(columns []*Column, open []int32, byCourse bool) Guess {
	terms, _ := rank(where(columns, func(c *Column) bool { return c.holdsTerms() && c.complete() && len(c.Levels) > 2 }), func(*Column) int { return 0 })
	found := where(terms, func(c *Column) bool {
		latest := slices.MaxFunc(c.terms, calendar.Term.Compare)
		return metric.Share(open, func(row int32) bool { return c.Codes[row] < 0 || c.terms[c.Codes[row]] == latest }) == 1
	})
	if len(found) == 0 && byCourse {
		return Guess{terms, len(terms) == 0}
	}
	return Guess{found, len(found) < 2}
}

// Season finds the column that completes a term, where the term's own column holds only the year.
func Season(students Groups, year *Column, columns []*Column) Guess {
	if year.terms == nil || slices.ContainsFunc(year.terms, func(t calendar.Term) bool { return t.Season != "" }) {
		return Guess{Sure: true}
	}
	years := students.Split(year)
	ranked, signs := rank(where(columns, func(c *Column) bool {
		return len(c.Levels) <= 6 && c.complete() && 2*years.varying(c) > len(years)
	}), func(c *Column) int {
		// "Fall 24" reads as a term, and "Art 24" does not.
		named := metric.Share(c.Levels, func(season string) bool { return datedTerm(season+" 24").Year > 0 }) > 0.5
		return 2*count(named) + count(termWords.in(c.Name), termWords.in(c.Name) && years.keyedBy(c))
	})
	return Guess{ranked, len(ranked) == 0 || signs[ranked[0]] >= 2 && (len(ranked) == 1 || signs[ranked[1]] < 2)}
}

// RowKey finds the fewest columns that together tell the groups' rows apart, or nil. It tries them in
// pairs too, since a subject and a course's number each fail alone.
func RowKey(groups Groups, columns []*Column) (key []*Column) {
	const enoughGroups, mostColumns = 3000, 24
	sample := groups[:min(len(groups), enoughGroups)]
	columns, _ = rank(where(columns, func(c *Column) bool {
		return !c.fractional() && 2*len(c.Levels) <= len(c.Codes) && sample.varying(c) > 0
	}), sample.varying)
	for size := 1; size <= min(3, len(columns)) && key == nil; size++ {
		fewest := sample.Repeats() / 10
		for _, set := range combin.Combinations(min(len(columns), mostColumns), size) {
			var candidate []*Column
			for _, i := range set {
				candidate = append(candidate, columns[i])
			}
			if left := sample.Split(candidate...).Repeats(); left <= fewest && sample.keyedBy(candidate...) {
				key, fewest = candidate, left-1
			}
		}
	}
	if key == nil {
		return nil
	}
	return append(key, RowKey(groups.Split(key...), columns)...)
}

// OnePerson reports whether each group's rows are about one person: some column that divides the
// file, such as a trait, stays the same within them.
func OnePerson(students Groups, columns []*Column) bool {
	return slices.ContainsFunc(columns, func(c *Column) bool {
		return len(c.Levels) > 1 && 10*slices.Max(c.Counts) < 9*len(c.Codes) && 50*students.varying(c) < len(students)
	})
}
