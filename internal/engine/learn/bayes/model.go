package bayes

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
)

type model struct {
	// Prior is the log-odds of leaving before any evidence.
	Prior    float64    `json:"prior"`
	Features []*feature `json:"features"`
}

// feature holds a number's two densities, or each level's evidence, or nothing if the training rows
// had too little to say.
type feature struct {
	Stayed *curve    `json:"stayed,omitempty"`
	Left   *curve    `json:"left,omitempty"`
	Levels []float64 `json:"levels,omitempty"`
}

// weigh sets each value's evidence: the log of how much likelier it is for a dropout.
func (f *feature) weigh(evidence []float64, values []float32) {
	for i, value := range values {
		switch {
		case dataset.Missing(value):
			evidence[i] = 0
		case f.Left != nil:
			evidence[i] = math.Log(f.Left.at(float64(value)) / f.Stayed.at(float64(value)))
		case len(f.Levels) > 0:
			evidence[i] = f.Levels[int(value)]
		default:
			evidence[i] = 0
		}
	}
}

func (m *model) Score(x *dataset.Matrix) []float64 { return m.ScoreFamily([]learn.Model{m}, x)[0] }

// ScoreFamily weighs a feature once for each run of models that share it.
func (m *model) ScoreFamily(models []learn.Model, x *dataset.Matrix) [][]float64 {
	scores, evidence := make([][]float64, len(models)), make([]float64, x.Rows)
	for k := range scores {
		scores[k] = slices.Repeat([]float64{m.Prior}, x.Rows)
	}
	for j, column := range x.Columns {
		var weighed *feature
		for k, member := range models {
			if f := member.(*model).Features[j]; f != weighed { //nolint:forcetypeassert // a family comes from one Fit
				f.weigh(evidence, column.Values)
				weighed = f
			}
			floats.Add(scores[k], evidence)
		}
	}
	for _, logOdds := range scores {
		for i := range logOdds {
			logOdds[i] = learn.Sigmoid(logOdds[i])
		}
	}
	return scores
}

// Explain is exact: each feature contributes its evidence.
func (m *model) Explain(x *dataset.Matrix) learn.Explanation {
	values, evidence := make([][]float64, x.Rows), make([]float64, x.Rows)
	for i := range values {
		values[i] = make([]float64, len(x.Columns))
	}
	for j, f := range m.Features {
		f.weigh(evidence, x.Columns[j].Values)
		for i := range values {
			values[i][j] = evidence[i]
		}
	}
	return learn.Explanation{Base: m.Prior, Values: values, LogOdds: true}
}

func decode(data []byte, levels []int) (learn.Model, error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	if len(m.Features) != len(levels) {
		return nil, errors.New("the model has another number of features")
	}
	for j, f := range m.Features {
		if f == nil || !f.valid(levels[j]) {
			return nil, fmt.Errorf("feature %d is damaged", j+1)
		}
	}
	return m, nil
}

// huge bounds what a model may hold, so that every ratio and sum is finite.
const huge = 1e100

func (f *feature) valid(levels int) bool {
	if f.Left != nil || f.Stayed != nil {
		return levels == 0 && f.Left.valid() && f.Stayed.valid()
	}
	return len(f.Levels) == 0 || len(f.Levels) == levels && floats.Norm(f.Levels, math.Inf(1)) < huge
}

func (c *curve) valid() bool {
	return c != nil && c.Step > 0 && len(c.Values) > 0 && floats.Min(c.Values) > 1/huge && floats.Max(c.Values) < huge
}
