package linear

import (
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/learn/learntest"
)

func TestSVMContract(t *testing.T)   { learntest.Run(t, SVM) }
func TestLassoContract(t *testing.T) { learntest.Run(t, Lasso) }
