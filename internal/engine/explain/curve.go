package explain

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Curve gives, for each percent of the roster from the top, its share of the summed risks. The
// roster's scores ascend. Without any, it gives the share of validation's dropouts.
func Curve(validation metric.Scored, roster []float64, calibration metric.Calibration) []summary.CurvePoint {
	risks := append(calibration.Risks(roster), 0)
	slices.Reverse(risks)
	floats.CumSum(risks, risks) // by length of list
	curve := make([]summary.CurvePoint, 101)
	for percent := range curve {
		point := &curve[percent]
		point.Share = float64(percent) / 100
		if total := risks[len(roster)]; total > 0 {
			point.Coverage = risks[percent*len(roster)/100] / total
		} else {
			point.Coverage = validation.RecallWithin(point.Share)
		}
	}
	return curve
}
