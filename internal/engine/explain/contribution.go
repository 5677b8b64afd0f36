// Package explain gives the evidence for a model and its list: each student's reasons, what the model
// relies on, how it treats protected groups, and how far the roster has drifted.
package explain

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// Contributions splits each row's score among the features. A single learner keeps its own scale. A
// blend is a mean of scores, so its members' contributions are averaged on the scale of scores.
func Contributions(p *model.Predictor, x *dataset.Matrix) learn.Explanation {
	if len(p.Members) == 1 {
		return p.Members[0].Model.Explain(x)
	}
	blend, weight := learn.Explanation{Values: make([][]float64, x.Rows)}, 1/float64(len(p.Members))
	for i := range blend.Values {
		blend.Values[i] = make([]float64, len(x.Columns))
	}
	for _, member := range p.Members {
		own := member.Model.Explain(x)
		base := own.Base
		if own.LogOdds {
			base = learn.Sigmoid(base)
		}
		blend.Base += weight * base
		for i, values := range own.Values {
			scale := weight
			if own.LogOdds {
				scale *= secant(own.Base, floats.Sum(values))
			}
			floats.AddScaled(blend.Values[i], scale, values)
		}
	}
	return blend
}

// secant is the score gained per unit of log-odds on a step from base. Scaling by it keeps the
// contributions' signs and proportions, and makes them add up to the change in score.
func secant(base, step float64) float64 {
	if math.Abs(step) < 1e-6 {
		score := learn.Sigmoid(base + step/2)
		return score * (1 - score)
	}
	return (learn.Sigmoid(base+step) - learn.Sigmoid(base)) / step
}

// batchRows is fixed, so that sums over batches do not depend on the number of threads.
const batchRows = 128

func batches(rows int) int { return (rows + batchRows - 1) / batchRows }

// eachBatch explains rows in parallel. It hands use each batch's number and contributions.
func eachBatch(ctx context.Context, p *model.Predictor, frame *dataset.Frame, rows []int32, use func(batch int, values [][]float64)) error {
	x, _, err := p.Features.Encode(frame, rows)
	if err != nil {
		return err
	}
	return parallel.For(ctx, batches(len(rows)), func(batch int) error {
		start, end := batch*batchRows, min(len(rows), (batch+1)*batchRows)
		part := &dataset.Matrix{Rows: end - start, Columns: slices.Clone(x.Columns)}
		for j := range part.Columns {
			part.Columns[j].Values = part.Columns[j].Values[start:end]
		}
		use(batch, Contributions(p, part).Values)
		return nil
	})
}

// sample draws up to n of the rows, and keeps their order.
func sample(rows []int32, n int, seed uint64) []int32 {
	if len(rows) <= n {
		return rows
	}
	random, drawn := rand.New(rand.NewPCG(seed, 0)), make([]int32, 0, n)
	for i, row := range rows {
		if random.IntN(len(rows)-i) < n-len(drawn) {
			drawn = append(drawn, row)
		}
	}
	return drawn
}
