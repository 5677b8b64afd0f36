// Package sample rebalances a fold's training rows.
package sample

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/dataset"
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
}

func none(_ context.Context, train *dataset.Dataset, _ uint64) (*dataset.Dataset, []string, error) {
	return train, nil, nil
}
