// Package tree holds five learners on one histogram core: a classification tree, a random forest
// and three gradient boosters. All handle missing values, categories and row weights, and explain
// their scores with exact Shapley values.
package tree

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/ensemble"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

func treesParameter(standard float64) learn.Parameter {
	return learn.Parameter{Name: "trees", Default: standard, Min: 1, Max: 10_000, Integer: true}
}

func maxDepthParameter(standard float64) learn.Parameter {
	return learn.Parameter{Name: "maxDepth", Default: standard, Max: ensemble.MaxDepth, Integer: true}
}

func minLeafParameter(standard float64) learn.Parameter {
	return learn.Parameter{Name: "minLeaf", Default: standard, Min: 1, Max: 1e6, Integer: true}
}

// maxDepth returns a setting's limit on depth, where 0 stands for none.
func maxDepth(s learn.Setting) int {
	if depth := s.Int("maxDepth"); depth > 0 {
		return depth
	}
	return ensemble.MaxDepth
}

// fitShared returns one model per setting, calling fit once for all settings with the same rules.
func fitShared[Rules comparable](
	ctx context.Context, settings []learn.Setting,
	rulesOf func(learn.Setting) Rules, fit func(Rules, []learn.Setting) ([]learn.Model, error),
) ([]learn.Model, error) {
	var distinct []Rules
	members := map[Rules][]int{}
	for i, setting := range settings {
		rules := rulesOf(setting)
		if members[rules] == nil {
			distinct = append(distinct, rules)
		}
		members[rules] = append(members[rules], i)
	}
	slices.Reverse(distinct) // grids end with their slowest settings, which should start first
	models := make([]learn.Model, len(settings))
	err := parallel.For(ctx, len(distinct), func(g int) error {
		group := members[distinct[g]]
		shared := make([]learn.Setting, len(group))
		for k, i := range group {
			shared[k] = settings[i]
		}
		fitted, err := fit(distinct[g], shared)
		for k, model := range fitted {
			models[group[k]] = model
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return models, nil
}

// most returns the highest value among the settings.
func most(settings []learn.Setting, value func(learn.Setting) int) (highest int) {
	for _, setting := range settings {
		highest = max(highest, value(setting))
	}
	return highest
}

// treeCount returns a setting's number of trees, which is 1 where there is no such parameter.
func treeCount(s learn.Setting) int { return max(1, s.Int("trees")) }

func decoder(boosted bool) func([]byte, []int) (learn.Model, error) {
	return func(data []byte, levels []int) (learn.Model, error) {
		model, err := ensemble.Decode(data, levels, boosted)
		if err != nil {
			return nil, err
		}
		return model, nil
	}
}
