package label

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// Census counts the students of each regular term. The last is the roster's.
type Census []Term

// Term is the census of one regular term.
type Term struct {
	Name, Season string
	// Age is the years from this term to the roster's.
	Age float64
	// Ignored is true for a term that is not learned from.
	Ignored bool
	// Graduates are among the Students, and Leavers among those whose outcome is Known.
	Students, Graduates, Known, Leavers int
	// Returning are those of the Students who have an earlier record.
	Returning int
	// Before are the students of the term before, and Due those of them who did not graduate in it.
	Before, Due int
}

func (rules Rules) census(t *timeline.Regular) Census {
	census := make(Census, len(t.Terms))
	for i, term := range t.Terms {
		census[i] = Term{Name: t.Names[i], Season: term.Season, Age: t.Age(int32(i)), Ignored: !rules.Learnable[i]}
	}
	return census
}

func (t *Term) count(left bool) {
	t.Known++
	if left {
		t.Leavers++
	}
}

// Now is the roster's term.
func (c Census) Now() Term { return c[len(c)-1] }

// Usual is what a figure usually was in the roster's season, if that has had an earlier term.
func (c Census) Usual(figure func(Term) float64) (float64, bool) {
	var values []float64
	for _, t := range c[:len(c)-1] {
		if t.Season == c.Now().Season && t.Students > 0 {
			values = append(values, figure(t))
		}
	}
	return Usual(values)
}

// Usual is the median of the latest five values.
func Usual(values []float64) (float64, bool) {
	if len(values) == 0 {
		return 0, false
	}
	latest := slices.Sorted(slices.Values(values[max(0, len(values)-5):]))
	return (latest[len(latest)/2] + latest[(len(latest)-1)/2]) / 2, true
}

// DegreesIn reports whether the last term has its degrees: at least half of its season's usual
// share, since a few are often entered early.
func (c Census) DegreesIn() bool {
	usual, _ := c.Usual(func(t Term) float64 { return metric.Ratio(t.Graduates, t.Students) })
	return c.Now().Graduates > 0 && float64(c.Now().Graduates) >= usual/2*float64(c.Now().Students)
}
