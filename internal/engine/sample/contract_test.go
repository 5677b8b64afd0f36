package sample

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learntest"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

func same(a, b *dataset.Dataset) bool {
	equal := func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) }
	return slices.Equal(a.Left, b.Left) && slices.Equal(a.Weights, b.Weights) &&
		slices.EqualFunc(a.Columns, b.Columns, func(x, y dataset.Column) bool { return slices.EqualFunc(x.Values, y.Values, equal) })
}

// anyDataset draws a few rows with both outcomes: with gaps, repeats, extremes and perhaps weights.
func anyDataset(t *rapid.T) *dataset.Dataset {
	n := rapid.IntRange(2, 40).Draw(t, "rows")
	d := &dataset.Dataset{Matrix: &dataset.Matrix{Rows: n}}
	d.Left = append(rapid.SliceOfN(rapid.Bool(), n-2, n-2).Draw(t, "left"), true, false)
	for _, levels := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 5}), 0, 4).Draw(t, "levels") {
		value := rapid.SampledFrom([]float32{0, 4, dataset.NaN})
		if levels == 0 {
			value = rapid.OneOf(value, rapid.Float32Range(-10, 10), rapid.SampledFrom([]float32{3e38, -3e38}))
		}
		d.Columns = append(d.Columns, dataset.Column{Values: rapid.SliceOfN(value, n, n).Draw(t, "values"), Levels: levels})
	}
	if rapid.Bool().Draw(t, "weighted") {
		d.Weights = slices.Repeat([]float32{1}, n)
		d.Weights[0], d.Weights[n-1] = 0.25, 1.75
	}
	return d
}

func TestContract(t *testing.T) {
	for _, sampler := range All {
		t.Run(sampler.Name, func(t *testing.T) {
			t.Run("returns a sound dataset", rapid.MakeCheck(func(t *rapid.T) {
				train := anyDataset(t)
				before := &dataset.Dataset{Matrix: train.Take(dataset.AllRows(train.Rows)), Left: slices.Clone(train.Left), Weights: slices.Clone(train.Weights)}
				got, _, err := sampler.Resample(t.Context(), train, 1)
				if err != nil {
					t.Fatal(err)
				}
				if !same(train, before) {
					t.Error("the input changed")
				}
				checkSizes(t, sampler.Name, train, got)
				checkValues(t, train, got)
			}))
			t.Run("depends on the seed alone", func(t *testing.T) { checkSeed(t, sampler) })
			t.Run("carries each row's weight and gaps", func(t *testing.T) { checkOrigins(t, sampler) })
			if sampler.Name == "none" {
				return
			}
			t.Run("stops when cancelled", func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				cancel()
				if _, _, err := sampler.Resample(ctx, learntest.Planted(100, 1), 1); !errors.Is(err, context.Canceled) {
					t.Errorf("got error %v, want %v", err, context.Canceled)
				}
			})
		})
	}
}

func checkSizes(t *rapid.T, sampler string, train, got *dataset.Dataset) {
	before, after := classesOf(train), classesOf(got)
	few, many := len(before.minority), len(before.majority)
	want := [2]int{many, many}
	switch sampler {
	case "none":
		want = [2]int{few, many}
	case "undersample":
		want = [2]int{few, few}
	case "smote-under":
		want = [2]int{min(3*few, many), min(3*few, many)}
	case "rose":
		want[0] = max(len(after.minority), 1)
		want[1] = train.Rows - want[0]
	}
	if sizes := [2]int{len(after.minority), len(after.majority)}; sizes != want || got.Rows != len(got.Left) {
		t.Errorf("%d rows with outcomes split %v, want %v", got.Rows, sizes, want)
	}
}

func checkValues(t *rapid.T, train, got *dataset.Dataset) {
	for j, column := range got.Columns {
		if len(column.Values) != got.Rows || column.Levels != train.Columns[j].Levels {
			t.Fatalf("column %d has %d values and %d levels", j, len(column.Values), column.Levels)
		}
		for _, value := range column.Values {
			if math.IsInf(float64(value), 0) || column.Levels > 0 && !dataset.Missing(value) && !slices.Contains(train.Columns[j].Values, value) {
				t.Fatalf("column %d holds %v", j, value)
			}
		}
	}
	mean := 0.0
	for _, weight := range got.Weights {
		mean += float64(weight) / float64(got.Rows)
	}
	if (got.Weights == nil) != (train.Weights == nil) || got.Weights != nil && math.Abs(mean-1) > 1e-6 {
		t.Errorf("the weights are %v", got.Weights)
	}
}

func checkSeed(t *testing.T, sampler Sampler) {
	run := func(train *dataset.Dataset, seed uint64, threads int) *dataset.Dataset {
		got, notes, err := sampler.Resample(parallel.WithThreads(t.Context(), threads), train, seed)
		if err != nil || len(notes) > 0 {
			t.Fatalf("notes %q, error %v", notes, err)
		}
		return got
	}
	shared := learntest.Planted(4000, 1)
	other := run(shared, 2, 4)
	first := run(learntest.Planted(4000, 1), 1, 1)
	if !same(first, run(shared, 1, 4)) {
		t.Error("more threads, or an earlier run on the same rows, change the result")
	}
	if sampler.Name != "none" && same(first, other) {
		t.Error("another seed gives the same rows")
	}
}

// checkOrigins gives rows with a gap three times the weight, so any mix-up of either shows.
func checkOrigins(t *testing.T, sampler Sampler) {
	train := learntest.Correlated(400, 3, 0.2, 1)
	for i := range train.Rows {
		train.Weights = append(train.Weights, 0.5+float32(i%2))
		if i%2 == 1 {
			train.Columns[0].Values[i], train.Columns[1].Values[i] = dataset.NaN, dataset.NaN
		}
	}
	got, _, err := sampler.Resample(t.Context(), train, 1)
	if err != nil {
		t.Fatal(err)
	}
	light := slices.Min(got.Weights)
	want := slices.Repeat([]float32{light}, got.Rows)
	for i, value := range got.Columns[0].Values {
		if dataset.Missing(value) != dataset.Missing(got.Columns[1].Values[i]) || dataset.Missing(got.Columns[2].Values[i]) {
			t.Fatalf("row %d has gaps that no real row has", i)
		}
		if dataset.Missing(value) {
			want[i] = 3 * light
		}
	}
	if !cmp.Equal(want, got.Weights, cmpopts.EquateApprox(1e-6, 0)) {
		t.Error("weights and gaps no longer go together")
	}
}
