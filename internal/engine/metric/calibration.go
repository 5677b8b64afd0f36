package metric

import (
	"math"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
)

// Calibration turns a score into a risk, by a logistic regression on the score's log-odds. It never
// reverses the order of two scores.
type Calibration struct {
	Slope     float64 `json:"slope"`
	Intercept float64 `json:"intercept"`
}

// Risk is the chance that a student with this score leaves.
func (c Calibration) Risk(score float64) float64 {
	return learn.Sigmoid(c.Slope*logOdds(score) + c.Intercept)
}

// Risks returns the risk of each score.
func (c Calibration) Risks(scores []float64) []float64 {
	risks := make([]float64, len(scores))
	for i, score := range scores {
		risks[i] = c.Risk(score)
	}
	return risks
}

// ThresholdFor is the lowest score on the [Shortest] list of some scores, which descend. There must be one.
func (c Calibration) ThresholdFor(scores []float64, uncertainty, coverage, confidence float64) float64 {
	return scores[max(1, Shortest(c.Risks(scores), uncertainty, coverage, confidence))-1]
}

// logOdds is bounded, because trees give scores of exactly 0 and 1.
func logOdds(score float64) float64 {
	const edge = 1e-4
	return math.Log((score + edge) / (1 - score + edge))
}

// Calibrate fits a calibration to scores of rows that were neither trained on nor resampled. It
// uses Platt's smoothed targets, which keep the fit finite when the outcomes separate.
func (s Scored) Calibrate() Calibration {
	left, stayed := float64(len(s.Left)), float64(len(s.Stayed))
	points := make([]point, 0, s.Len())
	for _, score := range s.Left {
		points = append(points, point{logOdds(score), (left + 1) / (left + 2)})
	}
	for _, score := range s.Stayed {
		points = append(points, point{logOdds(score), 1 / (stayed + 2)})
	}
	flat := Calibration{Intercept: math.Log((left + 1) / (stayed + 1))}
	c := flat
	for range 100 {
		next := c.improve(points)
		if next == c {
			break
		}
		c = next
	}
	if !(c.Slope > 0) {
		return flat
	}
	return c
}

type point struct{ x, target float64 }

// improve takes Newton's step, halved until it lowers the loss. At the optimum it returns c.
func (c Calibration) improve(points []point) Calibration {
	slope, intercept, gain := c.newtonStep(points)
	loss := c.loss(points)
	for step := 1.0; step*gain > 1e-7; step /= 2 {
		if next := (Calibration{c.Slope - step*slope, c.Intercept - step*intercept}); next.loss(points) < loss {
			return next
		}
	}
	return c
}

func (c Calibration) loss(points []point) float64 {
	sum := 0.0
	for _, p := range points {
		z := c.Slope*p.x + c.Intercept
		sum += max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) - p.target*z
	}
	return sum
}

func (c Calibration) newtonStep(points []point) (slope, intercept, gain float64) {
	const ridge = 1e-6 // equal scores leave the Hessian singular
	gSlope, gIntercept, hSlope, hBoth, hIntercept := 0.0, 0.0, ridge, 0.0, ridge
	for _, p := range points {
		risk := learn.Sigmoid(c.Slope*p.x + c.Intercept)
		miss, weight := risk-p.target, risk*(1-risk)
		gSlope += miss * p.x
		gIntercept += miss
		hSlope += weight * p.x * p.x
		hBoth += weight * p.x
		hIntercept += weight
	}
	determinant := hSlope*hIntercept - hBoth*hBoth
	slope = (hIntercept*gSlope - hBoth*gIntercept) / determinant
	intercept = (hSlope*gIntercept - hBoth*gSlope) / determinant
	return slope, intercept, math.Abs(slope*gSlope + intercept*gIntercept)
}
