package mlp

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learntest"
)

func TestContract(t *testing.T) { learntest.Run(t, MLP) }

// crossed returns rows that leave when the first two columns differ in sign, which no line separates.
func crossed(rows int, seed uint64) *dataset.Dataset {
	d := learntest.Correlated(rows, 4, 0.5, seed)
	for i := range d.Left {
		d.Left[i] = d.Columns[0].Values[i]*d.Columns[1].Values[i] < 0
	}
	return d
}

func TestLearnsAnInteraction(t *testing.T) {
	holdout := crossed(500, 2)
	if auc := learntest.AUC(learntest.Fit(t, MLP, nil, crossed(2000, 1))[0].Score(holdout.Matrix), holdout.Left); auc < 0.95 {
		t.Errorf("ROC AUC is %.3f, want at least 0.95", auc)
	}
}

// plainLogOdds runs the network in float64, without the kernels.
func plainLogOdds(net network, row []float32) float64 {
	var values []float64
	for _, value := range row[:len(row)-1] {
		values = append(values, float64(value))
	}
	for l, weights := range net {
		sums := make([]float64, weights.Cols)
		for i, value := range append(values, 1) {
			if l > 0 {
				value = max(value, 0)
			}
			for j, weight := range weights.Row(i) {
				sums[j] += value * float64(weight)
			}
		}
		values = sums
	}
	return values[0]
}

func newTestTrainer(t *testing.T) *trainer {
	train := crossed(20, 1)
	d, err := design.Of(t.Context(), train)
	if err != nil {
		t.Fatal(err)
	}
	return newTrainer(newNetwork(d.X.Cols-1, 19, 3, rand.New(rand.NewPCG(1, 0))), d.X, train)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	tr, rows := newTestTrainer(t), []int32{3, 1, 4, 15, 9, 2, 6}
	loss := func() (mean float64) {
		for _, row := range rows {
			logOdds := plainLogOdds(tr.net, tr.x.Row(int(row)))
			if tr.train.Left[row] {
				logOdds = -logOdds
			}
			mean += math.Log1p(math.Exp(logOdds)) / float64(len(rows))
		}
		return mean
	}
	tr.differentiate([]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) // a longer batch must leave nothing behind
	tr.differentiate(rows)
	for l, weights := range tr.net {
		for i := range weights.Rows {
			for j, weight := range weights.Row(i) {
				before := loss()
				weights.Row(i)[j] += 1e-6
				want := (loss() - before) / float64(weights.Row(i)[j]-weight)
				weights.Row(i)[j] = weight
				if got := float64(tr.layers[l].gradient.Row(i)[j]); !(math.Abs(got-want) < 1e-5) {
					t.Fatalf("layer %d, weight %d, %d: the gradient is %v, want %v", l, i, j, got, want)
				}
			}
		}
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	tr, rows := newTestTrainer(t), []int32{0, 1, 2}
	if n := testing.AllocsPerRun(5, func() { tr.step(rows) }); n != 0 {
		t.Errorf("a step allocates %v times", n)
	}
}

func TestExplainIsCloseToShapleyValues(t *testing.T) {
	const features = 6
	m := learntest.Fit(t, MLP, nil, learntest.Correlated(1000, features, 0.3, 1))[0].(*model) //nolint:forcetypeassert // the only kind
	x := learntest.Correlated(20, features, 0.3, 2).Matrix
	var got, want []float64
	for _, values := range m.Explain(x).Values {
		got = append(got, values...)
	}
	for _, block := range m.columns.Blocks(x) {
		for i := range block.Rows {
			shapley := make([]float64, features)
			for revealed := range uint(1 << features) {
				row, size := append(make([]float32, features), 1), bits.OnesCount(revealed)
				for j := range features {
					row[j] = block.Row(i)[j] * float32(revealed>>j&1)
				}
				logOdds := plainLogOdds(m.net, row)
				for j := range features {
					has := int(revealed >> j & 1)
					shapley[j] += float64(2*has-1) * logOdds / float64(features*combin.Binomial(features-1, size-has))
				}
			}
			want = append(want, shapley...)
		}
	}
	if r2 := stat.RSquaredFrom(got, want, nil); !(r2 > 0.99) {
		t.Errorf("R² against exact Shapley values is %.4f, want above 0.99", r2)
	}
}

func BenchmarkFit(b *testing.B) {
	train := learntest.Correlated(20_000, 92, 0.13, 1)
	for b.Loop() {
		learntest.Fit(b, MLP, map[string][]float64{"width": {64, 128}}, train)
	}
}

func BenchmarkExplain(b *testing.B) {
	d := learntest.Correlated(1000, 92, 0.13, 1)
	m := learntest.Fit(b, MLP, map[string][]float64{"width": {128}}, d)[0]
	for b.Loop() {
		m.Explain(d.Matrix)
	}
}
