package check

import (
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// reveals says how a column gives away who left, by being filled in or from the given ROC AUC, or returns "".
func reveals(c dataset.Column, left []bool, limit float64) string {
	var rows, filled [2]float64 // of those who stayed, and of those who left
	for i, value := range c.Values {
		rows[side(left[i])]++
		if !dataset.Missing(value) {
			filled[side(left[i])]++
		}
	}
	if min(rows[0], rows[1]) < fewestRows {
		return ""
	}
	others, dropouts := filled[0]/rows[0], filled[1]/rows[1]
	accuracy := (max(dropouts-others, others-dropouts) + 1) / 2
	if accuracy >= leakEmptiness || dropouts >= leakFilled && others <= dropouts/100 && filled[1] >= fewestRows {
		return fmt.Sprintf("filled in for %.0f%% of dropouts and %.0f%% of others", 100*dropouts, 100*others)
	}
	if auc := aloneAUC(c, left); auc >= limit {
		return fmt.Sprintf("ROC AUC %.3f alone", auc)
	}
	return ""
}

func side(left bool) int {
	if left {
		return 1
	}
	return 0
}

// aloneAUC is the better ROC AUC of a column's order and of its bins. Each row is scored by the
// other half's dropout rate in its bin, so that many bins do not flatter.
func aloneAUC(c dataset.Column, left []bool) float64 {
	bins, count := c.Values, c.Levels
	scores, ordered := make([]float64, len(left)), 0.0
	if c.Levels == 0 {
		bins, count = quantileBins(c.Values, min(64, max(2, len(left)/20)))
		for i, value := range c.Values {
			if !dataset.Missing(value) {
				scores[i] = float64(value)
			}
		}
		auc := metric.Score(scores, left).ROCAUC()
		ordered = max(auc, 1-auc)
	}
	bin := func(i int) int {
		if dataset.Missing(bins[i]) {
			return count
		}
		return int(bins[i])
	}
	tallies, total := make([][2][2]float64, count+1), [2]float64{}
	for i := range left {
		tallies[bin(i)][i%2][side(left[i])]++
		total[side(left[i])]++
	}
	for i := range left {
		other := tallies[bin(i)][1-i%2]
		scores[i] = (other[1] + total[1]/float64(len(left))) / (other[0] + other[1] + 1)
	}
	return max(ordered, metric.Score(scores, left).ROCAUC())
}

func quantileBins(values []float32, count int) ([]float32, int) {
	sorted, bins := present(values), slices.Clone(values)
	var edges []float32
	for i := 0; i < count && len(sorted) > 0; i++ {
		edges = append(edges, sorted[i*len(sorted)/count])
	}
	edges = slices.Compact(edges)
	for i, value := range values {
		if !dataset.Missing(value) {
			at, _ := slices.BinarySearch(edges, value)
			bins[i] = float32(at)
		}
	}
	return bins, len(edges) + 1
}

// present returns the values that are not missing, sorted.
func present(values []float32) []float32 {
	sorted := slices.DeleteFunc(slices.Clone(values), dataset.Missing)
	slices.Sort(sorted)
	return sorted
}
