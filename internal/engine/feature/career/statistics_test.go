package career

import (
	"math"
	"testing"
)

var nan = float32(math.NaN())

func near(got, want float64) bool {
	return math.Abs(got-want) < 1e-6 || math.IsNaN(got) && math.IsNaN(want)
}

// The expected values are worked out by hand.
func TestStatistics(t *testing.T) {
	grades, none := []float32{2, 4, nan, 3, 3}, math.NaN()
	for _, c := range []struct {
		statistic    statistic
		values       []float32
		want, ofNone float64
	}{
		{statMean, grades, 3, none},
		// The weights are 8, 12, 18 and 27.
		{statRecent, grades, (2*8 + 4*12 + 3*18 + 3*27) / 65.0, none},
		{statSpread, grades, math.Sqrt(0.5), none},
		{statLowest, grades, 2, none},
		{statHighest, grades, 4, none},
		{statEarliest, []float32{nan, 5, 6}, 5, none},
		{statChange, []float32{1, 4, 2.5}, -1.5, none},
		{statAgainstOwn, []float32{1, 4, 2}, -0.5, none},
		{statPerTerm, []float32{15, 27, 45}, 15, none},
		// The last four are (0, 4), (2, 3) and (3, 3).
		{statTrend, grades, -5.0 / 14, none},
		{statTrend, []float32{1, 2}, none, none},
		// A gap hides whether 4 became 3.
		{statChanges, grades, 1, 0},
		{statChanges, []float32{0, 1, 1, 0, 2}, 3, 0},
		{statUnchanged, grades, 2, 0},
	} {
		if got := c.statistic.of(c.values); !near(got, c.want) {
			t.Errorf("%s of %v = %v, want %v", c.statistic.label, c.values, got, c.want)
		}
		if got := c.statistic.of([]float32{nan, nan}); !near(got, c.ofNone) {
			t.Errorf("%s of no values = %v, want %v", c.statistic.label, got, c.ofNone)
		}
	}
}

func TestPeerMeansFadeAndKnowOutcomesOnlyAfterTheHorizon(t *testing.T) {
	// Two programmes in the first year, and one student of the first in the second.
	p := newRegular(Panel{
		Years: []float64{2020, 2021}, Horizon: 1,
		Enrolments: []Enrolment{{Student: 0, Labelled: true, Left: true}, {Student: 1, Labelled: true}, {Student: 2, Term: 1}},
		Series:     []Series{{Name: "gpa", Values: []float32{1, 3, 4}}},
	})
	programmes := []float32{0, 1, 0}

	gpa := p.peerMeans(Peers{Of: "gpa"}, programmes, 2)
	all := (0.75*(1+3) + 4) / (0.75*2 + 1)
	leaving := p.peerMeans(Peers{}, programmes, 2)
	for name, c := range map[string]struct {
		got  float32
		want float64
	}{
		"first year's gpa":    {gpa[0][0], (1 + 50*2) / 51.0},
		"second year's gpa":   {gpa[1][0], (0.75*1 + 4 + 50*all) / (0.75 + 1 + 50)},
		"everyone's gpa":      {gpa[1][2], all},
		"leaving, still open": {leaving[0][0], math.NaN()},
		"leaving, known":      {leaving[1][0], (1 + 50*0.5) / 51},
	} {
		if !near(float64(c.got), c.want) {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
}
