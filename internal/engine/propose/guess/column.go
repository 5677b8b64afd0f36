// Package guess says what the values of a registrar's files show: which columns are ids, terms and
// keys, and how the files join. Of what a column means it is sure only where there is one reading.
package guess

import (
	"cmp"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// Column is a column's cells as they are written, and as they are read.
type Column struct {
	*table.Column
	Typed *table.Column
	// Counts holds the rows of each level.
	Counts []int
	filled int
	// terms holds each level's term, if nearly all cells are terms with a year.
	terms []calendar.Term
}

// NewColumn pairs a column that was read verbatim with its typed reading.
func NewColumn(written, typed *table.Column) *Column {
	c := &Column{Column: written, Typed: typed, Counts: make([]int, len(written.Levels))}
	for _, code := range written.Codes {
		if code >= 0 {
			c.Counts[code]++
			c.filled++
		}
	}
	// A few cells that are no terms are the export's fault, which loading it will point out.
	for strays, code := 0, 0; code < len(c.Levels) && len(c.Levels) <= timeline.MostTerms; code++ {
		c.terms = append(c.terms, datedTerm(c.Levels[code]))
		strays += c.Counts[code] * count(c.terms[code].Year == 0 && table.Level(c.Levels[code]) != "none")
		if 50*strays > c.filled {
			c.terms = nil
			break
		}
	}
	return c
}

// datedTerm reads a name alone, since the order of the seasons may be open. Without a year it is zero.
func datedTerm(name string) calendar.Term {
	own, _ := calendar.New(spec.Calendar{}, []string{name})
	if term, err := own.Parse(name); err == nil && term.Year >= 1900 {
		return term
	}
	return calendar.Term{}
}

func (c *Column) year(row int32) int {
	switch code := c.Codes[row]; {
	case code < 0:
		return 0
	case c.Typed.Kind == table.Date && !math.IsNaN(c.Typed.Numbers[row]):
		return 1970 + int(c.Typed.Numbers[row]/365.25)
	case c.terms != nil:
		return c.terms[code].Year
	}
	return 0
}

func (c *Column) dated() bool      { return c.terms != nil || c.Typed.Kind == table.Date }
func (c *Column) holdsTerms() bool { return c.terms != nil && c.Typed.Kind != table.Date }
func (c *Column) complete() bool   { return 50*c.filled >= 49*len(c.Codes) }
func (c *Column) fractional() bool {
	return c.terms == nil && slices.ContainsFunc(c.Typed.Numbers, func(v float64) bool { return v-math.Floor(v) > 0 })
}

// Guess is the columns that could fill a role, the likeliest first.
type Guess struct {
	Columns []*Column
	// Sure is true when there is one reading: the first column or, without any, that none has the role.
	Sure bool
}

func where[T any](all []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !holds(v) })
}

// count returns how many of the signs are true.
func count(signs ...bool) int { return len(where(signs, func(sign bool) bool { return sign })) }

// rank orders columns by falling score, and then by name, so that their order in the file does not matter.
func rank(columns []*Column, score func(*Column) int) ([]*Column, map[*Column]int) {
	scores := map[*Column]int{}
	for _, c := range columns {
		scores[c] = score(c)
	}
	return slices.SortedFunc(slices.Values(columns), func(a, b *Column) int {
		return cmp.Or(scores[b]-scores[a], cmp.Compare(table.Fold(a.Name), table.Fold(b.Name)))
	}), scores
}
