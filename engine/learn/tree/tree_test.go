package tree_test

import (
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/learn"
	"github.com/dropout-operator/dropout-operator/engine/learn/learntest"
	"github.com/dropout-operator/dropout-operator/engine/learn/tree"
)

var learners = []learn.Learner{tree.CART, tree.Forest, tree.Depthwise, tree.Leafwise, tree.Symmetric}

func TestContract(t *testing.T) {
	for _, learner := range learners {
		t.Run(learner.Name, func(t *testing.T) { learntest.Run(t, learner) })
	}
}
