package bayes

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/quantile"
)

// The grid of R's density(): it reaches cut bandwidths past the data, and the values are binned on
// one that reaches a further margin.
const (
	gridPoints = 512
	cut        = 3
	margin     = 4
)

// floorShare, over the feature's range, is the least density. In a gap of the data R has only the
// rounding noise of its Fourier transform, which would count as overwhelming evidence.
const floorShare = 1e-9

// curve is a function's values at evenly spaced points. It is straight between them and level outside.
type curve struct {
	From   float64   `json:"from"`
	Step   float64   `json:"step"`
	Values []float64 `json:"values"`
}

func (c *curve) at(x float64) float64 {
	position, last := (x-c.From)/c.Step, len(c.Values)-1
	if position <= 0 {
		return c.Values[0]
	}
	if position >= float64(last) {
		return c.Values[last]
	}
	i := int(position)
	share := position - float64(i)
	return (1-share)*c.Values[i] + share*c.Values[i+1]
}

// spread is where some values lie.
type spread struct{ low, high, scale float64 }

// fitNumber returns the feature as a function of the bandwidth's multiplier.
func fitNumber(stayed, left observed) func(multiplier float64) *feature {
	if len(stayed.values) < 2 || len(left.values) < 2 {
		return noEvidence
	}
	stayedSpread, leftSpread := spreadOf(stayed.values), spreadOf(left.values)
	span := max(stayedSpread.high, leftSpread.high) - min(stayedSpread.low, leftSpread.low)
	if span == 0 {
		return noEvidence
	}
	return func(multiplier float64) *feature {
		return &feature{
			Stayed: density(stayed, stayedSpread, multiplier, floorShare/span),
			Left:   density(left, leftSpread, multiplier, floorShare/span),
		}
	}
}

// spreadOf takes its scale from R's bw.nrd0: the first that is not zero of the lesser of the
// standard deviation and the interquartile range over 1.34, the former alone, the value itself, and 1.
func spreadOf(values []float32) spread {
	low, high, sum, squares := values[0], values[0], 0.0, 0.0
	for _, value := range values {
		if value < low {
			low = value
		} else if value > high {
			high = value
		}
		d := float64(value) - float64(values[0])
		sum += d
		squares += d * d
	}
	n, shuffled := float64(len(values)), slices.Clone(values)
	sd := math.Sqrt(max(squares-sum*sum/n, 0) / (n - 1))
	interquartile := quantile.Of(shuffled, 0.75) - quantile.Of(shuffled, 0.25)
	return spread{float64(low), float64(high), cmp.Or(min(sd, interquartile/1.34), sd, math.Abs(float64(low)), 1)}
}

// density is a Gaussian kernel estimate, from values shared between their two nearest grid points.
func density(o observed, s spread, multiplier, floor float64) *curve {
	bandwidth := multiplier * 0.9 * s.scale * math.Pow(float64(len(o.values)), -0.2)
	grid := func(bandwidths float64) *curve {
		reach := bandwidths * bandwidth
		return &curve{From: s.low - reach, Step: (s.high - s.low + 2*reach) / (gridPoints - 1), Values: make([]float64, gridPoints)}
	}
	binned, masses := grid(cut+margin), make([]float64, gridPoints+1)
	for i, value := range o.values {
		position, weight := (float64(value)-binned.From)/binned.Step, float64(o.weights[i])
		bin := min(int(position), gridPoints-1)
		upper := weight * (position - float64(bin))
		masses[bin] += weight - upper
		masses[bin+1] += upper
	}
	kernel := gaussian(bandwidth / binned.Step)
	radius := len(kernel) / 2
	for bin, mass := range masses {
		if start, end := max(bin-radius, 0), min(bin+radius+1, gridPoints); mass > 0 && start < end {
			floats.AddScaled(binned.Values[start:end], mass/(o.total*binned.Step), kernel[start-bin+radius:end-bin+radius])
		}
	}
	estimate := grid(cut)
	for i := range estimate.Values {
		estimate.Values[i] = max(binned.at(estimate.From+float64(i)*estimate.Step), floor)
	}
	return estimate
}

// gaussian returns a kernel whose sum is 1, even where outliers make the grid coarser than the kernel.
func gaussian(sd float64) []float64 {
	radius := int(8 * sd)
	kernel := make([]float64, 2*radius+1)
	for i := range kernel {
		z := float64(i-radius) / sd
		kernel[i] = math.Exp(-z * z / 2)
	}
	floats.Scale(1/floats.Sum(kernel), kernel)
	return kernel
}
