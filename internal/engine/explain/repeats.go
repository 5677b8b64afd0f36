package explain

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// repeated are the rows of the university study's Table 4.
var repeated = []struct {
	name string
	of   func(summary.Counts) float64
}{
	{"tp", func(c summary.Counts) float64 { return float64(c.TP) }},
	{"fp", func(c summary.Counts) float64 { return float64(c.FP) }},
	{"listSize", func(c summary.Counts) float64 { return float64(c.ListSize) }},
	{"recall", func(c summary.Counts) float64 { return c.Recall }},
	{"precision", func(c summary.Counts) float64 { return c.Precision }},
	{"f1", func(c summary.Counts) float64 { return c.F1 }},
}

// Repeats compares the selected candidate with the tuned baseline over seeds. It is nil for one seed.
func Repeats(seeds []summary.Repeat) *summary.Repeats {
	if len(seeds) < 2 {
		return nil
	}
	repeats := &summary.Repeats{Seeds: seeds}
	for _, row := range repeated {
		ours, theirs := make([]float64, len(seeds)), make([]float64, len(seeds))
		for i, seed := range seeds {
			ours[i], theirs[i] = row.of(seed.Selected), row.of(seed.HighestF1Tuned)
		}
		differences := floats.SubTo(make([]float64, len(seeds)), ours, theirs)
		repeats.Comparisons = append(repeats.Comparisons, summary.Comparison{
			Metric: row.name, Selected: spread(ours), HighestF1Tuned: spread(theirs),
			Difference: stat.Mean(differences, nil), P: metric.Wilcoxon(differences),
		})
	}
	return repeats
}

func spread(values []float64) summary.Spread {
	mean, sd := stat.MeanStdDev(values, nil)
	return summary.Spread{Mean: mean, SD: sd}
}
