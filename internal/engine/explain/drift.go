package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/quantile"
)

const (
	// leastForDrift is where chance alone gives an index of about 0.1, the usual mark of a shift.
	leastForDrift = 100
	driftSample   = 4000
	mostShifts    = 10
)

// Population is scored rows of a frame.
type Population struct {
	Rows   []int32
	Scores []float64
}

// Drift measures how far now differs from then, in scores and in the features that tell students apart.
// It is nil when either has too few students.
func Drift(ctx context.Context, p *model.Predictor, frame *dataset.Frame, then, now Population, seed uint64) (*summary.Drift, error) {
	if min(len(then.Rows), len(now.Rows)) < leastForDrift {
		return nil, nil
	}
	thenRows, nowRows := sample(then.Rows, driftSample, seed), sample(now.Rows, driftSample, seed)
	shifts := make([]summary.Shift, len(frame.Features))
	err := parallel.For(ctx, len(shifts), func(j int) error {
		feature := frame.Features[j]
		if p.TellsApart(feature) {
			shifts[j] = shift(feature, dataset.Gather(frame.Values[j], thenRows), dataset.Gather(frame.Values[j], nowRows))
		}
		return nil
	})
	shifts = slices.DeleteFunc(shifts, func(s summary.Shift) bool { return s.Index == 0 })
	slices.SortStableFunc(shifts, func(a, b summary.Shift) int { return cmp.Compare(b.Index, a.Index) })
	return &summary.Drift{Scores: metric.PSI(banded(p, then.Scores), banded(p, now.Scores)), Features: shifts[:min(len(shifts), mostShifts)]}, err
}

// banded rounds risks to half a unit of log-odds. Each fit of a small tree model gives many students
// one score, a little unlike the other fits', and that is no drift.
func banded(p *model.Predictor, scores []float64) []float64 {
	bands := make([]float64, len(scores))
	for i, score := range scores {
		risk := p.Calibration.Risk(score)
		bands[i] = math.Round(2 * math.Log(risk/(1-risk)))
	}
	return bands
}

func shift(feature dataset.Feature, then, now []float32) summary.Shift {
	var place func(float32) float64
	if feature.Categorical {
		place = byFrequency(countLevels(feature, then))
	} else {
		place = blurred(then)
	}
	placed := func(values []float32) []float64 {
		places := slices.Repeat([]float64{math.NaN()}, len(values))
		for i, value := range values {
			if !dataset.Missing(value) {
				places[i] = place(value)
			}
		}
		return places
	}
	index := metric.PSI(placed(then), placed(now))
	return summary.Shift{Feature: feature.Label, Index: index, Then: typicalOf(feature, then), Now: typicalOf(feature, now)}
}

// blurred spreads each number evenly over the width of the middle half of then. A rate that a whole
// programme shares moves a little every term, and would else carry all its students into another bin.
func blurred(then []float32) func(float32) float64 {
	var width, offset float64
	if present := slices.DeleteFunc(slices.Clone(then), dataset.Missing); len(present) > 0 {
		width = quantile.Of(present, 0.75) - quantile.Of(present, 0.25)
	}
	return func(value float32) float64 {
		_, offset = math.Modf(offset + math.Phi) // the golden ratio's multiples fill an interval most evenly
		return float64(value) + width*offset
	}
}

// byFrequency orders categories so that the common ones get a bin each, and the rare and new share one.
func byFrequency(counts []int) func(float32) float64 {
	return func(code float32) float64 { return float64(counts[int(code)]) + float64(code)/float64(len(counts)) }
}
