package metric

import (
	"math"

	"github.com/dropout-operator/dropout-operator/engine/summary"
)

// Wilson is part over whole with Wilson's 95% score interval. Of nothing, it is 0 and could be anything.
func Wilson(part, whole int) summary.Estimate {
	if whole == 0 {
		return summary.Estimate{High: 1}
	}
	const z = 1.959963984540054
	rate, n := Ratio(part, whole), float64(whole)
	centre, reach := (n*rate+z*z/2)/(n+z*z), z*math.Sqrt(n*rate*(1-rate)+z*z/4)/(n+z*z)
	return summary.Estimate{Value: rate, Low: max(0, min(rate, centre-reach)), High: min(1, max(rate, centre+reach))}
}

// Intervals returns a list's rates with their intervals. F1 is 2J/(1+J) for the proportion
// J = TP/(TP+FP+FN), so it takes its interval from J's.
func Intervals(c summary.Counts) summary.Estimates {
	j, f1 := Wilson(c.TP, c.TP+c.FP+c.FN), func(j float64) float64 { return 2 * j / (1 + j) }
	return summary.Estimates{
		Precision: Wilson(c.TP, c.TP+c.FP),
		Recall:    Wilson(c.TP, c.TP+c.FN),
		F1:        summary.Estimate{Value: c.F1, Low: f1(j.Low), High: f1(j.High)},
	}
}
