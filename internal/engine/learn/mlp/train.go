package mlp

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// trainer holds all the memory that training needs, so that a step allocates nothing.
type trainer struct {
	*pass
	x, batch vec.Matrix
	train    *dataset.Dataset
	layers   []layerState
}

type layerState struct {
	// delta is the loss's derivative by the layer's sums, for each row of the batch.
	delta vec.Matrix
	// transposed is the weights without the biases, outputs by inputs.
	transposed vec.Matrix
	gradient   vec.Matrix
	adam       *vec.Adam
}

func newTrainer(net network, x vec.Matrix, train *dataset.Dataset) *trainer {
	t := &trainer{pass: newPass(net, batchRows), x: x, batch: vec.NewMatrix(batchRows, x.Cols), train: train}
	for _, weights := range net {
		t.layers = append(t.layers, layerState{
			delta:      vec.NewMatrix(batchRows, weights.Cols),
			transposed: vec.NewMatrix(weights.Cols, weights.Rows-1),
			gradient:   vec.NewMatrix(weights.Rows, weights.Cols),
			adam:       vec.NewAdam(weights),
		})
	}
	return t
}

func (t *trainer) run(ctx context.Context, epochs int, random *rand.Rand) error {
	order := dataset.AllRows(t.x.Rows)
	for range epochs {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for rows := range slices.Chunk(order, batchRows) {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.step(rows)
		}
	}
	return nil
}

func (t *trainer) step(rows []int32) {
	t.differentiate(rows)
	for _, layer := range t.layers {
		layer.adam.Step(layer.gradient, learningRate, l2/float64(len(rows)))
	}
}

// differentiate sets each layer's gradient of the rows' mean log loss, by backpropagation.
func (t *trainer) differentiate(rows []int32) {
	n, batch := len(rows), t.batch.Gather(t.x, rows)
	residuals := t.layers[len(t.layers)-1].delta
	for i, logOdds := range t.forward(batch) {
		residual := float32(learn.Sigmoid(float64(logOdds)))
		if t.train.Left[rows[i]] {
			residual--
		}
		if t.train.Weights != nil {
			residual *= t.train.Weights[rows[i]]
		}
		residuals.Row(i)[0] = vec.Flush(residual / float32(n))
	}
	for l := len(t.layers) - 1; l > 0; l-- {
		layer, input := t.layers[l], t.hidden[l-1].Slice(0, n)
		delta := layer.delta.Slice(0, n)
		vec.MulTransposed(layer.gradient, input, delta)
		layer.transposed.Transpose(t.net[l].Slice(0, layer.transposed.Cols))
		vec.MulGated(t.layers[l-1].delta, delta, layer.transposed, input)
	}
	vec.MulTransposed(t.layers[0].gradient, batch, t.layers[0].delta.Slice(0, n))
}
