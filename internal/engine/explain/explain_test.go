package explain

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learners"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learntest"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

func TestABlendsContributionsAddUpToItsScore(t *testing.T) {
	train, x := learntest.Planted(400, 1), learntest.Planted(60, 2).Matrix
	var members []model.Member
	for _, learner := range learners.All {
		settings, err := learner.Settings(nil)
		if err != nil {
			t.Fatal(err)
		}
		models, err := learner.Fit(t.Context(), train, settings, 1)
		if err != nil {
			t.Fatal(err)
		}
		members = append(members, model.Member{Learner: learner.Name, Model: models[0]})
	}
	blends := [][]model.Member{members}
	for i := range members[1:] {
		blends = append(blends, members[i:i+2])
	}
	for _, blend := range blends {
		var each [][]float64
		for _, member := range blend {
			each = append(each, member.Model.Score(x))
		}
		explained := Contributions(&model.Predictor{Members: blend}, x)
		for i, score := range model.Blend(each) {
			if sum := explained.Base + floats.Sum(explained.Values[i]); explained.LogOdds || !(math.Abs(sum-score) < 1e-9) {
				t.Fatalf("%d learners from %s: row %d adds up to %v, and scores %v", len(blend), blend[0].Learner, i, sum, score)
			}
		}
	}
}

func TestContributionsThatCancelKeepTheirSize(t *testing.T) {
	if got, want := secant(1, 0), learn.Sigmoid(1)*learn.Sigmoid(-1); math.Abs(got-want) > 1e-12 {
		t.Errorf("the scale is %v, want the slope %v", got, want)
	}
}

func TestTypicalValuesAreOfManyStayers(t *testing.T) {
	const rows = 60
	c := &cohort.Cohort{Labels: &label.Labels{Timeline: &timeline.Regular{Timeline: timeline.Timeline{Names: []string{"1", "2"}}}}, Frame: &dataset.Frame{Rows: rows}}
	add := func(feature dataset.Feature, value func(row int) float32) {
		values := make([]float32, rows)
		for row := range values {
			values[row] = value(row)
		}
		c.Frame.Features, c.Frame.Values = append(c.Frame.Features, feature), append(c.Frame.Values, values)
	}
	for row := range int32(rows) {
		c.Labelled, c.Left, c.Term = append(c.Labelled, row), append(c.Left, row > 40), append(c.Term, row%2)
	}
	add(dataset.Feature{Name: "number"}, func(row int) float32 { return float32(row) })
	add(dataset.Feature{Name: "year"}, func(row int) float32 { return float32(row % 2) })
	add(dataset.Feature{Name: "leavers only"}, func(row int) float32 { return float32(row / 50) })
	add(dataset.Feature{Name: "few values"}, func(row int) float32 { return float32(math.Sqrt(float64(8 - row))) })
	add(dataset.Feature{Name: "common", Categorical: true, Levels: []string{"a", "b"}}, func(row int) float32 { return float32(min(1, row/5)) })
	add(dataset.Feature{Name: "scattered", Categorical: true, Levels: slices.Repeat([]string{"a"}, 7)}, func(row int) float32 { return float32(row % 7) })

	want := map[string]string{"number": "20", "leavers only": "0", "few values": "", "common": "b", "scattered": ""}
	if diff := cmp.Diff(want, Typical(c, c.Labelled, 1)); diff != "" {
		t.Error(diff)
	}
}

func TestASampleIsSpreadOverTheRows(t *testing.T) {
	rows := make([]int32, 10_000)
	for i := range rows {
		rows[i] = int32(i)
	}
	drawn := sample(rows, 1000, 1)
	if len(drawn) != 1000 || !slices.IsSorted(drawn) || drawn[500] < 4500 || drawn[500] > 5500 {
		t.Errorf("drew %d rows, with %d in the middle", len(drawn), drawn[len(drawn)/2])
	}
	if slices.Equal(drawn, sample(rows, 1000, 2)) {
		t.Error("the seed makes no difference")
	}
}

func TestTheCurveIsAShareOfTheSummedRisks(t *testing.T) {
	validation := metric.Score([]float64{0.1, 0.2, 0.6, 0.8, 0.9}, []bool{true, false, true, true, true})
	for _, c := range []struct{ roster, want []float64 }{
		{[]float64{0.1, 0.2, 0.3, 0.4}, []float64{0, 0.4, 0.7, 0.9, 1}},
		{nil, []float64{0, 0.3125, 0.625, 0.75, 1}},
	} {
		curve := Curve(validation, c.roster, metric.Calibration{Slope: 1})
		got := []float64{curve[0].Coverage, curve[25].Coverage, curve[50].Coverage, curve[75].Coverage, curve[100].Coverage}
		if !floats.EqualApprox(got, c.want, 1e-3) {
			t.Errorf("for roster %v the quarters cover %v, want %v", c.roster, got, c.want)
		}
	}
}

func TestAFeatureThatBarelyMovesHasNotDrifted(t *testing.T) {
	rates := func(by float32) []float32 { return slices.Repeat([]float32{0.02 + by, 0.05 + by, 0.08 + by}, 100) }
	if slight, large := shift(dataset.Feature{}, rates(0), rates(0.001)), shift(dataset.Feature{}, rates(0), rates(0.03)); slight.Index > 0.1 || large.Index < 1 {
		t.Errorf("a slight move has index %v, and a large one %v", slight.Index, large.Index)
	}
}

func TestRepeatsComparePairsOfTests(t *testing.T) {
	var seeds []summary.Repeat
	for i := range 5 {
		seeds = append(seeds, summary.Repeat{Selected: metric.Count(10, 10+i, 5, 100), HighestF1Tuned: metric.Count(10, 11+2*i, 5, 100)})
	}
	comparisons := Repeats(seeds).Comparisons
	want := []summary.Comparison{
		{Metric: "tp", Selected: summary.Spread{Mean: 10}, HighestF1Tuned: summary.Spread{Mean: 10}, P: 1},
		{Metric: "fp", Selected: summary.Spread{Mean: 12, SD: math.Sqrt(2.5)}, HighestF1Tuned: summary.Spread{Mean: 15, SD: math.Sqrt(10)}, Difference: -3, P: 2.0 / 32},
	}
	if diff := cmp.Diff(want, comparisons[:2], cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprintf("%s %.4f", comparisons[3].Metric, comparisons[3].Selected.Mean); got != "recall 0.6667" {
		t.Errorf("the fourth row is %s", got)
	}
	if Repeats(seeds[:1]) != nil {
		t.Error("one seed has a spread")
	}
}
