package linear

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learntest"
)

func TestSVMContract(t *testing.T)   { learntest.Run(t, SVM) }
func TestLassoContract(t *testing.T) { learntest.Run(t, Lasso) }

var wholePath = map[string][]float64{"step": floats.Span(make([]float64, pathSteps), 1, pathSteps)}

func fitAll(t *testing.T, learner learn.Learner, grid map[string][]float64, train *dataset.Dataset) []*model {
	var models []*model
	for _, m := range learntest.Fit(t, learner, grid, train) {
		models = append(models, m.(*model)) //nolint:forcetypeassert // the only kind
	}
	return models
}

func TestLassoAgreesWithGlmnet(t *testing.T) {
	for _, name := range []string{"tall", "wide"} {
		_, want := learntest.ReadNumbers(t, "testdata/"+name+"-glmnet.csv")
		worst := 0.0
		for step, m := range fitAll(t, Lasso, wholePath, learntest.ReadDataset(t, "testdata/"+name+".csv")) {
			got := []float64{m.Coefficients[len(m.Columns)]} // on the columns' own scales, the intercept first
			for j, column := range m.Columns {
				got = append(got, m.Coefficients[j]/column.SD)
				got[0] -= got[1+j] * column.Mean
			}
			worst = max(worst, floats.Distance(got, want[step], math.Inf(1)))
		}
		if t.Logf("%s: the largest difference is %.2g", name, worst); !(worst < 1e-3) {
			t.Errorf("%s: want a difference below 0.001", name)
		}
	}
}

// gradient is the mean loss's gradient in plain float64, given the derivative of a row's loss.
func gradient(t *testing.T, m *model, train *dataset.Dataset, derivative func(score, sign float64) float64) []float64 {
	d, err := design.Of(t.Context(), train)
	if err != nil {
		t.Fatal(err)
	}
	sum, row := make([]float64, d.X.Cols), make([]float64, d.X.Cols)
	for i, left := range train.Left {
		for j, value := range d.X.Row(i) {
			row[j] = float64(value)
		}
		sign := map[bool]float64{true: 1, false: -1}[left]
		floats.AddScaled(sum, derivative(floats.Dot(row, m.Coefficients), sign)/float64(train.Rows), row)
	}
	return sum
}

func shapes() map[string]*dataset.Dataset {
	separable := learntest.Correlated(300, 5, 0.5, 1)
	for i, value := range separable.Columns[0].Values {
		separable.Left[i] = value > 0
	}
	return map[string]*dataset.Dataset{
		"categories and gaps": learntest.Planted(1000, 1),
		"rare dropouts":       learntest.Correlated(3000, 30, 0.01, 1),
		"many columns":        learntest.Correlated(150, maxFactorised+50, 0.3, 1),
		"separable":           separable,
	}
}

func TestSVMReachesTheMinimum(t *testing.T) {
	for name, train := range shapes() {
		costs := []float64{0.01, 1, 100}
		for i, m := range fitAll(t, SVM, map[string][]float64{"c": costs}, train) {
			g := gradient(t, m, train, func(score, sign float64) float64 { return -2 * sign * max(0, 1-sign*score) })
			floats.AddScaled(g, 1/(costs[i]*float64(train.Rows)), m.Coefficients)
			if size := floats.Norm(g, math.Inf(1)); !(size < 1e-4) {
				t.Errorf("%s, c = %v: the objective's gradient is %.2g", name, costs[i], size)
			}
		}
	}
}

// At the minimum no column's gradient exceeds the penalty, and those in use equal it.
func TestLassoReachesTheMinimum(t *testing.T) {
	for name, train := range shapes() {
		ratio, lambda := tallRatio, 0.0
		if train.Rows < len(train.Columns) {
			ratio = wideRatio
		}
		for step, m := range fitAll(t, Lasso, wholePath, train) {
			g := gradient(t, m, train, func(score, sign float64) float64 { return -sign / (1 + math.Exp(sign*score)) })
			if lambda *= math.Pow(ratio, 1.0/(pathSteps-1)); step == 0 {
				lambda = floats.Norm(g, math.Inf(1))
			}
			worst := math.Abs(g[len(m.Columns)])
			for j, beta := range m.Coefficients[:len(m.Columns)] {
				if worst = max(worst, math.Abs(g[j])-lambda); beta != 0 {
					worst = max(worst, math.Abs(g[j]+math.Copysign(lambda, beta)))
				}
			}
			if !(worst < 1e-4) {
				t.Errorf("%s, step %d: a gradient is off by %.2g", name, step+1, worst)
			}
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, shape := range [][2]int{{180_000, 49}, {500, 49}, {500, 1000}, {10_000, 1000}} {
		train := learntest.Correlated(shape[0], shape[1], 0.1, 1)
		run := func(learner learn.Learner, grid map[string][]float64) {
			b.Run(fmt.Sprintf("%s/%dx%d", learner.Name, shape[0], shape[1]), func(b *testing.B) {
				for b.Loop() {
					learntest.Fit(b, learner, grid, train)
				}
			})
		}
		run(SVM, nil)
		run(Lasso, wholePath)
	}
}
