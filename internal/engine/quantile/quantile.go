// Package quantile finds quantiles in linear time, without sorting.
package quantile

import (
	"math/bits"
	"slices"
)

// Of returns the p-quantile, interpolated as R and NumPy do by default. It reorders the values,
// which are finite and at least one.
func Of(values []float32, p float64) float64 {
	position := p * float64(len(values)-1)
	k := int(position)
	place(values, k)
	below, fraction := float64(values[k]), position-float64(k)
	if fraction == 0 {
		return below
	}
	return below + fraction*(float64(slices.Min(values[k+1:]))-below)
}

// place moves the value of rank k to index k, with none larger before it and none smaller after.
// It is Hoare's selection, and sorts what is left after too many poor pivots.
func place(values []float32, k int) {
	for tries := 2 * bits.Len(uint(len(values))); tries > 0 && len(values) > 16; tries-- {
		i, j := 0, len(values)-1
		a, b, c := values[i], values[j/2], values[j]
		pivot := max(min(a, b), min(max(a, b), c))
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			values = values[:j+1]
		case k >= i:
			values, k = values[i:], k-i
		default:
			return
		}
	}
	slices.Sort(values)
}
