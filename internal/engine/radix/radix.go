// Package radix sorts numbers several times faster than a comparison sort, which would outlast a small fit.
package radix

import (
	"math"
	"math/bits"
	"slices"
)

// Sort is [slices.Sort] for floats.
func Sort[F float32 | float64](values []F) {
	const few, signBit = 256, 1 << 63
	if len(values) < few || slices.ContainsFunc(values, func(v F) bool { return math.IsNaN(float64(v)) }) {
		slices.Sort(values)
		return
	}
	keys := make([]uint64, len(values))
	for i, v := range values { // a negative number's magnitude is subtracted, which keeps its trailing zeros
		b := math.Float64bits(float64(v))
		negative := uint64(int64(b) >> 63)
		keys[i] = signBit + (b&^signBit ^ negative) - negative
	}
	for i, key := range Sorted(keys) {
		if key < signBit {
			values[i] = F(-math.Float64frombits(signBit - key))
		} else {
			values[i] = F(math.Float64frombits(key - signBit))
		}
	}
}

// Sorted returns fewer than 2³¹ keys in ascending order. It overwrites those that it is given.
func Sorted[K uint32 | uint64](keys []K) []K {
	var varying K
	for _, key := range keys {
		varying |= key ^ keys[0]
	}
	spare := make([]K, len(keys))
	for shift := bits.TrailingZeros64(uint64(varying)); shift < bits.Len64(uint64(varying)); shift += 8 {
		var next [256]int32
		for _, key := range keys {
			next[uint8(key>>shift)]++
		}
		var start int32
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, key := range keys {
			digit := uint8(key >> shift)
			spare[next[digit]] = key
			next[digit]++
		}
		keys, spare = spare, keys
	}
	return keys
}
