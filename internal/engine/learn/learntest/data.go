package learntest

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
)

// The columns of [Planted]. Only the first three bear on the outcome.
const (
	cause = iota
	causeWithGaps
	causeCategory
	noise
	noiseCategory
	constant
	empty
)

var plantedLevels = []int{causeCategory: 4, noiseCategory: 12, empty: 0}

// Planted returns rows whose outcome follows from a few columns, the first above all. Beside them
// are noise, missing values, a constant column and an empty one. About a quarter are dropouts.
func Planted(rows int, seed uint64) *dataset.Dataset {
	random := rand.New(rand.NewPCG(seed, 0))
	d := &dataset.Dataset{Matrix: filled(rows, dataset.NaN), Left: make([]bool, rows)}
	for i := range rows {
		set := func(j int, value float64) { d.Columns[j].Values[i] = float32(value) }
		a, b, level := random.NormFloat64(), random.NormFloat64(), random.IntN(plantedLevels[causeCategory])
		set(cause, 3+a/2)
		if random.IntN(10) > 0 {
			set(causeWithGaps, 1000*b)
			set(noiseCategory, float64(random.IntN(plantedLevels[noiseCategory])))
		}
		set(causeCategory, float64(level))
		set(noise, float64(random.IntN(20)))
		set(constant, 7)
		d.Left[i] = random.Float64() < learn.Sigmoid(4*a-1.5*b+2*float64(level%2)-4.5)
	}
	return d
}

// filled returns a matrix with the columns of [Planted] and one value everywhere.
func filled(rows int, value float32) *dataset.Matrix {
	x := &dataset.Matrix{Rows: rows}
	for _, levels := range plantedLevels {
		x.Columns = append(x.Columns, dataset.Column{Values: slices.Repeat([]float32{value}, rows), Levels: levels})
	}
	return x
}

// strange returns rows unlike any in training: all missing, all zero, and far out on both sides.
func strange() *dataset.Matrix {
	x := filled(0, 0)
	x.Rows = 4
	for j, levels := range plantedLevels {
		x.Columns[j].Values = []float32{dataset.NaN, 0, 3e38, -3e38}
		if levels > 0 {
			x.Columns[j].Values = []float32{dataset.NaN, 0, float32(levels - 1), dataset.NaN}
		}
	}
	return x
}

// contradicted returns every row twice, first with its outcome and then with the opposite, so that
// only the weights say which to believe.
func contradicted(d *dataset.Dataset, trueWeight float32) *dataset.Dataset {
	var rows []int32
	both := &dataset.Dataset{}
	for i, left := range d.Left {
		rows = append(rows, int32(i), int32(i))
		both.Left = append(both.Left, left, !left)
		both.Weights = append(both.Weights, trueWeight, 2-trueWeight)
	}
	both.Matrix = d.Take(rows)
	return both
}

// AUC returns the area under the ROC curve.
func AUC(scores []float64, left []bool) float64 {
	scores, left = slices.Clone(scores), slices.Clone(left)
	stat.SortWeightedLabeled(scores, left, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, scores, left, nil)
	return integrate.Trapezoidal(falsePositives, truePositives)
}

// Correlated returns numeric columns that share a few hidden factors, as grades and attendance do.
// The outcome follows from the first ten columns, and the given share of the rows are dropouts.
func Correlated(rows, columns int, share float64, seed uint64) *dataset.Dataset {
	const factorCount, causes = 8, 10
	random := rand.New(rand.NewPCG(seed, 0))
	factors, risk := make([]float64, factorCount*rows), make([]float64, rows)
	for i := range factors {
		factors[i] = random.NormFloat64()
	}
	d := &dataset.Dataset{Matrix: &dataset.Matrix{Rows: rows}, Left: make([]bool, rows)}
	for j := range columns {
		values, factor := make([]float32, rows), factors[j%factorCount*rows:]
		for i := range values {
			value := 0.8*factor[i] + 0.6*random.NormFloat64()
			values[i] = float32(value)
			if j < causes {
				risk[i] += value
			}
		}
		d.Columns = append(d.Columns, dataset.Column{Values: values})
	}
	for i := range risk {
		risk[i] += 3 * random.NormFloat64()
	}
	cut := stat.Quantile(1-share, stat.Empirical, slices.Sorted(slices.Values(risk)), nil)
	for i := range risk {
		d.Left[i] = risk[i] > cut
	}
	return d
}
