package sample

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

const (
	// partners is how many minority neighbours a row may be mixed with: the papers' k.
	partners = 5
	// witnesses is how many neighbours of either outcome say whether a row is in danger: the papers' m.
	witnesses = 10
	// underGrowth is how many times over smote-under grows the minority: SMOTE's usual 200% more.
	underGrowth = 3
)

// smote adds minority rows between neighbours until the outcomes are even (Chawla et al., 2002).
func smote(ctx context.Context, train *dataset.Dataset, seed uint64) (*dataset.Dataset, []string, error) {
	return newSynthesis(train, seed).even(ctx, nil)
}

// smoteUnder grows the minority by SMOTE, and cuts the majority down to meet it.
func smoteUnder(ctx context.Context, train *dataset.Dataset, seed uint64) (*dataset.Dataset, []string, error) {
	s := newSynthesis(train, seed)
	size := min(underGrowth*len(s.minority), len(s.majority))
	return s.grow(ctx, s.withMajority(size, s.random), size-len(s.minority), nil)
}

// borderlineSMOTE starts only from rows in danger: those with at least half, but not all, of their
// neighbours in the majority (Han, Wang and Mao, 2005, variant 1).
func borderlineSMOTE(ctx context.Context, train *dataset.Dataset, seed uint64) (*dataset.Dataset, []string, error) {
	return newSynthesis(train, seed).focus(ctx, witnesses, "no minority row is on the border", func(rivals, of int) int {
		if 2*rivals >= of && rivals < of {
			return 1
		}
		return 0
	})
}

// adasyn starts from each row in proportion to its majority neighbours (He et al., 2008).
func adasyn(ctx context.Context, train *dataset.Dataset, seed uint64) (*dataset.Dataset, []string, error) {
	return newSynthesis(train, seed).focus(ctx, partners, "no minority row has a majority neighbour", func(rivals, _ int) int {
		return rivals
	})
}

// synthesis is one run of a sampler of the SMOTE family.
type synthesis struct {
	classes
	train  *dataset.Dataset
	random *rand.Rand
	notes  []string
}

func newSynthesis(train *dataset.Dataset, seed uint64) *synthesis {
	return &synthesis{classes: classesOf(train), train: train, random: newRandom(seed, 0)}
}

// focus evens the outcomes, with each minority row's share set by how many of its k nearest rows
// are rivals from the majority. If no row gets a share, all do, for the given reason.
func (s *synthesis) focus(ctx context.Context, k int, reason string, share func(rivals, of int) int) (*dataset.Dataset, []string, error) {
	near, err := neighboursInAll(ctx, s.train, s.minority)
	if err != nil {
		return nil, nil, err
	}
	if near.k < k {
		s.notes = append(s.notes, fmt.Sprintf("only %d rows: judged each by %d neighbours instead of %d", s.train.Rows, near.k, k))
		k = near.k
	}
	shares := make([]int, len(s.minority))
	for i, row := range s.minority {
		rivals := 0
		for _, other := range near.of(i)[:k] {
			if s.train.Left[other] != s.train.Left[row] {
				rivals++
			}
		}
		shares[i] = share(rivals, k)
	}
	if slices.Max(shares) == 0 {
		s.notes, shares = append(s.notes, reason+": used plain SMOTE"), nil
	}
	return s.even(ctx, shares)
}

// even keeps every row, and adds minority rows until the outcomes are even.
func (s *synthesis) even(ctx context.Context, shares []int) (*dataset.Dataset, []string, error) {
	return s.grow(ctx, dataset.AllRows(s.train.Rows), len(s.majority)-len(s.minority), shares)
}

// grow returns the kept rows and then n new ones, which start from the minority rows in proportion
// to their shares. Nil shares are equal.
func (s *synthesis) grow(ctx context.Context, kept []int32, n int, shares []int) (*dataset.Dataset, []string, error) {
	near, err := neighboursInMinority(ctx, s.train, s.minority)
	if err != nil {
		return nil, nil, err
	}
	if near.k < partners {
		s.notes = append(s.notes, fmt.Sprintf("the minority has only %d of the rows: mixed each with %d neighbours instead of %d", len(s.minority), near.k, partners))
	}
	if shares == nil {
		shares = slices.Repeat([]int{1}, len(s.minority))
	}
	rows, mixes := slices.Grow(kept, n), make([]mix, 0, n)
	for i, quota := range apportion(n, shares, s.random) {
		for range quota {
			m := mix{partner: s.minority[i], gap: s.random.Float32()}
			if near.k > 0 {
				m.partner = near.of(i)[s.random.IntN(near.k)]
			}
			rows, mixes = append(rows, s.minority[i]), append(mixes, m)
		}
	}
	mixed := slices.ContainsFunc(s.train.Columns, func(c dataset.Column) bool { return c.Levels > 0 })
	seed := s.random.Uint64()
	resampled, err := take(ctx, s.train, rows, func(j int, values []float32) {
		switch column := s.train.Columns[j]; {
		case column.Levels > 0: // stays that of the starting row
		case mixed && discrete(dataset.Gather(column.Values, s.minority)):
			blend(values[len(kept):], column.Values, mixes, either(newRandom(seed, j)))
		default:
			blend(values[len(kept):], column.Values, mixes, interpolate)
		}
	})
	return resampled, s.notes, err
}

// apportion splits n by largest remainder, so that the quotas add up even when each rounds to zero.
// Equal remainders are ranked by lot.
func apportion(n int, shares []int, random *rand.Rand) []int {
	total := 0
	for _, share := range shares {
		total += share
	}
	quotas, spare := make([]int, len(shares)), n
	for i, share := range shares {
		quotas[i] = n * share / total
		spare -= quotas[i]
	}
	order := random.Perm(len(shares))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(n*shares[j]%total, n*shares[i]%total) })
	for _, i := range order[:spare] {
		quotas[i]++
	}
	return quotas
}
