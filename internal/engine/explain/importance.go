package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

const (
	importanceSample = 4 * batchRows
	mostShares       = 20
)

// Importance measures what the predictor relies on, over a sample of the rows. As in the university
// study, a variable's or a level's importance is the sum of its features'. Features that are never
// reasons are left out, since they move a whole term's scores together.
func Importance(ctx context.Context, p *model.Predictor, frame *dataset.Frame, rows []int32, seed uint64) (summary.Importance, error) {
	rows = sample(rows, importanceSample, seed)
	sums := make([][]float64, batches(len(rows)))
	err := eachBatch(ctx, p, frame, rows, func(batch int, values [][]float64) {
		sums[batch] = make([]float64, len(p.Features))
		for _, contributions := range values {
			for j, contribution := range contributions {
				sums[batch][j] += math.Abs(contribution)
			}
		}
		for j, feature := range p.Features {
			if !p.TellsApart(feature) {
				sums[batch][j] = 0
			}
		}
	})
	if err != nil {
		return summary.Importance{}, err
	}
	shares := make([]float64, len(p.Features))
	for _, sum := range sums {
		floats.Add(shares, sum)
	}
	if total := floats.Sum(shares); total > 0 {
		floats.Scale(1/total, shares)
	}

	importance := summary.Importance{Sample: len(rows)}
	for _, features := range byVariable(p) {
		variable := summary.Share{Name: p.Features[features[0]].Variable}
		for _, j := range features {
			variable.Share += shares[j]
			importance.Features = append(importance.Features, summary.Share{Name: p.Features[j].Label, Share: shares[j]})
			if p.Features[j].PerTerm {
				importance.TermLevel += shares[j]
			} else {
				importance.StudentLevel += shares[j]
			}
		}
		importance.Variables = append(importance.Variables, variable)
	}
	importance.Features, importance.Variables = largest(importance.Features), largest(importance.Variables)
	return importance, nil
}

func largest(shares []summary.Share) []summary.Share {
	shares = slices.DeleteFunc(shares, func(s summary.Share) bool { return s.Share == 0 })
	slices.SortStableFunc(shares, func(a, b summary.Share) int { return cmp.Compare(b.Share, a.Share) })
	return shares[:min(len(shares), mostShares)]
}
