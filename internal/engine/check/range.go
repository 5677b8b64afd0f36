package check

import (
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Range is what a column held in training. A model file keeps it to judge later files by.
type Range struct {
	// Low and High leave out a number's tails. Levels are a category's, sorted.
	Low    float32  `json:"low,omitempty"`
	High   float32  `json:"high,omitempty"`
	Levels []string `json:"levels,omitempty"`
	// Gaps is true when values were often missing.
	Gaps bool `json:"gaps,omitempty"`

	// A number other than 0 is on another scale if its magnitude is under Floor or over Ceiling.
	Floor   float32 `json:"floor,omitempty"`
	Ceiling float32 `json:"ceiling,omitempty"`
	// Closed is true for a category without a rare level, which makes a new level a surprise.
	Closed bool `json:"closed,omitempty"`
}

// NewRange describes a feature's training values. The scale and Closed allow for the accepted
// values too, so that no student of a roster that passed is refused later.
func NewRange(feature dataset.Feature, training, accepted []float32) Range {
	seen := present(training)
	r := Range{Gaps: float64(len(seen)) < (1-rareMissing)*float64(len(training))}
	switch {
	case len(seen) == 0:
	case feature.Categorical:
		r.Levels, r.Closed = levelsOf(feature.Levels, seen, present(accepted))
	default:
		tail := int(outsideTail * float64(len(seen)))
		r.Low, r.High = widened(seen[tail], seen[len(seen)-1-tail])
		r.Floor, r.Ceiling = scaleOf(slices.Concat(seen, accepted))
		if feature.YesNo {
			r.Floor, r.Ceiling = 1, 1
		}
	}
	return r
}

func levelsOf(names []string, seen, accepted []float32) (levels []string, closed bool) {
	counts := make([]int, len(names))
	for _, code := range seen {
		counts[int(code)]++
	}
	closed = !slices.ContainsFunc(accepted, func(code float32) bool { return counts[int(code)] == 0 })
	for code, count := range counts {
		if count > 0 {
			levels, closed = append(levels, names[code]), closed && count >= fewestRows
		}
	}
	return levels, closed
}

// widened rounds bounds outwards to the second digit of their distance.
func widened(low, high float32) (float32, float32) {
	if low == high {
		return low, high
	}
	unit := secondDigit(high - low)
	return min(low, float32(math.Floor(float64(low)/unit)*unit)), max(high, float32(math.Ceil(float64(high)/unit)*unit))
}

// scaleOf rounds its bounds outwards to one digit, so that neither is one student's value. Values
// that come near 0 have no floor.
func scaleOf(values []float32) (floor, ceiling float32) {
	smallest, largest := math.Inf(1), 0.0
	for _, value := range values {
		if size := math.Abs(float64(value)); size > 0 {
			smallest, largest = min(smallest, size), max(largest, size)
		}
	}
	if largest == 0 {
		return 0, 0
	}
	oneDigit := func(value float64, round func(float64) float64) float32 {
		unit := math.Pow(10, math.Floor(math.Log10(value)))
		return float32(round(value/unit) * unit)
	}
	if smallest >= clearOfZero*largest {
		floor = oneDigit(smallest/offScale, math.Floor)
	}
	return floor, oneDigit(largest*offScale, math.Ceil)
}

// Outside reports whether most of a roster's values are of a kind that training hardly saw: beyond
// its range, in a new category, or missing where it seldom was.
func (r Range) Outside(feature dataset.Feature, roster []float32) bool {
	return len(roster) >= fewestRows && metric.Share(roster, func(value float32) bool {
		switch {
		case dataset.Missing(value):
			return !r.Gaps
		case feature.Categorical:
			return r.lacks(feature, value)
		}
		return value < r.Low || value > r.High
	}) > outsideShare
}

// Recoded reports whether a column has another scale or coding than in training. Unlike
// [Range.Outside] it can judge one student, and allows for students who are unusual alike, as late
// enrolments are.
func (r Range) Recoded(feature dataset.Feature, students []float32) bool {
	values := present(students)
	if feature.Categorical {
		unseen := slices.DeleteFunc(slices.Clone(values), func(code float32) bool { return !r.lacks(feature, code) })
		share := metric.Ratio(len(unseen), len(values))
		// Many students may share one new level, such as a new programme. A new coding brings several.
		return r.Closed && share > recodedShare || len(values) >= fewestRows && share > outsideShare && len(slices.Compact(unseen)) > 1
	}
	return r.Ceiling > 0 && metric.Share(values, func(value float32) bool {
		size := max(value, -value)
		return size > r.Ceiling || size > 0 && size < r.Floor
	}) > recodedShare
}

func (r Range) lacks(feature dataset.Feature, code float32) bool {
	_, known := slices.BinarySearch(r.Levels, feature.Levels[int(code)])
	return !known
}
