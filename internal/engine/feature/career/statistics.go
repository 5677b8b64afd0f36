package career

import (
	"math"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// The statistics take a student's values up to now, oldest first. They pass over missing values,
// and are NaN where too few are left.

// Mean is the average.
func Mean(values []float32) float64 { return fading(values, 1) }

// recent is an average in which each term counts for a half more than the one before.
func recent(values []float32) float64 { return fading(values, 2.0/3) }

func fading(values []float32, keep float64) float64 {
	var sum, weight float64
	for _, v := range values {
		if !dataset.Missing(v) {
			sum, weight = keep*sum+float64(v), keep*weight+1
		}
	}
	return sum / weight
}

func ago(terms int) func([]float32) float64 {
	return func(values []float32) float64 {
		if terms >= len(values) {
			return math.NaN()
		}
		return float64(values[len(values)-1-terms])
	}
}

func change(values []float32) float64 { return ago(0)(values) - ago(1)(values) }

// againstOwn is how far the latest value lies from the average of those before.
func againstOwn(values []float32) float64 { return ago(0)(values) - Mean(values[:len(values)-1]) }

func earliest(values []float32) float64 {
	for _, v := range values {
		if !dataset.Missing(v) {
			return float64(v)
		}
	}
	return math.NaN()
}

func lowest(values []float32) float64  { return extreme(values, -1) }
func highest(values []float32) float64 { return extreme(values, 1) }

func extreme(values []float32, sign float64) float64 {
	best := math.NaN()
	for _, v := range values {
		if sign*float64(v) > sign*best || math.IsNaN(best) {
			best = float64(v)
		}
	}
	return best
}

// spread is the standard deviation.
func spread(values []float32) float64 {
	var m moments
	for _, v := range values {
		m.add(v, v)
	}
	return math.Sqrt(max(0, m.varianceX()))
}

// perTerm is a running total's average gain.
func perTerm(values []float32) float64 {
	return ago(0)(values) / float64(len(values))
}

// trend is the least-squares slope over the last four terms.
func trend(values []float32) float64 {
	var m moments
	for i, v := range values[max(0, len(values)-4):] {
		m.add(float32(i), v)
	}
	if m.n < 3 {
		return math.NaN()
	}
	return m.covariance() / m.varianceX()
}

// changes counts the terms whose value differs from the one before.
func changes(values []float32) (count float64) {
	for i := 1; i < len(values); i++ {
		if values[i] != values[i-1] && !dataset.Missing(values[i]) && !dataset.Missing(values[i-1]) {
			count++
		}
	}
	return count
}

// unchangedFor counts the latest terms that have one value.
func unchangedFor(values []float32) (terms float64) {
	for i := len(values) - 1; i >= 0 && values[i] == values[len(values)-1]; i-- {
		terms++
	}
	return terms
}

// moments sums the pairs in which neither value is missing.
type moments struct{ n, x, y, xx, yy, xy float64 }

func (m *moments) add(a, b float32) {
	if x, y := float64(a), float64(b); !math.IsNaN(x + y) {
		m.n, m.x, m.y, m.xx, m.yy, m.xy = m.n+1, m.x+x, m.y+y, m.xx+x*x, m.yy+y*y, m.xy+x*y
	}
}

func (m *moments) covariance() float64 { return m.xy/m.n - m.x*m.y/(m.n*m.n) }
func (m *moments) varianceX() float64  { return m.xx/m.n - m.x*m.x/(m.n*m.n) }
func (m *moments) varianceY() float64  { return m.yy/m.n - m.y*m.y/(m.n*m.n) }

func (m *moments) correlation() float64 {
	return m.covariance() / math.Sqrt(m.varianceX()*m.varianceY())
}
