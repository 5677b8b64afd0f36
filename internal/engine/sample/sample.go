// Package sample rebalances a fold's training rows.
package sample

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// Sampler is one way to rebalance.
type Sampler struct {
	Name string
	// Resample returns the rows to train on, and a note for each departure from the published
	// algorithm that the data forced. Train holds both outcomes.
	Resample func(ctx context.Context, train *dataset.Dataset, seed uint64) (resampled *dataset.Dataset, notes []string, err error)
}

// All lists the samplers, in the order that breaks ties between candidates.
var All = []Sampler{
	{"none", none},
	{"smote", smote},
	{"borderline-smote", borderlineSMOTE},
	{"adasyn", adasyn},
	{"undersample", undersample},
	{"smote-under", smoteUnder},
	{"rose", rose},
}

func none(_ context.Context, train *dataset.Dataset, _ uint64) (*dataset.Dataset, []string, error) {
	return train, nil, nil
}

// undersample keeps every minority row, and as many majority rows, drawn without replacement.
func undersample(ctx context.Context, train *dataset.Dataset, seed uint64) (*dataset.Dataset, []string, error) {
	c := classesOf(train)
	resampled, err := take(ctx, train, c.withMajority(len(c.minority), newRandom(seed, 0)), nil)
	return resampled, nil, err
}

// classes is the rows of the rarer outcome, which need not be leaving, and of the other.
type classes struct{ minority, majority []int32 }

func classesOf(train *dataset.Dataset) classes {
	var left, stayed []int32
	for i, isDropout := range train.Left {
		if isDropout {
			left = append(left, int32(i))
		} else {
			stayed = append(stayed, int32(i))
		}
	}
	if len(left) > len(stayed) {
		return classes{minority: stayed, majority: left}
	}
	return classes{minority: left, majority: stayed}
}

// withMajority returns every minority row and n random majority rows, in their original order.
func (c classes) withMajority(n int, random *rand.Rand) []int32 {
	rows := slices.Clone(c.majority)
	for i := range n {
		j := i + random.IntN(len(rows)-i)
		rows[i], rows[j] = rows[j], rows[i]
	}
	rows = append(rows[:n], c.minority...)
	slices.Sort(rows)
	return rows
}

// take copies the given rows with their outcomes and weights. If alter is not nil, it may then
// change each column j of the copy.
func take(ctx context.Context, train *dataset.Dataset, rows []int32, alter func(j int, values []float32)) (*dataset.Dataset, error) {
	taken := &dataset.Dataset{
		Matrix: &dataset.Matrix{Rows: len(rows), Columns: slices.Clone(train.Columns)},
		Left:   dataset.Gather(train.Left, rows),
	}
	if train.Weights != nil {
		taken.Weights = dataset.Gather(train.Weights, rows)
		total := 0.0
		for _, weight := range taken.Weights {
			total += float64(weight)
		}
		for i := range taken.Weights {
			taken.Weights[i] *= float32(float64(len(rows)) / total)
		}
	}
	return taken, parallel.For(ctx, len(train.Columns), func(j int) error {
		taken.Columns[j].Values = dataset.Gather(train.Columns[j].Values, rows)
		if alter != nil {
			alter(j, taken.Columns[j].Values)
		}
		return nil
	})
}

// newRandom returns one of a seed's streams.
func newRandom(seed uint64, stream int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(stream)))
}
