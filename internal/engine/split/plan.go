// Package split cuts the labelled rows into folds and a test.
package split

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
)

// Split is rows to fit on and rows to judge the fit on. Both ascend.
type Split struct {
	Train, Eval []int32
}

// Plan is how a selection uses the labelled rows.
type Plan struct {
	// Folds choose the setting, the candidate and the threshold. Forward folds run newest first.
	Folds []Split
	// Test is read once, after the choice. None of its rows is in any fold.
	Test Split
	// Forecasts are the test's rows term by term, oldest first, under [YearByYear].
	Forecasts [][]int32
	// Description says in a sentence how the rows were split.
	Description string
}

// Method is a way to split.
type Method int

// The methods.
const (
	// Random sets aside a stratified fifth, or cohort.test, and makes five stratified folds of the
	// rest. Each student stays on one side.
	Random Method = iota
	// Forward validates and tests on later terms of the roster's season, with a gap of one horizon.
	// Where the terms are too few for that, or the cohort is flat, it falls back towards Random.
	Forward
	// YearByYear makes five stratified folds of the earlier terms and tests on each later one.
	YearByYear
)

const (
	randomFolds = 5
	testShare   = 0.2
	// fewestStudents is the least of each outcome that fills a test and five folds.
	fewestStudents = 10
)

// students deals labelled rows out so that each student stays whole.
type students struct{ *label.Labels }

// New splits some of the labelled rows, given in ascending order. With ids, the split depends on
// the ids, terms, outcomes and seed alone.
func New(l *label.Labels, rows []int32, m Method, seed uint64) (Plan, error) {
	c := students{l}
	if err := c.requireBothOutcomes(rows, fewestStudents, "the rows to learn from"); err != nil {
		return Plan{}, err
	}
	if c.Tested != nil {
		return c.planAroundTestFile(rows, seed)
	}
	if byTerm := map[Method]func([]int32, uint64) (Plan, bool){Forward: c.forward, YearByYear: c.yearByYear}[m]; byTerm != nil {
		if plan, found := byTerm(rows, seed); found {
			return plan, nil
		}
	}
	plan := c.random(rows, seed)
	if m != Random && c.Timeline.Calendar != nil {
		plan.Description += " The terms with known outcomes are too few to test on a later one, so the figures may be too good."
	}
	return plan, nil
}

func (c students) requireBothOutcomes(rows []int32, fewest int, what string) error {
	if strata := c.strata(rows); min(len(strata[0]), len(strata[1])) < fewest {
		return badinput.Errorf("%s hold %d students who left and %d who stayed, but need at least %d of each: add earlier students, or check cohort.outcome",
			what, len(strata[1]), len(strata[0]), fewest)
	}
	return nil
}

// strata returns each student's rows: first of those who stayed, then of those who left.
func (c students) strata(rows []int32) (strata [2][][]int32) {
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && c.Student[rows[to]] == c.Student[rows[from]] {
			to++
		}
		stratum := min(1, c.Leavers(rows[from:to]))
		strata[stratum] = append(strata[stratum], rows[from:to])
	}
	return strata
}

// deal shuffles the students of each outcome, and gives the i-th of n to one of several hands.
func (c students) deal(rows []int32, hands int, random *rand.Rand, hand func(i, n int) int) [][]int32 {
	dealt := make([][]int32, hands)
	for _, students := range c.strata(rows) {
		random.Shuffle(len(students), func(i, j int) { students[i], students[j] = students[j], students[i] })
		for i, own := range students {
			h := hand(i, len(students))
			dealt[h] = append(dealt[h], own...)
		}
	}
	for _, rows := range dealt {
		slices.Sort(rows)
	}
	return dealt
}

func (c students) random(rows []int32, seed uint64) Plan {
	sides := c.deal(rows, 2, rand.New(rand.NewPCG(seed, 0)), func(i, n int) int {
		if float64(i) < math.Round(testShare*float64(n)) {
			return 1
		}
		return 0
	})
	return Plan{
		Folds:       c.folds(sides[0], seed),
		Test:        Split{Train: sides[0], Eval: sides[1]},
		Description: "Tested on a random fifth of the students, and validated on five random folds of the others.",
	}
}

func (c students) folds(rows []int32, seed uint64) []Split {
	hands := c.deal(rows, randomFolds, rand.New(rand.NewPCG(seed, 1)), func(i, _ int) int { return i % randomFolds })
	folds := make([]Split, randomFolds)
	for i, eval := range hands {
		rest := eval
		folds[i] = Split{Eval: eval, Train: dataset.Filter(rows, func(row int32) bool {
			if len(rest) > 0 && rest[0] == row {
				rest = rest[1:]
				return false
			}
			return true
		})}
	}
	return folds
}

func (c students) planAroundTestFile(rows []int32, seed uint64) (Plan, error) {
	test := Split{
		Train: dataset.Filter(rows, func(row int32) bool { return !c.Tested[row] }),
		Eval:  dataset.Filter(rows, func(row int32) bool { return c.Tested[row] }),
	}
	if err := c.requireBothOutcomes(test.Train, fewestStudents, "the rows of "+c.Timeline.File); err != nil {
		return Plan{}, err
	}
	if c.Students(test.Train)+c.Students(test.Eval) > c.Students(rows) {
		return Plan{}, badinput.Errorf("%s and the file cohort.test have students in common: keep each student on one side", c.Timeline.File)
	}
	return Plan{
		Folds: c.folds(test.Train, seed), Test: test,
		Description: fmt.Sprintf("Tested on the %d rows of the test file, and validated on five random folds of the others.", len(test.Eval)),
	}, c.requireBothOutcomes(test.Eval, 1, "the rows of cohort.test")
}
