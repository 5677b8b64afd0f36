package mlp

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

type model struct {
	columns design.Encoder
	net     network
	seed    uint32 // of the orders that Explain samples
}

func (m *model) Score(x *dataset.Matrix) []float64 {
	scores, p := make([]float64, x.Rows), newPass(m.net, min(x.Rows, design.BlockRows))
	for start, block := range m.columns.Blocks(x) {
		for i, logOdds := range p.forward(block) {
			scores[start+i] = learn.Sigmoid(float64(logOdds))
		}
	}
	return scores
}

type savedModel struct {
	Columns design.Encoder `json:"columns"`
	Layers  [][][]float32  `json:"layers"`
	Seed    uint32         `json:"seed"`
}

func (m *model) MarshalJSON() ([]byte, error) {
	saved := savedModel{Columns: m.columns, Layers: make([][][]float32, len(m.net)), Seed: m.seed}
	for l, weights := range m.net {
		for i := range weights.Rows {
			saved.Layers[l] = append(saved.Layers[l], weights.Row(i))
		}
	}
	return json.Marshal(saved)
}

var errShape = errors.New("the network's layers do not fit together")

func decode(data []byte, levels []int) (learn.Model, error) {
	var saved savedModel
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, err
	}
	if err := saved.Columns.Check(levels); err != nil {
		return nil, err
	}
	m := &model{columns: saved.Columns, seed: saved.Seed}
	inputs, largest := saved.Columns.Width(), float64(design.Limit)
	for _, rows := range saved.Layers {
		if len(rows) != inputs {
			return nil, errShape
		}
		weights, gain, err := decodeLayer(rows)
		if err != nil {
			return nil, err
		}
		largest *= max(gain, 1)
		if largest > math.MaxFloat32/2 {
			return nil, errors.New("the network's weights are out of range")
		}
		m.net, inputs = append(m.net, weights), weights.Cols+1
	}
	if len(m.net) < 2 || len(m.net) > maxLayers+1 || inputs != 2 {
		return nil, errShape
	}
	return m, nil
}

// decodeLayer also returns a bound on how much the layer can magnify its input.
func decodeLayer(rows [][]float32) (weights vec.Matrix, gain float64, err error) {
	outputs := len(rows[0])
	if outputs == 0 || outputs > maxWidth || slices.ContainsFunc(rows, func(row []float32) bool { return len(row) != outputs }) {
		return weights, 0, errShape
	}
	weights = vec.NewMatrix(len(rows), outputs)
	for i, row := range rows {
		copy(weights.Row(i), row)
		gain += float64(max(slices.Max(row), -slices.Min(row)))
	}
	return weights, gain, nil
}
