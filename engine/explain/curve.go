package explain

import (
	"github.com/dropout-operator/dropout-operator/engine/metric"
	"github.com/dropout-operator/dropout-operator/engine/summary"
)

// Curve gives, for each percent of the roster, the share of the validation's dropouts who scored
// as high as the last student listed. The roster's scores ascend. Without any, validation stands in.
func Curve(validation metric.Scored, roster []float64) []summary.CurvePoint {
	curve := make([]summary.CurvePoint, 101)
	for percent := range curve {
		point := &curve[percent]
		point.Share = float64(percent) / 100
		switch listed := percent * len(roster) / 100; {
		case len(roster) == 0:
			point.Coverage = validation.RecallWithin(point.Share)
		case listed == len(roster):
			point.Coverage = 1
		case listed > 0:
			point.Coverage = validation.At(roster[len(roster)-listed]).Recall
		}
	}
	return curve
}
