package split

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

const (
	// pooledLeavers is the least that a fold or a test holds. Terms are pooled until they have it.
	pooledLeavers = 30
	// A fourth fold is made only while three hold fewer than ampleLeavers.
	forwardFolds, ampleLeavers = 3, 600
	// leastTrainShare of the rows must precede a fold or a test, or its model would not resemble
	// the published one.
	leastTrainShare = 0.25
)

// block is terms that are set aside together, newest first.
type block []int32

// planner splits one set of rows by term.
type planner struct {
	students
	rows []int32
	// size and leavers count the rows by term.
	size, left []int
}

func (c students) planner(rows []int32) planner {
	p := planner{students: c, rows: rows, size: make([]int, len(c.Timeline.Names)), left: make([]int, len(c.Timeline.Names))}
	for _, row := range rows {
		p.size[c.Term[row]]++
		if c.Left[row] {
			p.left[c.Term[row]]++
		}
	}
	return p
}

// blocks pools the wanted terms from the newest back, for as long as enough rows precede them.
func (p planner) blocks(wanted func(term int32) bool) (blocks []block, leavers []int) {
	var (
		open       block
		size, left int
	)
	for term := p.Timeline.Last(); term >= 0; term-- {
		if p.size[term] == 0 || !wanted(term) {
			continue
		}
		open, size, left = append(open, term), size+p.size[term], left+p.left[term]
		if min(left, size-left) < pooledLeavers {
			continue
		}
		train := p.before(term)
		if float64(len(train)) < leastTrainShare*float64(len(p.rows)) || p.requireBothOutcomes(train, pooledLeavers, "") != nil {
			break
		}
		blocks, leavers = append(blocks, open), append(leavers, left)
		if len(blocks) > forwardFolds+1 {
			break
		}
		open, size, left = nil, 0, 0
	}
	return blocks, leavers
}

// before returns the rows whose outcomes were known when a term's roster was scored.
func (p planner) before(term int32) []int32 {
	return dataset.Filter(p.rows, func(row int32) bool { return p.Term[row] <= term-p.Horizon })
}

func (p planner) split(b block) Split {
	return Split{Train: p.before(b[len(b)-1]), Eval: dataset.Filter(p.rows, func(row int32) bool { return slices.Contains(b, p.Term[row]) })}
}

func (p planner) name(blocks ...block) string {
	var names []string
	for _, term := range slices.Sorted(slices.Values(slices.Concat(blocks...))) {
		names = append(names, p.Timeline.Names[term])
	}
	return strings.Join(names, ", ")
}

func (c students) forward(rows []int32, seed uint64) (Plan, bool) {
	p := c.planner(rows)
	blocks, leavers := p.blocks(c.Timeline.InSeason)
	if len(blocks) <= 2 {
		return p.testOnlyForward(blocks, seed)
	}
	folds := blocks[1:]
	if len(folds) > forwardFolds && leavers[1]+leavers[2]+leavers[3] >= ampleLeavers {
		folds = folds[:forwardFolds]
	}
	plan := Plan{Test: p.split(blocks[0]), Description: fmt.Sprintf(
		"Validated on %s and tested on %s, each time trained only on outcomes that were known by then.", p.name(folds...), p.name(blocks[0]))}
	for _, b := range folds {
		plan.Folds = append(plan.Folds, p.split(b))
	}
	return plan, true
}

// testOnlyForward serves a few terms: the test is still a later term, but the folds are of students.
func (p planner) testOnlyForward(inSeason []block, seed uint64) (Plan, bool) {
	blocks := inSeason
	if len(blocks) == 0 {
		blocks, _ = p.blocks(func(int32) bool { return true })
	}
	if len(blocks) == 0 {
		return Plan{}, false
	}
	plan := Plan{Test: p.split(blocks[0])}
	plan.Folds = p.folds(plan.Test.Train, seed)
	plan.Description = fmt.Sprintf("Tested on %s. There are too few earlier terms to validate term by term, so their students were split at random into five folds", p.name(blocks[0]))

	seasonal := slices.Clone(plan.Folds)
	for i, fold := range seasonal {
		seasonal[i].Eval = dataset.Filter(fold.Eval, func(row int32) bool { return p.Timeline.InSeason(p.Term[row]) })
	}
	if !slices.ContainsFunc(seasonal, func(fold Split) bool { return p.requireBothOutcomes(fold.Eval, fewestStudents, "") != nil }) {
		plan.Folds = seasonal
		plan.Description += ", in the roster's season"
	}
	plan.Description += "."
	return plan, true
}

// yearByYear trains on the earlier half of the terms, or on as many as hold enough leavers.
func (c students) yearByYear(rows []int32, seed uint64) (Plan, bool) {
	p := c.planner(rows)
	terms := dataset.RowsWhere(len(c.Timeline.Names), func(term int32) bool { return p.size[term] > 0 })
	for first := max(1, len(terms)/2); first < len(terms); first++ {
		later := slices.Clone(terms[first:])
		slices.Reverse(later)
		plan := Plan{Test: p.split(later)}
		if c.requireBothOutcomes(plan.Test.Train, fewestStudents, "") != nil || c.requireBothOutcomes(plan.Test.Eval, 1, "") != nil {
			continue
		}
		for _, term := range terms[first:] {
			plan.Forecasts = append(plan.Forecasts, dataset.Filter(plan.Test.Eval, func(row int32) bool { return c.Term[row] == term }))
		}
		plan.Folds = c.folds(plan.Test.Train, seed)
		plan.Description = fmt.Sprintf("Validated on five random folds of the earlier terms, and tested on each of %s.", p.name(later))
		return plan, true
	}
	return Plan{}, false
}
