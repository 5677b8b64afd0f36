// Package synthetic generates cohorts of invented students, for the demo, tests and benchmarks.
// Each generator returns its files by name and the spec that reads them. The same arguments give
// the same bytes.
package synthetic

import (
	"math"
	"math/rand/v2"
	"strconv"
)

// sheet builds a CSV file whose cells need no quotes.
type sheet struct{ bytes []byte }

func (s *sheet) text(cells ...string) *sheet {
	for _, cell := range cells {
		s.bytes = append(append(s.bytes, cell...), ',')
	}
	return s
}

// number writes a value with the given decimals, and NaN as an empty cell.
func (s *sheet) number(value float64, decimals int) *sheet {
	if !math.IsNaN(value) {
		scale := math.Pow10(decimals)
		s.bytes = strconv.AppendFloat(s.bytes, math.Round(value*scale)/scale+0, 'f', -1, 64)
	}
	s.bytes = append(s.bytes, ',')
	return s
}

func (s *sheet) endRow() { s.bytes[len(s.bytes)-1] = '\n' }

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// odds is true with the given log-odds.
func (d dice) odds(logOdds float64) bool { return d.chance(1 / (1 + math.Exp(-logOdds))) }

func (d dice) normal(mean, deviation float64) float64 { return mean + deviation*d.NormFloat64() }

func (d dice) oneOf(values ...string) string { return values[d.IntN(len(values))] }

// orMissing loses a value with probability p.
func (d dice) orMissing(value, p float64) float64 {
	if d.chance(p) {
		return math.NaN()
	}
	return value
}

func clamp(value, low, high float64) float64 { return max(low, min(high, value)) }

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func yesNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "no"
}
