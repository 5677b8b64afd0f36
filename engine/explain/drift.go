package explain

import (
	"cmp"
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/dataset"
	"github.com/dropout-operator/dropout-operator/engine/internal/parallel"
	"github.com/dropout-operator/dropout-operator/engine/metric"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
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

// Drift measures how far now differs from then, in scores and in the features that can be reasons.
// It is nil when either has too few students.
func Drift(ctx context.Context, p *model.Predictor, frame *dataset.Frame, then, now Population, seed uint64) (*summary.Drift, error) {
	if min(len(then.Rows), len(now.Rows)) < leastForDrift {
		return nil, nil
	}
	thenRows, nowRows := sample(then.Rows, driftSample, seed), sample(now.Rows, driftSample, seed)
	shifts := make([]summary.Shift, len(frame.Features))
	err := parallel.For(ctx, len(shifts), func(j int) error {
		feature := frame.Features[j]
		if _, ok := p.Typical[feature.Name]; ok {
			shifts[j] = shift(feature, dataset.Gather(frame.Values[j], thenRows), dataset.Gather(frame.Values[j], nowRows))
		}
		return nil
	})
	shifts = slices.DeleteFunc(shifts, func(s summary.Shift) bool { return s.Index == 0 })
	slices.SortStableFunc(shifts, func(a, b summary.Shift) int { return cmp.Compare(b.Index, a.Index) })
	return &summary.Drift{Scores: metric.PSI(then.Scores, now.Scores), Features: shifts[:min(len(shifts), mostShifts)]}, err
}

func shift(feature dataset.Feature, then, now []float32) summary.Shift {
	place := func(value float32) float64 { return float64(value) }
	if feature.Categorical {
		// In order of frequency the common categories get a bin each, and the rare and new share one.
		counts := countLevels(feature, then)
		place = func(code float32) float64 {
			if dataset.Missing(code) {
				return float64(code)
			}
			return float64(counts[int(code)]) + float64(code)/float64(len(counts))
		}
	}
	placed := func(values []float32) []float64 {
		places := make([]float64, len(values))
		for i, value := range values {
			places[i] = place(value)
		}
		return places
	}
	index := metric.PSI(placed(then), placed(now))
	return summary.Shift{Feature: feature.Label, Index: index, Then: typicalOf(feature, then), Now: typicalOf(feature, now)}
}
