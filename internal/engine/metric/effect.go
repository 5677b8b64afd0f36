package metric

import (
	"math"

	"github.com/dropout-operator/dropout-operator/engine/summary"
)

// Difference is one rate less another, with Newcombe's 95% interval from their Wilson intervals.
func Difference(a, b summary.Estimate) summary.Estimate {
	d := a.Value - b.Value
	return summary.Estimate{Value: d, Low: d - math.Hypot(a.Value-a.Low, b.High-b.Value), High: d + math.Hypot(a.High-a.Value, b.Value-b.Low)}
}

// StudentsToTell is how many students each of two groups needs before the 95% interval of their
// difference reaches no further than the margin, when this share of them leaves.
func StudentsToTell(rate, margin float64) float64 {
	const z = 1.96
	return 2 * rate * (1 - rate) * (z / margin) * (z / margin)
}
