package mlp

import (
	"math/rand/v2"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// orderPairs is how many orders of the features Explain samples. Each is also walked backwards,
// which makes the estimate exact for interactions of two features.
const orderPairs = 4

// Explain estimates Shapley values against the training mean, where every column is zero. It
// reveals a student's features one by one and credits each with the change in log-odds. All rows
// get the same orders, so a row's values do not depend on its batch.
func (m *model) Explain(x *dataset.Matrix) learn.Explanation {
	p := newPass(m.net, design.BlockRows)
	mean := vec.NewMatrix(1, m.columns.Width())
	mean.SetColumn(len(m.columns), 1)
	base := float64(p.forward(mean)[0])

	w, values := newWalker(m, len(x.Columns)), make([][]float64, x.Rows)
	for start, block := range m.columns.Blocks(x) {
		for i, logOdds := range p.forward(block) {
			values[start+i] = w.explain(block.Row(i), base, float64(logOdds))
		}
	}
	return learn.Explanation{Base: base, Values: values, LogOdds: true}
}

// walker walks from the mean to a row. The first layer is linear, so revealing a feature only adds
// its effect to that layer's sums, and the cost is linear in the features.
type walker struct {
	*model
	features int
	orders   [][]int // of the features that have columns
	rest     *pass   // the layers after the first
	effects  vec.Matrix
	sums     []float32
	steps    vec.Matrix // the first layer's output after each step
}

func newWalker(m *model, features int) *walker {
	var order []int
	for _, column := range m.columns {
		order = append(order, column.Feature)
	}
	slices.Sort(order)
	order = slices.Compact(order)
	width := m.net[0].Cols
	w := &walker{
		model: m, features: features, rest: newPass(m.net[1:], len(order)),
		effects: vec.NewMatrix(features, width), sums: make([]float32, width), steps: vec.NewMatrix(len(order), width+1),
	}
	w.steps.SetColumn(width, 1)
	random := rand.New(rand.NewPCG(uint64(m.seed), 0))
	for range orderPairs {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		backwards := slices.Clone(order)
		slices.Reverse(backwards)
		w.orders = append(w.orders, slices.Clone(order), backwards)
	}
	return w
}

func (w *walker) explain(row []float32, base, logOdds float64) []float64 {
	values := make([]float64, w.features)
	if len(w.columns) == 0 {
		return values
	}
	for feature := range w.features {
		clear(w.effects.Row(feature))
	}
	for j, column := range w.columns {
		vec.AddScaled(w.effects.Padded(column.Feature), row[j], w.net[0].Padded(j))
	}
	for _, order := range w.orders {
		before := base
		for step, value := range w.walk(order) {
			after := float64(value)
			if step == len(order)-1 {
				after = logOdds // the same but for rounding, and now the values add up exactly
			}
			values[order[step]] += (after - before) / float64(len(w.orders))
			before = after
		}
	}
	return values
}

// walk returns the log-odds after each feature of the order is revealed.
func (w *walker) walk(order []int) []float32 {
	sums := w.sums
	copy(sums, w.net[0].Row(len(w.columns)))
	for step, feature := range order {
		effect, output := w.effects.Row(feature)[:len(sums)], w.steps.Row(step)[:len(sums)]
		for k := range sums {
			sums[k] += effect[k]
			output[k] = max(sums[k], 0)
		}
	}
	return w.rest.forward(w.steps)
}
