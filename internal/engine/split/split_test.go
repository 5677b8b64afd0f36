package split_test

import (
	"fmt"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// decade has 200 students in each of ten years of one season, of whom a fifth leave.
func decade() *label.Labels {
	l := &label.Labels{Horizon: 2, Timeline: &timeline.Regular{}}
	for year := range int32(10) {
		l.Timeline.Terms = append(l.Timeline.Terms, calendar.Term{Year: 2010 + int(year)})
		l.Timeline.Names = append(l.Timeline.Names, fmt.Sprint(2010+year))
		for i := range int32(200) {
			l.Student, l.Term, l.Left = append(l.Student, 200*year+i), append(l.Term, year), append(l.Left, i%5 == 0)
		}
	}
	l.Labelled = dataset.AllRows(8 * 200)
	return l
}

func TestEachMethodsFoldsAndTest(t *testing.T) {
	l := decade()
	years := func(rows []int32) string {
		return l.Timeline.Names[l.Term[rows[0]]] + "-" + l.Timeline.Names[l.Term[rows[len(rows)-1]]]
	}
	for method, want := range map[split.Method]string{
		split.Random:     "5 folds, the first 2010-2017 for 2010-2017; the test 2010-2017 for 2010-2017",
		split.Forward:    "4 folds, the first 2010-2014 for 2016-2016; the test 2010-2015 for 2017-2017",
		split.YearByYear: "5 folds, the first 2010-2012 for 2010-2012; the test 2010-2012 for 2014-2017",
	} {
		p, err := split.New(l, l.Labelled, method, 1)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("%d folds, the first %s for %s; the test %s for %s", len(p.Folds), years(p.Folds[0].Train), years(p.Folds[0].Eval), years(p.Test.Train), years(p.Test.Eval))
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
