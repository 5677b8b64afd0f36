package bayes

import (
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/learn/learntest"
)

func TestContract(t *testing.T) { learntest.Run(t, NaiveBayes) }
