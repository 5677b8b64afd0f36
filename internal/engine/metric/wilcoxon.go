package metric

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Wilcoxon returns the two-sided p-value of the signed-rank test on paired differences, by the
// defaults of scipy.stats.wilcoxon: zeros are dropped, and the distribution is exact for up to 50
// pairs, or 13 with ties or zeros, and else normal. It is 1 when every difference is zero.
func Wilcoxon(differences []float64) float64 {
	nonzero := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	if len(nonzero) == 0 {
		return 1
	}
	ranks, tied := doubledRanks(nonzero)
	var positive, total, squares int
	for i, rank := range ranks {
		total, squares = total+rank, squares+rank*rank
		if nonzero[i] > 0 {
			positive += rank
		}
	}
	lesser, pairs := min(positive, total-positive), len(differences)
	if pairs <= 13 || pairs <= 50 && !tied && len(nonzero) == pairs {
		return min(1, 2*chanceOfAtMost(lesser, ranks))
	}
	// Under random signs the sum has mean total/2 and variance squares/4, ties included.
	return math.Erfc(float64(total-2*lesser) / math.Sqrt(2*float64(squares)))
}

// doubledRanks sorts values by magnitude and returns twice their mid-ranks, which are whole.
func doubledRanks(values []float64) (ranks []int, tied bool) {
	slices.SortFunc(values, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	for first := 0; first < len(values); first = len(ranks) {
		end := first + 1
		for end < len(values) && math.Abs(values[end]) == math.Abs(values[first]) {
			end, tied = end+1, true
		}
		ranks = append(ranks, slices.Repeat([]int{first + 1 + end}, end-first)...)
	}
	return ranks, tied
}

// chanceOfAtMost is the share of the subsets of ranks whose sum is at most limit.
func chanceOfAtMost(limit int, ranks []int) float64 {
	subsets := make([]float64, limit+1) // by sum
	subsets[0] = 1
	for _, rank := range ranks {
		for sum := limit; sum >= rank; sum-- {
			subsets[sum] += subsets[sum-rank]
		}
	}
	return math.Ldexp(floats.Sum(subsets), -len(ranks))
}
