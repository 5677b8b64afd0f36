// Package learn is the contract between the selection and its learners. The learners are in the
// packages below it.
package learn

import (
	"context"
	"math"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// Learner is one algorithm.
type Learner struct {
	Name       string
	Parameters []Parameter
	// OneHot is true when it keeps a copy of the training rows with a column for each level.
	OneHot bool

	// Fit returns one model per setting. Taking them together lets it share work, but each model
	// is the one that its setting would give alone, on any number of threads. Every setting holds
	// every parameter, in range, and train holds both outcomes.
	Fit func(ctx context.Context, train *dataset.Dataset, settings []Setting, seed uint64) ([]Model, error)

	// Shares reports whether two settings share most of their work. Nil means that all do.
	Shares func(a, b Setting) bool

	// Decode reads what json.Marshal wrote of a model. The bytes may be damaged: a model that it
	// returns is safe to use on any matrix whose columns have the given Levels.
	Decode func(data []byte, levels []int) (Model, error)
}

// Model is a fitted learner. It is safe for concurrent use, holds no training row, and marshals to
// JSON. A row's result does not depend on the other rows.
type Model interface {
	// Score returns each row's score, from 0 to 1.
	Score(x *dataset.Matrix) []float64
	// Explain splits each row's score among the features.
	Explain(x *dataset.Matrix) Explanation
}

// Explanation holds additive contributions: Base plus a row's Values is its score, or the score's
// log-odds.
type Explanation struct {
	Base    float64
	Values  [][]float64 // by row, then feature
	LogOdds bool
}

// ScoreAll returns each model's scores. Models of one Fit that implement [Family] share the work.
func ScoreAll(models []Model, x *dataset.Matrix) [][]float64 {
	if family, ok := models[0].(Family); ok {
		return family.ScoreFamily(models, x)
	}
	scores := make([][]float64, len(models))
	for i, model := range models {
		scores[i] = model.Score(x)
	}
	return scores
}

// Family is a model that scores faster together with the others of its Fit, to the same result.
type Family interface {
	ScoreFamily(models []Model, x *dataset.Matrix) [][]float64
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
