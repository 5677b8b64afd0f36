package timeline_test

import (
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

func of(t *testing.T, names, known []string) *timeline.Timeline {
	t.Helper()
	cal, err := calendar.New(spec.Calendar{}, names)
	if err != nil {
		t.Fatal(err)
	}
	terms := make([]calendar.Term, len(names))
	for i, name := range names {
		terms[i], _ = cal.Parse(name)
	}
	return timeline.New(cal, terms, names, known)
}

func TestKnownTermsFillTheGapsBeforeTheLatest(t *testing.T) {
	got := of(t, []string{"2021-1", "2020-1"}, []string{"2020-2", "2021-2"})
	if want := []string{"2020-1", "2020-2", "2021-1"}; !slices.Equal(got.Names, want) {
		t.Errorf("terms = %q, want %q", got.Names, want)
	}
	if got.Index("2020.2") != 1 || got.Index("2019-1") != -1 || got.Following() != (calendar.Term{Year: 2021, Rank: 2}) {
		t.Errorf("2020.2 is term %d, 2019-1 is term %d, and %v follows", got.Index("2020.2"), got.Index("2019-1"), got.Following())
	}
}

func TestMinorTermsTakeThePlaceOfTheRegularOneBefore(t *testing.T) {
	all := of(t, []string{"2020-1", "2020-2", "2020-3", "2021-1"}, nil)
	var enrolments []timeline.Enrolment
	for term, size := range []int{10, 9, 4, 10} {
		enrolments = append(enrolments, slices.Repeat([]timeline.Enrolment{{Term: int32(term)}}, size)...)
	}
	regular, err := all.Regular(all.SmallSeasons(enrolments), []int{1, 2})
	if err != nil {
		t.Fatal(err)
	}
	if want := []timeline.Place{{Term: 0}, {Term: 1}, {Term: 1, Minor: true}, {Term: 2}}; !slices.Equal(regular.Places, want) {
		t.Errorf("places = %v, want %v", regular.Places, want)
	}
	if want := []float64{2020, 2020.5, 2021}; !slices.Equal(regular.Years, want) {
		t.Errorf("years = %v, want %v", regular.Years, want)
	}
	// 1 January 2020 is day 18262.
	if got := regular.DaysBefore([]float32{18252}, []int32{0}); got[0] != 10 {
		t.Errorf("22 December is %v days before the year's first term", got[0])
	}
	if got, _ := regular.Learnable("2020-2", []string{"2021-1"}); !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("learnable = %v", got)
	}
}
