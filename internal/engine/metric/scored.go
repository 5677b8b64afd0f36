// Package metric judges scores against outcomes: confusion counts, curves and statistical tests.
package metric

import (
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/radix"
)

// Scored is the scores of those who left and of those who stayed, each ascending.
type Scored struct {
	Left, Stayed []float64
}

// Score sorts scores by outcome.
func Score(scores []float64, left []bool) Scored {
	var s Scored
	for i, score := range scores {
		if left[i] {
			s.Left = append(s.Left, score)
		} else {
			s.Stayed = append(s.Stayed, score)
		}
	}
	return s.sorted()
}

// Pool joins several sets of scores.
func Pool(parts []Scored) Scored {
	var s Scored
	for _, part := range parts {
		s.Left = append(s.Left, part.Left...)
		s.Stayed = append(s.Stayed, part.Stayed...)
	}
	return s.sorted()
}

func (s Scored) sorted() Scored {
	radix.Sort(s.Left)
	radix.Sort(s.Stayed)
	return s
}

// Len is the number of students.
func (s Scored) Len() int { return len(s.Left) + len(s.Stayed) }

// Descending returns all scores, the highest first.
func (s Scored) Descending() []float64 {
	scores := slices.Concat(s.Left, s.Stayed)
	radix.Sort(scores)
	slices.Reverse(scores)
	return scores
}

// At judges the list of those whose score is at least threshold.
func (s Scored) At(threshold float64) summary.Counts {
	fn, _ := slices.BinarySearch(s.Left, threshold)
	tn, _ := slices.BinarySearch(s.Stayed, threshold)
	return Count(len(s.Left)-fn, len(s.Stayed)-tn, fn, tn)
}

// ShareAt is the share of the students whose score is at least threshold.
func (s Scored) ShareAt(threshold float64) float64 { return Ratio(s.At(threshold).ListSize, s.Len()) }

// Count derives the rates from a confusion matrix. A rate with no denominator is 0.
func Count(tp, fp, fn, tn int) summary.Counts {
	recall, specificity := Ratio(tp, tp+fn), Ratio(tn, tn+fp)
	return summary.Counts{
		TP: tp, FP: fp, FN: fn, TN: tn, ListSize: tp + fp,
		Rates: summary.Rates{
			Precision:        Ratio(tp, tp+fp),
			Recall:           recall,
			F1:               Ratio(2*tp, 2*tp+fp+fn),
			Accuracy:         Ratio(tp+tn, tp+fp+fn+tn),
			Specificity:      specificity,
			BalancedAccuracy: (recall + specificity) / 2,
			GMean:            math.Sqrt(recall * specificity),
		},
	}
}

// Ratio is part over whole, or 0 when whole is.
func Ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Share is the share of the items for which holds does, or 0 of no items.
func Share[T any](items []T, holds func(T) bool) float64 {
	count := 0
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return Ratio(count, len(items))
}
