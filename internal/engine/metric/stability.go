package metric

import (
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/radix"
)

// Jaccard is the share of those on either list who are on both. Two empty lists are the same.
func Jaccard(a, b []bool) float64 {
	var both, either int
	for i := range a {
		if a[i] && b[i] {
			both++
		}
		if a[i] || b[i] {
			either++
		}
	}
	if either == 0 {
		return 1
	}
	return Ratio(both, either)
}

// PSI is the population stability index of now against then, over the tenths of then. A value that
// fills a tenth or more, such as the 0 of a count, is a bin of its own, and so is NaN.
func PSI(then, now []float64) float64 {
	edges := tenths(then)
	tally := func(values []float64) []float64 {
		counts := make([]float64, len(edges)+2)
		for _, value := range values {
			bin, _ := slices.BinarySearch(edges, value)
			if math.IsNaN(value) {
				bin = len(edges) + 1
			}
			counts[bin]++
		}
		return counts
	}
	before, after, index := tally(then), tally(now), 0.0
	// An empty bin counts as half a student of the larger sample, which keeps the logarithm finite.
	least := 0.5 / float64(max(len(then), len(now)))
	for bin := range before {
		p, q := max(least, before[bin]/float64(len(then))), max(least, after[bin]/float64(len(now)))
		index += (q - p) * math.Log(q/p)
	}
	return index
}

// tenths returns the ascending upper edges of all bins but the last.
func tenths(values []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	radix.Sort(sorted)
	var edges []float64
	for tenth := 1; tenth < 10 && len(sorted) > 0; tenth++ {
		edge := sorted[(tenth*len(sorted)-1)/10]
		first, _ := slices.BinarySearch(sorted, edge)
		if last := first + len(sorted)/10; sorted[min(last, len(sorted)-1)] == edge {
			edges = append(edges, math.Nextafter(edge, math.Inf(-1)))
		}
		edges = append(edges, edge)
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}
