package metric

import (
	"iter"
	"math"
)

// cut is a list that ends after a whole group of tied scores.
type cut struct {
	threshold float64
	tp, fp    int
}

// cuts yields every list that a threshold can give, shortest first.
func (s Scored) cuts() iter.Seq[cut] {
	return func(yield func(cut) bool) {
		left, stayed := len(s.Left), len(s.Stayed)
		for left+stayed > 0 {
			threshold := math.Inf(-1)
			if left > 0 {
				threshold = s.Left[left-1]
			}
			if stayed > 0 {
				threshold = max(threshold, s.Stayed[stayed-1])
			}
			for left > 0 && !(s.Left[left-1] < threshold) {
				left--
			}
			for stayed > 0 && !(s.Stayed[stayed-1] < threshold) {
				stayed--
			}
			if !yield(cut{threshold, len(s.Left) - left, len(s.Stayed) - stayed}) {
				return
			}
		}
	}
}

// ROCAUC is the chance that a dropout outranks one who stayed, with ties counting half. It is 0.5
// when an outcome is absent.
func (s Scored) ROCAUC() float64 {
	if len(s.Left) == 0 || len(s.Stayed) == 0 {
		return 0.5
	}
	var last cut
	doubled := 0
	for c := range s.cuts() {
		doubled += (c.fp - last.fp) * (c.tp + last.tp)
		last = c
	}
	return Ratio(doubled, 2*len(s.Left)*len(s.Stayed))
}

// AveragePrecision is the mean, over the dropouts, of the precision of the list that ends with them.
func (s Scored) AveragePrecision() float64 {
	var last cut
	sum := 0.0
	for c := range s.cuts() {
		sum += Ratio(c.tp-last.tp, len(s.Left)) * Ratio(c.tp, c.tp+c.fp)
		last = c
	}
	return sum
}

// Youden returns the highest threshold that maximises sensitivity plus specificity.
func (s Scored) Youden() float64 {
	threshold, best := 0.0, math.MinInt
	for c := range s.cuts() {
		if j := c.tp*len(s.Stayed) - c.fp*len(s.Left); j > best {
			threshold, best = c.threshold, j
		}
	}
	return threshold
}

// RecallWithin is the coverage of the top share of the students. A group of ties across the cut
// counts in proportion, as a fair draw among them would.
func (s Scored) RecallWithin(share float64) float64 {
	room := share * float64(s.Len())
	var last cut
	for c := range s.cuts() {
		if size, before := float64(c.tp+c.fp), float64(last.tp+last.fp); size >= room {
			return Ratio(last.tp, len(s.Left)) + Ratio(c.tp-last.tp, len(s.Left))*(room-before)/(size-before)
		}
		last = c
	}
	return Ratio(last.tp, len(s.Left))
}
