package tree

import (
	"context"
	"sync"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/binning"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/ensemble"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/grow"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// CART is one classification tree, split by Gini impurity.
var CART = giniLearner("tree",
	[]learn.Parameter{maxDepthParameter(0), minLeafParameter(1)},
	func(s learn.Setting) grow.GiniRules {
		return grow.GiniRules{MinLeaf: s.Int("minLeaf"), ColumnShare: 1}
	})

// Forest is a random forest: trees on bootstrap samples, whose nodes each try a draw of the columns.
var Forest = giniLearner("forest",
	[]learn.Parameter{treesParameter(200), {Name: "columnShare", Max: 1}, maxDepthParameter(0), minLeafParameter(1)},
	func(s learn.Setting) grow.GiniRules {
		return grow.GiniRules{MinLeaf: s.Int("minLeaf"), ColumnShare: s["columnShare"], Bootstrap: true}
	})

// giniLearner returns a learner whose settings share one fit when only their trees and depths differ.
func giniLearner(name string, parameters []learn.Parameter, rulesOf func(learn.Setting) grow.GiniRules) learn.Learner {
	fit := func(ctx context.Context, train *dataset.Dataset, settings []learn.Setting, seed uint64) ([]learn.Model, error) {
		data, err := grow.Prepare(ctx, train, binning.Of)
		if err != nil {
			return nil, err
		}
		coders := data.Coders()
		return fitShared(ctx, settings, rulesOf, func(rules grow.GiniRules, shared []learn.Setting) ([]learn.Model, error) {
			rules.MaxDepth = most(shared, maxDepth)
			trees, err := growForest(ctx, data, rules, most(shared, treeCount), seed)
			if err != nil {
				return nil, err
			}
			byDepth := map[int][]*ensemble.Tree{rules.MaxDepth: trees}
			models := make([]learn.Model, len(shared))
			for i, setting := range shared {
				depth, count := maxDepth(setting), treeCount(setting)
				for k := len(byDepth[depth]); k < count; k++ {
					byDepth[depth] = append(byDepth[depth], trees[k].Pruned(depth))
				}
				models[i] = &ensemble.Model{Coders: coders, Trees: byDepth[depth][:count]}
			}
			return models, nil
		})
	}
	return learn.Learner{Name: name, Parameters: parameters, Fit: fit, Decode: decoder(false)}
}

func growForest(ctx context.Context, data *grow.Data, rules grow.GiniRules, count int, seed uint64) ([]*ensemble.Tree, error) {
	growers := sync.Pool{New: func() any { return grow.NewGini(data, rules) }}
	trees := make([]*ensemble.Tree, count)
	return trees, parallel.For(ctx, count, func(i int) error {
		grower := growers.Get().(*grow.Gini) //nolint:forcetypeassert // the pool holds nothing else
		defer growers.Put(grower)
		trees[i] = grower.Grow(ctx, seed, i)
		return nil
	})
}
