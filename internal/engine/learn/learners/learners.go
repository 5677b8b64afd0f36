// Package learners lists every learner.
package learners

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/bayes"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/linear"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/mlp"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree"
)

// All lists the learners, in the order that breaks ties between candidates.
var All = []learn.Learner{
	tree.CART,
	linear.SVM,
	mlp.MLP,
	tree.Forest,
	tree.Depthwise,
	tree.Symmetric,
	tree.Leafwise,
	linear.Lasso,
	bayes.NaiveBayes,
}

// Named returns the learner with the given name.
func Named(name string) (learn.Learner, bool) {
	i := slices.IndexFunc(All, func(l learn.Learner) bool { return l.Name == name })
	if i < 0 {
		return learn.Learner{}, false
	}
	return All[i], true
}
