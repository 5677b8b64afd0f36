package selection

import (
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Cases are scored students. A student with several rows in a term is one case, which has the
// highest of their scores and has left if any of them has.
type Cases struct {
	// Rows holds the row that gave each case its score.
	Rows   []int32
	Scores []float64
	Left   []bool
}

// Scored sorts the cases' scores by outcome.
func (c Cases) Scored() metric.Scored { return metric.Score(c.Scores, c.Left) }

// Listed says which cases score at least the threshold.
func (c Cases) Listed(threshold float64) []bool {
	listed := make([]bool, len(c.Scores))
	for i, score := range c.Scores {
		listed[i] = score >= threshold
	}
	return listed
}

// Where returns the cases whose row passes keep.
func (c Cases) Where(keep func(row int32) bool) Cases {
	var kept Cases
	for i, row := range c.Rows {
		if keep(row) {
			kept.add(row, c.Scores[i], c.Left[i])
		}
	}
	return kept
}

func (c *Cases) add(row int32, score float64, left bool) {
	c.Rows, c.Scores, c.Left = append(c.Rows, row), append(c.Scores, score), append(c.Left, left)
}

// holdout is the rows that a fit is judged on.
type holdout struct {
	cohort *cohort.Cohort
	rows   []int32
}

// cases rolls the rows' scores up by student and term.
func (h *holdout) cases(rowScores []float64) Cases {
	n, c := len(h.rows), h.cohort
	cases := Cases{make([]int32, 0, n), make([]float64, 0, n), make([]bool, 0, n)}
	for i, row := range h.rows {
		last := len(cases.Rows) - 1
		if last < 0 || c.Student[row] != c.Student[cases.Rows[last]] || c.Term[row] != c.Term[cases.Rows[last]] {
			cases.add(row, rowScores[i], c.Left[row])
			continue
		}
		if rowScores[i] > cases.Scores[last] {
			cases.Rows[last], cases.Scores[last] = row, rowScores[i]
		}
		cases.Left[last] = cases.Left[last] || c.Left[row]
	}
	return cases
}

// validation returns the candidate's cases of all folds.
func (c *candidate) validation() Cases {
	var all Cases
	for i, fold := range c.holdout {
		cases := fold.cases(c.rowScores[i])
		for j, row := range cases.Rows {
			all.add(row, cases.Scores[j], cases.Left[j])
		}
	}
	return all
}
