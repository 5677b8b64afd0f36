package metric

import "math"

// ThresholdFor is the score at which the sorted list first holds ceil(coverage × dropouts) of the
// dropouts. There must be a dropout.
func (s Scored) ThresholdFor(coverage float64) float64 {
	return s.Left[len(s.Left)-s.needed(coverage)]
}

func (s Scored) needed(coverage float64) int {
	const tolerance = 1e-9 // 0.7 × 10 must not round up to 8
	return min(len(s.Left), max(1, int(math.Ceil(coverage*float64(len(s.Left))-tolerance))))
}

// MeanShareFor is the mean share of the students that must be listed, whole tie groups counted, to
// reach each coverage from low to high. There must be a dropout.
func (s Scored) MeanShareFor(low, high float64) float64 {
	first, last := s.needed(low), s.needed(high)
	reached, listed := first-1, 0
	for c := range s.cuts() {
		if upTo := min(c.tp, last); upTo > reached {
			listed += (upTo - reached) * (c.tp + c.fp)
			reached = upTo
		}
		if reached == last {
			break
		}
	}
	return Ratio(listed, (last-first+1)*s.Len())
}
