package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// mix moves a copy of a row some of the way to a partner.
type mix struct {
	partner int32
	gap     float32
}

// blend moves each copied number towards its partner's. It does so only where both rows have one, so
// a new row lacks just what its starting row lacks, and no tree can spot it by its gaps.
func blend(copies, column []float32, mixes []mix, move func(from, to, gap float32) float32) {
	for i, m := range mixes {
		if from, to := copies[i], column[m.partner]; !dataset.Missing(from) && !dataset.Missing(to) {
			copies[i] = move(from, to, m.gap)
		}
	}
}

func interpolate(from, to, gap float32) float32 {
	return float32(float64(from) + float64(gap)*(float64(to)-float64(from)))
}

// either takes one row's value or the other's, so that on average it interpolates.
//
// It serves the discrete numbers of data with categories, for which the papers' SMOTE is not defined.
// There, new rows pass for real ones but for values such as 1.4 attempts, and trees spend their
// splits on those.
func either(random *rand.Rand) func(from, to, gap float32) float32 {
	return func(from, to, gap float32) float32 {
		if random.Float32() < gap {
			return to
		}
		return from
	}
}

// discrete reports whether values occur twice or more on average, as counts and marks do. It
// reorders them.
func discrete(values []float32) bool {
	values = slices.DeleteFunc(values, dataset.Missing)
	slices.Sort(values)
	return 2*len(slices.Compact(values)) <= len(values)
}
