package explain

import (
	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Curve gives, for each percent of the roster, the share of the validation's dropouts who scored
// as high as the last student listed, and the listed students' share of all risk. The roster's
// scores ascend. Without any, validation stands in.
func Curve(validation metric.Scored, roster []float64, calibration metric.Calibration) []summary.CurvePoint {
	risks := make([]float64, len(roster)+1) // summed, by length of list
	for i := range roster {
		risks[i+1] = calibration.Risk(roster[len(roster)-1-i])
	}
	floats.CumSum(risks, risks)
	curve := make([]summary.CurvePoint, 101)
	for percent := range curve {
		point := &curve[percent]
		point.Share = float64(percent) / 100
		switch listed := percent * len(roster) / 100; {
		case len(roster) == 0:
			point.Coverage = validation.RecallWithin(point.Share)
		case listed == len(roster):
			point.Coverage, point.ByRisk = 1, 1
		case listed > 0:
			point.Coverage, point.ByRisk = validation.At(roster[len(roster)-listed]).Recall, share(risks[listed], risks[len(roster)])
		}
	}
	return curve
}

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
