package metric_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// sciPy is what testdata/reference.py wrote.
type sciPy struct {
	Wilcoxon []struct {
		Kind        string
		Differences []float64
		P           float64
	}
	Wilson []struct {
		Part, Whole int
		Low, High   float64
	}
}

func readSciPy(t *testing.T) (reference sciPy) {
	t.Helper()
	data, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(data, &reference)
	}
	if err != nil || len(reference.Wilcoxon) == 0 || len(reference.Wilson) == 0 {
		t.Fatalf("no reference values: %v", err)
	}
	return reference
}

func TestWilcoxonEqualsSciPys(t *testing.T) {
	for _, want := range readSciPy(t).Wilcoxon {
		if got := metric.Wilcoxon(want.Differences); !near(got/want.P, 1) {
			t.Errorf("%d pairs, %s: p = %v, want %v", len(want.Differences), want.Kind, got, want.P)
		}
	}
	if got := metric.Wilcoxon(make([]float64, 30)); got != 1 {
		t.Errorf("with no difference, p = %v", got)
	}
}

func TestWilsonEqualsSciPys(t *testing.T) {
	for _, want := range readSciPy(t).Wilson {
		if got := metric.Wilson(want.Part, want.Whole); !near(got.Low, want.Low) || !near(got.High, want.High) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestTheIntervalOfF1HoldsItNineteenTimesInTwenty(t *testing.T) {
	const trials, truth = 2000, 2 * 0.1 / (2*0.1 + 0.15 + 0.05)
	random, held := rand.New(rand.NewPCG(5, 6)), 0
	for range trials {
		var cells [4]int
		for range 300 {
			cell, _ := slices.BinarySearch([]float64{0.1, 0.25, 0.3}, random.Float64())
			cells[cell]++
		}
		if f1 := metric.Intervals(metric.Count(cells[0], cells[1], cells[2], cells[3])).F1; f1.Low <= truth && truth <= f1.High {
			held++
		}
	}
	if share := metric.Ratio(held, trials); math.Abs(share-0.95) > 0.015 {
		t.Errorf("it held in %v of the trials", share)
	}
}

func TestJaccard(t *testing.T) {
	if got := metric.Jaccard([]bool{true, true, false, false}, []bool{true, false, true, false}); !near(got, 1.0/3) {
		t.Errorf("one of three in common gives %v", got)
	}
	if got := metric.Jaccard([]bool{false}, []bool{false}); got != 1 {
		t.Errorf("empty lists give %v", got)
	}
}

func TestPSISeesEveryKindOfShift(t *testing.T) {
	// mix is 1,000 values, of which some are odd and the others usual.
	mix := func(usual, odd float64, count int) []float64 {
		return append(slices.Repeat([]float64{odd}, count), slices.Repeat([]float64{usual}, 1000-count)...)
	}
	want := 0.35 * (math.Log(0.4/0.05) - math.Log(0.6/0.95))
	for name, odd := range map[string]float64{"a rare high value": 2, "a rare low value": 0, "missing values": math.NaN()} {
		if got := metric.PSI(mix(1, odd, 50), mix(1, odd, 400)); !near(got, want) {
			t.Errorf("%s going from 5%% to 40%% gives %v, want %v", name, got, want)
		}
		if got := metric.PSI(mix(1, odd, 50), slices.Repeat(mix(1, odd, 50), 3)); !near(got, 0) {
			t.Errorf("%s staying at 5%% gives %v", name, got)
		}
	}
	// Between normal curves half a deviation apart the index is 0.25, less a little for the binning.
	random, then, now := rand.New(rand.NewPCG(7, 8)), make([]float64, 20_000), make([]float64, 20_000)
	for i := range then {
		then[i], now[i] = random.NormFloat64(), random.NormFloat64()+0.5
	}
	if got := metric.PSI(then, now); got < 0.22 || got > 0.26 {
		t.Errorf("half a deviation gives %v", got)
	}
}

func TestReliabilityAccountsForEveryStudent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores, left := tiedScores(t)
		scored, calibration := metric.Score(scores, left), metric.Calibration{Slope: 0.5, Intercept: -1}
		r := scored.Reliability(calibration)
		students, leavers, risks, brier := len(scores), float64(len(scored.Left)), 0.0, 0.0
		for i, score := range scores {
			miss := calibration.Risk(score)
			if risks += miss; left[i] {
				miss--
			}
			brier += miss * miss / float64(students)
		}
		for _, band := range r.Bands {
			n := float64(band.Students)
			students, leavers, risks = students-band.Students, leavers-n*band.Left.Value, risks-n*band.Risk
			if band.Students < min(20, len(scores)) {
				t.Errorf("a band has %d students", band.Students)
			}
		}
		if students != 0 || !near(leavers, 0) || !near(risks, 0) || !near(r.Brier, brier) {
			t.Errorf("%d students, %v leavers and %v risk are in no band; Brier is %v, want %v", students, leavers, risks, r.Brier, brier)
		}
	})
}
