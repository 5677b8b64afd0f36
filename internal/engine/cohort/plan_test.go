package cohort_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func termsOf(c *cohort.Cohort, rows []int32) string {
	return strings.Join(dataset.Gather(c.Timeline.Names, slices.Compact(slices.Sorted(slices.Values(dataset.Gather(c.Term, rows))))), " ")
}

func shareLeft(c *cohort.Cohort, rows []int32) float64 {
	return float64(len(slices.DeleteFunc(dataset.Gather(c.Left, rows), func(left bool) bool { return !left }))) / float64(len(rows))
}

func overlap(a, b []int32) bool {
	b = slices.Sorted(slices.Values(b))
	return slices.ContainsFunc(a, func(x int32) bool { _, found := slices.BinarySearch(b, x); return found })
}

func TestRandomSplitsKeepEachStudentOnOneSide(t *testing.T) {
	f, s := synthetic.University(300, 1)
	c := load(t, f, s, cohort.Options{})
	rapid.Check(t, func(t *rapid.T) {
		p, err := split.New(c.Labels, c.Labelled, split.Random, rapid.Uint64().Draw(t, "seed"))
		if err != nil {
			t.Fatal(err)
		}
		var held []int32
		for _, fold := range append(p.Folds, p.Test) {
			if overlap(dataset.Gather(c.Student, fold.Train), dataset.Gather(c.Student, fold.Eval)) || overlap(fold.Train, p.Test.Eval) {
				t.Fatal("a student is on both sides")
			}
			if !slices.IsSorted(fold.Train) || !slices.IsSorted(fold.Eval) || shareLeft(c, fold.Eval) == 0 {
				t.Fatal("a split is unsorted or has no leaver")
			}
			held = append(held, fold.Eval...)
		}
		if slices.Sort(held); !slices.Equal(held, c.Labelled) {
			t.Fatal("the rows are not each held once")
		}
	})
}

func TestRandomSplitsAreStratifiedAndIgnoreFeatures(t *testing.T) {
	f, s := synthetic.Flat(1000, 3, 1)
	c := load(t, f, s, cohort.Options{})
	p := plan(t, c, split.Forward)
	equal(t, "test rows", len(p.Test.Eval), 180)
	for _, fold := range append(p.Folds, p.Test) {
		if got, want := shareLeft(c, fold.Eval), shareLeft(c, c.Labelled); math.Abs(got-want) > 0.008 {
			t.Errorf("%.3f of a split left, and %.3f of all", got, want)
		}
	}
	other := load(t, files(f).edit("cohort.csv", func(r record) { r["x01"] = "-" + r["x02"] }), s, cohort.Options{})
	equal(t, "plan", plan(t, other, split.Forward), p)
	_, err := split.New(c.Labels, c.Labelled[:20], split.Random, 0)
	wantBadInput(t, err, "at least 10 of each")
}

func TestATestFileIsTheTest(t *testing.T) {
	generated, s := synthetic.Flat(500, 3, 1)
	f := files(generated).with("test.csv", string(generated["cohort.csv"]))
	f = f.rewrite("cohort.csv", func(r record) bool { return r["student_id"] > "S0000100" })
	f = f.rewrite("test.csv", func(r record) bool { return r["student_id"] <= "S0000100" })
	s.Test = "test.csv"
	c := load(t, f, s, cohort.Options{})
	held := keys(c, plan(t, c, split.Random).Test.Eval)
	equal(t, "test", []any{len(held), held[len(held)-1], len(c.Roster)}, []any{90, "S0000099", 40})
}

func TestForwardSplitsLeaveAHorizonAndKeepTheSeason(t *testing.T) {
	f, s := synthetic.University(4000, 1)
	c := load(t, f, s, cohort.Options{})
	p := plan(t, c, split.Forward)
	var held []string
	for _, fold := range append([]split.Split{p.Test}, p.Folds...) {
		held = append(held, termsOf(c, fold.Eval))
		equal(t, "gap", c.Term[fold.Eval[0]]-slices.Max(dataset.Gather(c.Term, fold.Train)), 2)
	}
	equal(t, "held terms", held, []string{"2023-2", "2022-2", "2021-2", "2020-2", "2019-2"})
}

func TestASmallCampusPoolsTerms(t *testing.T) {
	f, s := synthetic.University(700, 1)
	c := load(t, f, s, cohort.Options{})
	test := plan(t, c, split.Forward).Test.Eval
	if leavers := shareLeft(c, test) * float64(len(test)); leavers < 30 || !strings.HasSuffix(termsOf(c, test), "2022-2 2023-2") {
		t.Errorf("the test is %s, with %.0f leavers", termsOf(c, test), leavers)
	}
}

func TestFewTerms(t *testing.T) {
	f, s := synthetic.School(2400, 1)
	c := load(t, f, s, cohort.Options{})
	p := plan(t, c, split.YearByYear)
	equal(t, "year by year", []string{termsOf(c, p.Test.Train), termsOf(c, p.Forecasts[0]), termsOf(c, p.Forecasts[1])}, []string{"2021", "2022", "2023"})
	p = plan(t, c, split.Forward)
	equal(t, "forward", []string{termsOf(c, p.Folds[0].Eval), termsOf(c, p.Test.Eval)}, []string{"2021 2022", "2023"})
	equal(t, "groups", len(c.ByGroup(c.Labelled)), 3)

	c = load(t, f, s, cohort.Options{AsOf: "2022"})
	if p = plan(t, c, split.Forward); !strings.Contains(p.Description, "too few to test on a later one") {
		t.Errorf("with one term: %s", p.Description)
	}
}
