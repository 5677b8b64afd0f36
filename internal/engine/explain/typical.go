package explain

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/quantile"
)

const (
	// leastGroup is the fewest students of whom anything is said.
	leastGroup = 10
	// mostDescribed is a sample that fixes a median or a tenth to about half a percentile.
	mostDescribed = 10_000
)

// Typical describes those of the labelled rows who stayed, for a predictor's Typical. It leaves out
// what all students of a term share, such as the year, which is no reason to call one of them.
func Typical(c *cohort.Cohort, rows []int32, seed uint64) map[string]string {
	stayed := sample(slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return c.Left[row] }), mostDescribed, seed)
	typical := map[string]string{}
	for j, feature := range c.Frame.Features {
		if differsWithinTerm(c, c.Frame.Values[j], rows) {
			typical[feature.Name] = typicalOf(feature, dataset.Gather(c.Frame.Values[j], stayed))
		}
	}
	return typical
}

func differsWithinTerm(c *cohort.Cohort, values []float32, rows []int32) bool {
	first := slices.Repeat([]int32{-1}, len(c.Timeline.Names)) // row, by term
	return slices.ContainsFunc(rows, func(row int32) bool {
		term := c.Term[row]
		if first[term] < 0 {
			first[term] = row
		}
		return cmp.Compare(values[row], values[first[term]]) != 0
	})
}

// typicalOf spells the median, or the commonest category, or nothing if too few students stand
// behind it. It overwrites values.
func typicalOf(feature dataset.Feature, values []float32) string {
	values = slices.DeleteFunc(values, dataset.Missing)
	if len(values) < leastGroup {
		return ""
	}
	if !feature.Categorical {
		return spell(feature, float32(quantile.Of(values, 0.5)))
	}
	counts := countLevels(feature, values)
	if most := slices.Max(counts); most >= leastGroup {
		return feature.Levels[slices.Index(counts, most)]
	}
	return ""
}

func countLevels(feature dataset.Feature, values []float32) []int {
	counts := make([]int, len(feature.Levels))
	for _, code := range values {
		if !dataset.Missing(code) {
			counts[int(code)]++
		}
	}
	return counts
}

// spell writes a value for people. A number keeps three significant digits, and all of its whole ones.
func spell(feature dataset.Feature, value float32) string {
	number := float64(value)
	switch {
	case dataset.Missing(value):
		return "missing"
	case feature.Categorical:
		return feature.Levels[int(value)]
	case feature.YesNo && value == 1:
		return "yes"
	case feature.YesNo && value == 0:
		return "no"
	case feature.Share:
		return percent(number)
	case feature.Date:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(math.Floor(number))).Format(time.DateOnly)
	case math.Abs(number) < 1e-6: // what rounding leaves of a difference of equals
		return "0"
	}
	scale := math.Pow10(max(0, 2-int(math.Floor(math.Log10(math.Abs(number))))))
	return strconv.FormatFloat(math.Round(number*scale)/scale, 'f', -1, 32)
}
