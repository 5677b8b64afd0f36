package career

import (
	"cmp"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// Recipe is what the training records decided about the features. With it, a student's features
// depend on their own records alone.
type Recipe struct {
	Window int `json:"window"`
	// Plain keeps to the university study's features: counts of terms, and the window's values.
	Plain      bool                `json:"plain,omitempty"`
	Dynamics   map[string]Dynamics `json:"habits"`
	Pairs      []Pair              `json:"pairs,omitempty"`
	Seasonal   bool                `json:"seasonal,omitempty"`
	MinorTerms bool                `json:"minorTerms,omitempty"`
	Peers      []Peers             `json:"peers,omitempty"`
}

// Dynamics is how a series moves from term to term, which decides what is worth deriving from it.
type Dynamics string

// The dynamics. Their values are stored in model files.
const (
	Constant   Dynamics = "constant" // one value for everybody
	Copy       Dynamics = "copy"     // the same as another series
	Fixed      Dynamics = "fixed"    // one value for each student
	Cumulative Dynamics = "total"    // only grows, as credits to date do
	Persistent Dynamics = "slow"     // close to the last term's, as an average to date is
	Flag       Dynamics = "flag"     // two values
	Varying    Dynamics = "lively"
)

// Pair is two series that measure one thing.
type Pair struct {
	A string `json:"a"`
	B string `json:"b"`
	// Part is true when A is a part of B, as credits earned are of credits attempted.
	Part bool `json:"part,omitempty"`
}

const (
	longestWindow = 24
	mostPairs     = 6
	// mostPaired bounds the search for pairs, which is quadratic in the series.
	mostPaired, pairSample = 64, 20_000
)

// Valid reports whether a recipe that was read from a file is safe to use.
func (r *Recipe) Valid() bool { return r != nil && r.Window >= 1 && r.Window <= longestWindow }

// Fit studies the records.
func Fit(panel Panel, window int, plain bool) *Recipe {
	p, r := newRegular(panel), &Recipe{Window: window, Plain: plain, Dynamics: map[string]Dynamics{}}
	for _, s := range panel.Series {
		r.Dynamics[s.Name] = p.dynamics(s)
	}
	for i, s := range panel.Series {
		for j, other := range panel.Series {
			// Of two equal series, the one that is known sooner is kept.
			if preferred := s.Late && !other.Late || s.Late == other.Late && j < i; preferred && p.copies(s, other) {
				r.Dynamics[s.Name] = Copy
			}
		}
	}
	if !plain {
		r.Seasonal = slices.ContainsFunc(p.Seasons, func(season string) bool { return season != p.Seasons[0] })
		r.MinorTerms = len(p.enrolment) < len(panel.Enrolments)
		r.Pairs = p.pairs(r.Dynamics)
		r.Peers = p.choosePeers(r.Dynamics)
	}
	return r
}

func (p *regular) dynamics(s Series) Dynamics {
	var (
		values       = dataset.Gather(s.Values, p.enrolment)
		distinct     = map[float32]bool{}
		steps        moments
		rises, falls float64
	)
	for step, v := range values {
		if len(distinct) < 3 && !dataset.Missing(v) {
			distinct[v] = true
		}
		if int32(step) == p.first[step] {
			continue
		}
		steps.add(values[step-1], v)
		if v > values[step-1] {
			rises++
		} else if v < values[step-1] {
			falls++
		}
	}
	switch {
	case len(distinct) < 2:
		return Constant
	case rises+falls == 0:
		return Fixed
	case s.Categorical:
		return Varying
	case len(distinct) == 2:
		return Flag
	case rises > steps.n/4 && falls < rises/50:
		return Cumulative
	case steps.correlation() > 0.85:
		return Persistent
	}
	return Varying
}

// copies reports whether a series says nothing that another does not.
func (p *regular) copies(s, other Series) bool {
	for v, value := range s.Values {
		unknownYet := s.Late && int(p.Enrolments[v].Term) == len(p.Years)-1
		if !unknownYet && cmp.Compare(value, other.Values[v]) != 0 {
			return false
		}
	}
	return true
}

// pairs finds parts and their wholes, and a term's value and its average to date.
func (p *regular) pairs(dynamics map[string]Dynamics) []Pair {
	series := slices.DeleteFunc(slices.Clone(p.Series), func(s Series) bool {
		return s.Categorical || s.Brief || !slices.Contains([]Dynamics{Cumulative, Persistent, Varying}, dynamics[s.Name])
	})
	series = series[:min(len(series), mostPaired)]
	var pairs []Pair
	strength := map[Pair]float64{}
	for _, a := range series {
		for _, b := range series {
			m, equal, above := p.compare(a, b)
			pair := Pair{A: a.Name, B: b.Name}
			pair.Part = (dynamics[a.Name] == Cumulative) == (dynamics[b.Name] == Cumulative) && above <= 0.02 && equal >= 0.1 && 1-equal-above > 2*above
			average := dynamics[a.Name] == Varying && dynamics[b.Name] == Persistent && math.Abs(m.x-m.y)/m.n < 0.25*math.Sqrt(m.varianceX())
			if (pair.Part || average) && m.correlation() > 0.5 {
				pairs, strength[pair] = append(pairs, pair), m.correlation()
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(strength[b], strength[a]) })
	return pairs[:min(len(pairs), mostPairs)]
}

// compare returns the moments of two series, and the shares in which a equals and exceeds b.
func (p *regular) compare(a, b Series) (m moments, equal, above float64) {
	for step := 0; step < len(p.enrolment); step += 1 + len(p.enrolment)/pairSample {
		x, y := a.Values[p.enrolment[step]], b.Values[p.enrolment[step]]
		m.add(x, y)
		if x == y {
			equal++
		} else if x > y {
			above++
		}
	}
	return m, equal / m.n, above / m.n
}

// series finds a series by name.
func (p Panel) series(name string) (Series, bool) {
	at := slices.IndexFunc(p.Series, func(s Series) bool { return s.Name == name })
	if at < 0 {
		return Series{}, false
	}
	return p.Series[at], true
}
