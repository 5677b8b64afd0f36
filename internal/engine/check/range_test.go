package check

import (
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

func TestANewLevelIsNoNewCodingWhereLevelsComeAndGo(t *testing.T) {
	feature := dataset.Feature{Categorical: true, Levels: []string{"art", "law", "new", "newer"}}
	common := slices.Repeat([]float32{0, 1}, 50)
	for name, r := range map[string]Range{
		"a rare level":            NewRange(feature, append(slices.Repeat([]float32{0}, 99), 1), nil),
		"a new one on the roster": NewRange(feature, common, []float32{2}),
	} {
		if r.Recoded(feature, []float32{3}) || r.Recoded(feature, slices.Repeat([]float32{3}, 20)) {
			t.Errorf("%s: one new level is taken for a new coding", name)
		}
		if !r.Recoded(feature, slices.Repeat([]float32{2, 3}, 10)) {
			t.Errorf("%s: a new coding passes", name)
		}
	}
}

func TestTheScaleAllowsForTheRosterAndHidesItsExtremes(t *testing.T) {
	r := NewRange(dataset.Feature{}, []float32{0, 17, 23, 31}, []float32{61, dataset.NaN})
	if r.Floor != 8 || r.Ceiling != 200 {
		t.Errorf("the scale is %v to %v, want 8 to 200", r.Floor, r.Ceiling)
	}
}

func TestTheTailsRepeatNoStudentsAmount(t *testing.T) {
	r := NewRange(dataset.Feature{}, []float32{-312.07, 0, 2483.4}, nil)
	if r.Low != -400 || r.High != 2500 {
		t.Errorf("the range is %v to %v, want -400 to 2500", r.Low, r.High)
	}
}
