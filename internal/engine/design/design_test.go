package design

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

var nan = dataset.NaN

func matrix(columns ...dataset.Column) *dataset.Matrix {
	return &dataset.Matrix{Rows: len(columns[0].Values), Columns: columns}
}

func designOf(t *testing.T, x *dataset.Matrix) Design {
	d, err := Of(t.Context(), &dataset.Dataset{Matrix: x})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEncodesWithWhatTrainingSaw(t *testing.T) {
	d := designOf(t, matrix(
		dataset.Column{Values: []float32{1, 3, nan, 9}}, // 1, 3, 3, 9: mean 4, deviation 3
		dataset.Column{Values: []float32{7, 7, 7, nan}},
		dataset.Column{Values: []float32{2, 0, 2, 0}, Levels: 3},
		dataset.Column{Values: []float32{nan, nan, nan, nan}},
		dataset.Column{Values: []float32{1e7, 1e7, 1e7 + 2, 1e7 + 2}},
	))
	got := [][]float32{d.X.Row(0), d.X.Row(2)}
	for _, block := range d.Encoder.Blocks(matrix(
		dataset.Column{Values: []float32{nan, 3e38}},
		dataset.Column{Values: []float32{0, 0}},
		dataset.Column{Values: []float32{nan, 1}, Levels: 3},
		dataset.Column{Values: []float32{5, 5}},
		dataset.Column{Values: []float32{nan, 1e7 + 4}},
	)) {
		got = append(got, block.Row(0), block.Row(1))
	}
	want := [][]float32{
		{-1, -1, 1, -1, 1},
		{-1.0 / 3, -1, 1, 1, 1},
		{-1.0 / 3, -1, -1, 0, 1},
		{Limit, -1, -1, 3, 1},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Error(diff)
	}
}

func TestKeepsOnlyTheCommonestLevels(t *testing.T) {
	column := dataset.Column{Levels: 5000, Values: []float32{4321}}
	for level := range column.Levels {
		column.Values = append(column.Values, float32(level))
	}
	for categories, want := range map[int]int{1: maxLevels, 128: levelBudget / 128, 300: minLevels} {
		x := &dataset.Matrix{Rows: len(column.Values)}
		for range categories {
			x.Columns = append(x.Columns, column)
		}
		encoder, err := fit(t.Context(), x)
		if err != nil || len(encoder) != categories*want || *encoder[0].Level != 4321 {
			t.Errorf("%d categories: %d columns (error %v), want %d each and level 4321 first", categories, len(encoder), err, want)
		}
	}
}
