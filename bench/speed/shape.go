package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/dropout-operator/dropout-operator/bench/internal/cohorts"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
)

// shape is a generated cohort unlike the benchmark ones.
type shape struct {
	name                           string
	rows                           int
	continuous, counts, categories int
	// intercept is the log-odds of leaving for an average student.
	intercept float64
}

var wide = shape{name: "1,000 columns", rows: 600, continuous: 50, counts: 950, intercept: -1.5}

// shapes compares the university study on shapes that nothing was tuned to. It uses one sampler of
// the four, because the peer needs minutes for each on the widest.
func shapes() table {
	t := table{name: "shape", header: selectionHeader}
	for _, s := range []shape{
		{name: "500 rows", rows: 500, continuous: 6, counts: 20, categories: 4, intercept: -1.5},
		wide,
		{name: "all continuous", rows: 4000, continuous: 30, intercept: -2},
		{name: "mostly categorical", rows: 6000, continuous: 2, categories: 20, intercept: -2},
		{name: "1% dropouts", rows: 10_000, continuous: 6, counts: 20, categories: 4, intercept: -5.6},
	} {
		t.cases = append(t.cases, comparison{s.name, func(ctx context.Context, scratch string) error {
			c, err := s.write(scratch)
			if err != nil {
				return err
			}
			return compareSelection(ctx, c, scratch, scratch, "--samplers", "smote")
		}})
	}
	return t
}

func (s shape) write(folder string) (cohorts.Cohort, error) {
	described := spec.Cohort{Path: "cohort.csv", Outcome: spec.Outcome{Column: "left", Dropout: []string{"1"}}}
	return cohorts.Cohort{Name: s.name, Spec: described}, os.WriteFile(filepath.Join(folder, described.Path), s.generate(), 0o600)
}

// generate draws independent columns, of which the first eight bear on the outcome.
func (s shape) generate() []byte {
	random := rand.New(rand.NewPCG(1, uint64(s.rows)))
	columns := s.continuous + s.counts + s.categories
	var text []byte
	for j := range columns {
		text = fmt.Appendf(text, "x%d,", j)
	}
	text = append(text, "left\n"...)
	for range s.rows {
		logOdds := s.intercept
		for j := range columns {
			latent := random.NormFloat64()
			if j < 8 {
				logOdds += 0.55 * latent
			}
			switch step := max(0, int(3+1.5*latent)); {
			case j < s.continuous:
				text = fmt.Appendf(text, "%.5f,", latent)
			case j < s.continuous+s.counts:
				text = fmt.Appendf(text, "%d,", step)
			default:
				text = fmt.Appendf(text, "kind %c,", 'a'+step*5%11)
			}
		}
		if random.Float64() < learn.Sigmoid(logOdds) {
			text = append(text, "1\n"...)
		} else {
			text = append(text, "0\n"...)
		}
	}
	return text
}
