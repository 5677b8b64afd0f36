// Package mlp is a dense neural network with rectified hidden layers and a sigmoid output.
package mlp

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

// MLP is trained as scikit-learn's MLPClassifier is. Width is that of the first hidden layer, and
// each next layer is half as wide.
var MLP = learn.Learner{
	Name: "mlp",
	Parameters: []learn.Parameter{
		{Name: "width", Default: 64, Min: 1, Max: maxWidth, Integer: true},
		{Name: "layers", Default: 2, Min: 1, Max: maxLayers, Integer: true},
		{Name: "epochs", Default: 20, Min: 1, Max: 1000, Integer: true},
	},
	OneHot: true,
	Fit:    fit,
	Decode: decode,
}

const (
	maxWidth  = 1024
	maxLayers = 4

	batchRows    = 256
	learningRate = 1e-3
	l2           = 1e-4
)

func fit(ctx context.Context, train *dataset.Dataset, settings []learn.Setting, seed uint64) ([]learn.Model, error) {
	d, err := design.Of(ctx, train)
	if err != nil {
		return nil, err
	}
	models := make([]learn.Model, len(settings))
	return models, parallel.For(ctx, len(settings), func(i int) error {
		random := rand.New(rand.NewPCG(seed, 0))
		net := newNetwork(d.X.Cols-1, settings[i].Int("width"), settings[i].Int("layers"), random)
		models[i] = &model{columns: d.Encoder, net: net, seed: random.Uint32()}
		return newTrainer(net, d.X, train).run(ctx, settings[i].Int("epochs"), random)
	})
}

// newNetwork draws weights and biases by Glorot and Bengio's rule.
func newNetwork(inputs, width, hidden int, random *rand.Rand) network {
	net := make(network, hidden+1)
	for l := range net {
		outputs := max(width>>l, 1)
		if l == hidden {
			outputs = 1
		}
		net[l] = vec.NewMatrix(inputs+1, outputs)
		bound := float32(math.Sqrt(6 / float64(inputs+outputs)))
		for i := range net[l].Rows {
			for j := range outputs {
				net[l].Row(i)[j] = bound * (2*random.Float32() - 1)
			}
		}
		inputs = outputs
	}
	return net
}
