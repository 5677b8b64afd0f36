// Package linear holds the learners whose score is the sigmoid of a weighted sum: [SVM] and [Lasso].
package linear

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
)

// maxCoefficient is far above what a fit gives, and low enough that no sum overflows.
const maxCoefficient = 1e30

type model struct {
	Columns design.Encoder `json:"columns"`
	// Coefficients has one value per standardised column, and then the intercept.
	Coefficients []float64 `json:"coefficients"`
}

func decode(data []byte, levels []int) (learn.Model, error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	if len(m.Coefficients) != m.Columns.Width() {
		return nil, errors.New("the coefficients do not match the columns")
	}
	if slices.ContainsFunc(m.Coefficients, func(c float64) bool { return math.Abs(c) > maxCoefficient }) {
		return nil, errors.New("a coefficient is out of range")
	}
	if err := m.Columns.Check(levels); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *model) Score(x *dataset.Matrix) []float64 { return m.ScoreFamily([]learn.Model{m}, x)[0] }

// ScoreFamily encodes the rows once for all the models.
func (m *model) ScoreFamily(models []learn.Model, x *dataset.Matrix) [][]float64 {
	scores := make([][]float64, len(models))
	for k := range scores {
		scores[k] = make([]float64, x.Rows)
	}
	for start, block := range m.Columns.Blocks(x) {
		for k, member := range models {
			coefficients := member.(*model).Coefficients //nolint:forcetypeassert // a family comes from one Fit
			for i := range block.Rows {
				margin := 0.0
				for j, value := range block.Row(i) {
					margin += coefficients[j] * float64(value)
				}
				scores[k][start+i] = learn.Sigmoid(margin)
			}
		}
	}
	return scores
}

// Explain is exact. The columns are centred, so each term compares a student with the training mean.
func (m *model) Explain(x *dataset.Matrix) learn.Explanation {
	values := make([][]float64, x.Rows)
	for start, block := range m.Columns.Blocks(x) {
		for i := range block.Rows {
			row, contributions := block.Row(i), make([]float64, len(x.Columns))
			for j, column := range m.Columns {
				contributions[column.Feature] += m.Coefficients[j] * float64(row[j])
			}
			values[start+i] = contributions
		}
	}
	return learn.Explanation{Base: m.Coefficients[len(m.Columns)], Values: values, LogOdds: true}
}
