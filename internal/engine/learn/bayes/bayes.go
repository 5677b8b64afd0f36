// Package bayes is naive Bayes with kernel densities, as in R's naivebayes.
package bayes

import (
	"context"
	"math"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// NaiveBayes adds up each feature's evidence as if the features were independent. Bandwidth
// multiplies Silverman's rule of thumb for numbers, and laplace is added to every level's count.
var NaiveBayes = learn.Learner{
	Name: "naive-bayes",
	Parameters: []learn.Parameter{
		{Name: "bandwidth", Default: 1, Min: 0.01, Max: 100},
		{Name: "laplace", Default: 0, Min: 0, Max: 1000},
	},
	Fit:    fit,
	Decode: decode,
}

// absentShare stands in for the share of a level that one outcome never has, as in naivebayes.
const absentShare = 0.001

func fit(ctx context.Context, train *dataset.Dataset, settings []learn.Setting, _ uint64) ([]learn.Model, error) {
	var stayed, left outcome
	for i, isDropout := range train.Left {
		o, weight := &stayed, float32(1)
		if isDropout {
			o = &left
		}
		if train.Weights != nil {
			weight = train.Weights[i]
		}
		o.rows, o.weights, o.total = append(o.rows, int32(i)), append(o.weights, weight), o.total+float64(weight)
	}
	models, features := make([]learn.Model, len(settings)), make([][]*feature, len(settings))
	for i := range settings {
		features[i] = make([]*feature, len(train.Columns))
		models[i] = &model{Prior: math.Log(left.total / stayed.total), Features: features[i]}
	}
	return models, parallel.For(ctx, len(train.Columns), func(j int) error {
		column := train.Columns[j]
		parameter, estimate := "bandwidth", fitNumber
		if column.Levels > 0 {
			parameter, estimate = "laplace", fitCategory
		}
		at, fitted := estimate(stayed.observe(column), left.observe(column)), map[float64]*feature{}
		for i, setting := range settings {
			value := setting[parameter]
			if fitted[value] == nil {
				fitted[value] = at(value)
			}
			features[i][j] = fitted[value]
		}
		return nil
	})
}

// outcome is the training rows that left, or those that stayed.
type outcome struct {
	rows    []int32
	weights []float32
	total   float64
}

// observed is one outcome's values of one feature, without the missing ones.
type observed struct {
	values, weights []float32
	total           float64
	levels          int
}

func (o outcome) observe(column dataset.Column) observed {
	values, weights, total := make([]float32, 0, len(o.rows)), make([]float32, 0, len(o.rows)), 0.0
	for i, row := range o.rows {
		if value := column.Values[row]; !dataset.Missing(value) {
			values, weights, total = append(values, value), append(weights, o.weights[i]), total+float64(o.weights[i])
		}
	}
	return observed{values, weights, total, column.Levels}
}

// fitCategory returns the feature as a function of laplace.
func fitCategory(stayed, left observed) func(laplace float64) *feature {
	if stayed.total == 0 || left.total == 0 {
		return noEvidence
	}
	stayedCounts, leftCounts := stayed.counts(), left.counts()
	return func(laplace float64) *feature {
		share := func(o observed, count float64) float64 {
			if count+laplace == 0 {
				return absentShare
			}
			return (count + laplace) / (o.total + laplace*float64(o.levels))
		}
		f := &feature{Levels: make([]float64, left.levels)}
		for level := range f.Levels {
			if leftCounts[level]+stayedCounts[level] > 0 { // a sampler may have dropped a level's rows
				f.Levels[level] = math.Log(share(left, leftCounts[level])) - math.Log(share(stayed, stayedCounts[level]))
			}
		}
		return f
	}
}

func (o observed) counts() []float64 {
	counts := make([]float64, o.levels)
	for i, level := range o.values {
		counts[int(level)] += float64(o.weights[i])
	}
	return counts
}

func noEvidence(float64) *feature { return &feature{} }
