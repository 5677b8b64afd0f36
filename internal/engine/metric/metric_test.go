package metric_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// tiedScores draws scores with many ties, and at least one of each outcome.
func tiedScores(t *rapid.T) (scores []float64, left []bool) {
	for i, step := range rapid.SliceOfN(rapid.IntRange(0, 8), 2, 60).Draw(t, "steps") {
		scores = append(scores, float64(step)/8)
		left = append(left, i == 0 || i > 1 && rapid.Bool().Draw(t, "left"))
	}
	return scores, left
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func TestCurvesEqualTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores, left := tiedScores(t)
		var wins, pairs, precisions, dropouts float64
		for i, score := range scores {
			if !left[i] {
				continue
			}
			var listed, reached float64
			for j, other := range scores {
				if other >= score {
					listed++
				}
				switch {
				case left[j] && other >= score:
					reached++
				case !left[j] && other < score:
					wins++
				case !left[j] && other == score:
					wins += 0.5
				}
				if !left[j] {
					pairs++
				}
			}
			precisions, dropouts = precisions+reached/listed, dropouts+1
		}
		scored := metric.Score(scores, left)
		if got := scored.ROCAUC(); !near(got, wins/pairs) {
			t.Errorf("ROC AUC = %v, want %v", got, wins/pairs)
		}
		if got := scored.AveragePrecision(); !near(got, precisions/dropouts) {
			t.Errorf("average precision = %v, want %v", got, precisions/dropouts)
		}
		youden := scored.At(scored.Youden()).BalancedAccuracy
		for _, score := range scores {
			if other := scored.At(score).BalancedAccuracy; other > youden+1e-12 {
				t.Errorf("threshold %v has balanced accuracy %v, above Youden's %v", score, other, youden)
			}
		}
	})
}

func TestThresholdIsTheHighestThatReachesTheCoverage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scored := metric.Score(tiedScores(t))
		coverage := float64(rapid.IntRange(1, 100).Draw(t, "percent")) / 100
		threshold := scored.ThresholdFor(coverage)
		if at, above := scored.At(threshold).Recall, scored.At(math.Nextafter(threshold, 2)).Recall; at < coverage-1e-9 || above >= coverage {
			t.Errorf("for coverage %v, recall is %v at the threshold and %v above it", coverage, at, above)
		}
		if got, want := scored.MeanShareFor(coverage, coverage), scored.ShareAt(threshold); !near(got, want) {
			t.Errorf("share for the coverage = %v, want the whole tie group's %v", got, want)
		}
	})
}

func TestOutcomesNeverBreakTies(t *testing.T) {
	scored := metric.Score([]float64{0.9, 0.5, 0.5, 0.5, 0.5}, []bool{false, true, true, false, false})
	if got := scored.At(scored.ThresholdFor(0.5)); got.ListSize != 5 || got.Precision != 0.4 {
		t.Errorf("the list holds %d at precision %v, want all 5 at 0.4", got.ListSize, got.Precision)
	}
	if got := scored.RecallWithin(0.6); !near(got, 0.5) {
		t.Errorf("half of a tie group covers %v, want 0.5", got)
	}
}

func TestCalibrationRecoversAKnownDistortion(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	scores, left := make([]float64, 40_000), make([]bool, 40_000)
	for i := range scores {
		truth := random.NormFloat64() - 2
		scores[i], left[i] = learn.Sigmoid((truth+2)/0.5), random.Float64() < learn.Sigmoid(truth)
	}
	if got := metric.Score(scores, left).Calibrate(); math.Abs(got.Slope-0.5) > 0.03 || math.Abs(got.Intercept+2) > 0.06 {
		t.Errorf("calibration = %+v, want a slope of 0.5 and an intercept of -2", got)
	}
}

func TestCalibrationIsFiniteAndKeepsTheOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := metric.Score(tiedScores(t)).Calibrate()
		if low, high := c.Risk(0), c.Risk(1); !(low >= 0 && low <= high && high <= 1) {
			t.Errorf("risks run from %v to %v", low, high)
		}
	})
}

func TestCalibrationFollowsSeparatedRareOutcomes(t *testing.T) {
	scores, left := make([]float64, 5000), make([]bool, 5000)
	for i := range 25 {
		scores[i], left[i] = 1, true
	}
	if c := metric.Score(scores, left).Calibrate(); math.Abs(c.Risk(1)-26.0/27) > 1e-3 || c.Risk(0) > 1e-3 {
		t.Errorf("risks are %v and %v, want Platt's targets", c.Risk(0), c.Risk(1))
	}
}
