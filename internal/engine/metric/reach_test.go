package metric_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

func reachOf(risks []float64, uncertainty float64, listed int) *metric.Reach {
	r := new(metric.Reach)
	for i, risk := range risks {
		r.Add(risk, uncertainty, i < listed)
	}
	return r
}

// roster returns descending risks of which about a tenth come true.
func roster(students int, random *rand.Rand) []float64 {
	risks := make([]float64, students)
	for i := range risks {
		risks[i] = learn.Sigmoid(random.NormFloat64() - 2.6)
	}
	slices.Sort(risks)
	slices.Reverse(risks)
	return risks
}

// leave draws outcomes, with the odds of those after the first listed moved by drift.
func leave(risks []float64, listed int, drift float64, random *rand.Rand) []bool {
	left := make([]bool, len(risks))
	for i, risk := range risks {
		if i >= listed {
			risk *= math.Exp(drift)
		}
		left[i] = random.Float64() < risk
	}
	return left
}

func coverage(left []bool, listed int) float64 {
	same := func(b bool) bool { return b }
	return metric.Share(left[:listed], same) * float64(listed) / (metric.Share(left, same) * float64(len(left)))
}

func TestAListReachesItsShareOfTheRisks(t *testing.T) {
	risks := []float64{0.4, 0.3, 0.2, 0.1}
	if r := reachOf(risks, 0, 2); math.Abs(r.Coverage()-0.7) > 1e-12 || math.Abs(r.Precision()-0.35) > 1e-12 {
		t.Errorf("coverage %v, precision %v", r.Coverage(), r.Precision())
	}
	for target, want := range map[float64]int{0: 0, 0.1: 1, 0.7: 2, 0.71: 3, 1: 4} {
		if got := metric.Shortest(risks, 0, target, 0); got != want {
			t.Errorf("%v takes %d students, want %d", target, got, want)
		}
	}
}

func TestTheRangeAndTheConfidenceHoldAsOftenAsTheySay(t *testing.T) {
	const trials, drift = 1500, 0.2
	// With few leavers the coverage moves in large steps, so both err on the safe side.
	for students, most := range map[int]float64{60: 1, 400: 0.96, 4000: 0.93} {
		random := rand.New(rand.NewPCG(1, uint64(students)))
		risks := roster(students, random)
		plain, promised := metric.Shortest(risks, drift, 0.8, 0), metric.Shortest(risks, drift, 0.8, 0.9)
		low, high := reachOf(risks, drift, plain).Range(0.9)
		var inRange, kept float64
		for range trials {
			// A term without leavers has no coverage to miss.
			if got := coverage(leave(risks, plain, drift*random.NormFloat64(), random), plain); !(got < low || got > high) {
				inRange += 1.0 / trials
			}
			if got := coverage(leave(risks, promised, drift*random.NormFloat64(), random), promised); !(got < 0.8) {
				kept += 1.0 / trials
			}
		}
		if min(inRange, kept) < 0.88 || max(inRange, kept) > most {
			t.Errorf("%d students: the range held in %.3f of the trials, and the promise in %.3f", students, inRange, kept)
		}
	}
}

func TestTermsThatDriftWidenTheUncertainty(t *testing.T) {
	same := metric.Calibration{Slope: 1}
	uncertainty := func(students int, drift float64) float64 {
		random := rand.New(rand.NewPCG(2, 3))
		var terms []metric.Scored
		for _, sign := range []float64{1, -1, 1, -1} {
			risks := roster(students, random)
			terms = append(terms, metric.Score(risks, leave(risks, metric.Shortest(risks, 0, 0.75, 0), sign*drift, random)))
		}
		return metric.Uncertainty(terms, same)
	}
	steady, drifting, small := uncertainty(20_000, 0), uncertainty(20_000, 0.5), uncertainty(200, 0)
	if steady > 0.16 || drifting < 0.35 || small < 0.28 {
		t.Errorf("steady terms give %v, drifting ones %v and small ones %v", steady, drifting, small)
	}
}

func TestAnyRangeSurroundsSomeCoverageAndConfidenceNeverShortens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		risks := rapid.SliceOfN(rapid.Float64Range(1e-9, 1), 1, 40).Draw(t, "risks")
		slices.Sort(risks)
		slices.Reverse(risks)
		uncertainty, target := rapid.Float64Range(0, 3).Draw(t, "uncertainty"), rapid.Float64Range(0.01, 1).Draw(t, "target")
		listed := metric.Shortest(risks, uncertainty, target, 0)
		r := reachOf(risks, uncertainty, listed)
		if r.Coverage() < target-1e-8 || reachOf(risks, uncertainty, listed-1).Coverage() >= target {
			t.Fatalf("%d students reach %v", listed, r.Coverage())
		}
		if low, high := r.Range(0.9); !(0 <= low && low <= r.Coverage() && r.Coverage() <= high && high <= 1) {
			t.Fatalf("%v is not within %v to %v", r.Coverage(), low, high)
		}
		if promised := metric.Shortest(risks, uncertainty, target, 0.9); promised < listed {
			t.Fatalf("a promise lists %d, and none %d", promised, listed)
		}
	})
}
