package guess

import (
	"regexp"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Meaning is what a status says, named for its list under cohort.outcome.
type Meaning string

// The meanings that can be guessed.
const (
	Dropout    Meaning = "dropout"
	Stayed     Meaning = "stayed"
	Unresolved Meaning = "unresolved"
)

var plainStatuses = map[string]Meaning{
	"dropout": Dropout, "dropped out": Dropout, "withdrawn": Dropout, "graduate": Stayed, "graduated": Stayed, "enrolled": Unresolved,
}

// Status says what one of a column's levels is likeliest to mean, and whether it can mean nothing else.
func Status(c *Column, code int) (meaning Meaning, sure bool) {
	if meaning, plain := plainStatuses[table.Level(c.Levels[code])]; plain {
		return meaning, true
	}
	yesNo := c.Typed.Numbers != nil && !slices.ContainsFunc(c.Typed.Numbers, func(v float64) bool { return v < 0 || v > 1 }) && !c.fractional()
	sure = yesNo && dropoutNames.in(c.Name)
	if sure && c.Typed.Numbers[slices.Index(c.Codes, int32(code))] == 1 ||
		!sure && (leavingWords.in(c.Levels[code]) || len(c.Levels) == 2 && c.Counts[code] < c.Counts[1-code]) {
		return Dropout, sure
	}
	return Stayed, sure
}

// Leaving reports whether a column's name or values speak of leaving.
func Leaving(c *Column) bool {
	return len(c.Levels) <= 30 && (leavingWords.in(c.Name) || slices.ContainsFunc(c.Levels, leavingWords.in))
}

// Outcome finds the column of statuses. It is sure of one whose values all have one reading, where
// no other column speaks of leaving.
func Outcome(columns []*Column) Guess {
	ranked, signs := rank(where(columns, func(c *Column) bool { return len(c.Levels) > 1 && len(c.Levels) <= 30 && !c.fractional() && !c.dated() }), func(c *Column) int {
		seen, plain := map[Meaning]bool{}, true
		for code := range c.Levels {
			meaning, sure := Status(c, code)
			seen[meaning], plain = true, plain && sure
		}
		return 4*count(plain && seen[Dropout] && seen[Stayed]) + 2*count(Leaving(c)) + count(len(c.Levels) <= 6 && !traitWords.in(c.Name))
	})
	return Guess{ranked, len(ranked) > 0 && signs[ranked[0]] >= 4 && !slices.ContainsFunc(ranked[1:], Leaving)}
}

// Degree finds the column of the degree's term. It is sure of one that is named so, and that marks
// the end of some students' records but not of all: a term of withdrawal does that too, and an
// expected or earlier degree does not. Record returns a record of the student in a column's row, or -1.
func Degree(columns []*Column, term *Column, students Groups, record func(c *Column, row int32) int32) Guess {
	last := make([]int, len(term.Codes))
	for row := range last {
		last[row] = term.year(int32(row))
	}
	for _, rows := range students {
		latest := last[slices.MaxFunc(rows, func(a, b int32) int { return last[a] - last[b] })]
		for _, row := range rows {
			last[row] = latest
		}
	}
	ranked, signs := rank(where(columns, func(c *Column) bool { return c.dated() || degreeWords.in(c.Name) && len(c.Levels) > 12 }), func(c *Column) int {
		var dated, ending, undated int
		for row := range int32(len(c.Codes)) {
			if at := record(c, row); at >= 0 && c.year(row) > 0 {
				dated, ending = dated+1, ending+count(c.year(row) == last[at] || c.year(row) == last[at]+1)
			} else if at >= 0 {
				undated++
			}
		}
		return 2*count(10*ending > 8*dated && 10*undated > dated) + count(degreeWords.in(c.Name))
	})
	return Guess{ranked, len(ranked) > 0 && signs[ranked[0]] == 3 && (len(ranked) == 1 || signs[ranked[1]] < 3)}
}

// Final counts the students with several terms whose rows all say that they left, and those of whom
// only some do. The first are many where a status is the student's, and not the term's.
func Final(students Groups, term *Column, left func(row int32) bool) (throughout, partly int) {
	for _, rows := range students {
		if gone := metric.Share(rows, left); gone > 0 && (Groups{rows}).varying(term) > 0 {
			throughout, partly = throughout+count(gone == 1), partly+count(gone < 1)
		}
	}
	return throughout, partly
}

var fullName = regexp.MustCompile(`\pL[,.]? \pL`)

// Protected reports whether a column is named like a protected trait.
func Protected(c *Column) bool { return traitWords.in(c.Name) }

// Contact reports whether a column looks like a way to reach the student.
func Contact(c *Column) bool {
	return c.Typed.Kind == table.Text && contactWords.in(c.Name) && !relativeWords.in(c.Name)
}

// Personal reports whether a column may hold a trait or name a person. In any language and coding, a
// trait sorts students into a few groups and stays with each of them, as does a date of birth.
func Personal(c *Column, students Groups) bool {
	// Ages, and codes from 1, are small like counts, but never 0.
	small := !slices.Contains(c.Typed.Numbers, 0) && metric.Share(c.Typed.Numbers, func(v float64) bool { return v <= 40 }) > 0.5
	groups := c.Typed.Kind == table.Category || (len(c.Levels) <= 12 || small) && !c.fractional() || Codes(c) || c.dated() || c.serial()
	names := len(c.Levels) > 5 && metric.Share(c.Levels, fullName.MatchString) > 0.8
	return Protected(c) || relativeWords.in(c.Name) || names || groups && c.Counts[0] < len(c.Codes) && 20*students.varying(c) <= len(students)
}

// Codes reports whether a column's numbers are codes: they recur, and lie scattered where amounts
// follow each other in equal steps.
func Codes(c *Column) bool {
	if c.Typed.Kind != table.Number || c.fractional() || c.dated() || len(c.Levels) < 6 || len(c.Levels) > min(1000, len(c.Codes)/20) {
		return false
	}
	values := slices.Compact(slices.Sorted(slices.Values(where(c.Typed.Numbers, func(v float64) bool { return v >= 0 }))))
	var steps []float64
	for i := 1; i < len(values); i++ {
		steps = append(steps, values[i]-values[i-1])
	}
	return len(steps) > 0 && metric.Share(steps, func(step float64) bool { return step == slices.Min(steps) }) < 0.4
}
