package bayes

import (
	"math"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learntest"
)

func TestContract(t *testing.T) { learntest.Run(t, NaiveBayes) }

var schoolGrid = map[string][]float64{"bandwidth": {0.5, 1, 2}, "laplace": {0, 1}}

func TestAgreesWithNaivebayes(t *testing.T) {
	models := learntest.Fit(t, NaiveBayes, schoolGrid, learntest.ReadDataset(t, "testdata/train.csv"))
	settings, want := learntest.ReadNumbers(t, "testdata/naivebayes.csv")
	for k, scores := range learn.ScoreAll(models, learntest.ReadDataset(t, "testdata/held.csv").Matrix) {
		for i, score := range scores {
			if !(math.Abs(score-want[i][k]) < 1e-6) {
				t.Errorf("%s: row %d scores %v, want %v", settings[k], i, score, want[i][k])
			}
		}
	}
}

func TestAValueThatNeitherOutcomeHasIsNoEvidence(t *testing.T) {
	train := learntest.Correlated(400, 1, 0.3, 1)
	for i := range 40 {
		train.Columns[0].Values[i] += 100
	}
	between := &dataset.Matrix{Rows: 1, Columns: []dataset.Column{{Values: []float32{50}}}}
	if evidence := learntest.Fit(t, NaiveBayes, nil, train)[0].Explain(between).Values[0][0]; math.Abs(evidence) > 1e-9 {
		t.Errorf("the evidence is %v, want none", evidence)
	}
}

func BenchmarkFitAndScore(b *testing.B) {
	train, holdout := learntest.Correlated(144_000, 49, 0.03, 1), learntest.Correlated(36_000, 49, 0.03, 2)
	for b.Loop() {
		learn.ScoreAll(learntest.Fit(b, NaiveBayes, schoolGrid, train), holdout.Matrix)
	}
}
