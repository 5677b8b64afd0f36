package quantile

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float32Range(-100, 100), rapid.SampledFrom([]float32{0, 1}))
		n := rapid.IntRange(1, 300).Draw(t, "n")
		values, p := rapid.SliceOfN(value, n, n).Draw(t, "values"), rapid.SampledFrom([]float64{0, 0.25, 0.5, 0.75, 1}).Draw(t, "p")
		sorted, position := slices.Sorted(slices.Values(values)), p*float64(n-1)
		below, above := float64(sorted[int(position)]), float64(sorted[int(math.Ceil(position))])
		if got, want := Of(values, p), below+(position-math.Floor(position))*(above-below); math.Abs(got-want) > 1e-9 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
