// Package career derives features from students' term records. A feature of a term depends only on
// what was known when that term ended, and no rule here knows any column by name.
package career

import (
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// Records is a history with one value per student, term and series.
type Records struct {
	// Visits are sorted by student, then by time.
	Visits []Visit
	Series []Series
	// Years and Seasons describe each regular term. The last is the roster's.
	Years   []float64
	Seasons []string
	// Horizon is how many terms pass before an outcome is known.
	Horizon int32
}

// Visit is one student in one term.
type Visit struct {
	Student int32
	// Term numbers the regular terms. For a minor term it is the regular one before.
	Term  int32
	Minor bool
	// Labelled is true when Left may be learned from.
	Labelled, Left bool
}

// Series is something that is recorded every term.
type Series struct {
	Name, Label, Variable string
	Values                []float32 // by visit
	Categorical, YesNo    bool
	Levels                []string
	// Late is true when a term's value is not known until the next term.
	Late bool
	// Brief asks for only the few most telling features.
	Brief bool
}

// panel is the regular visits, which are the steps of every series.
type panel struct {
	Records
	visit []int32 // by step
	first []int32 // by step: its student's first step
}

func newPanel(r Records) *panel {
	p := &panel{Records: r}
	for v, visit := range r.Visits {
		if visit.Minor {
			continue
		}
		first := int32(len(p.visit))
		if first > 0 && p.at(first-1).Student == visit.Student {
			first = p.first[first-1]
		}
		p.visit, p.first = append(p.visit, int32(v)), append(p.first, first)
	}
	return p
}

func (p *panel) at(step int32) Visit { return p.Visits[p.visit[step]] }

// known returns, for each step, the latest value of a series that was known then.
func (p *panel) known(s Series) []float32 {
	values := dataset.Gather(s.Values, p.visit)
	if s.Late {
		for step := len(values) - 1; step >= 0; step-- {
			if values[step] = dataset.NaN; int32(step) > p.first[step] {
				values[step] = values[step-1]
			}
		}
	}
	return values
}

// builder collects features, and computes them all at the end.
type builder struct {
	*panel
	*Recipe
	features []dataset.Feature
	formulas []func(step int32) float64
}

func (b *builder) add(f dataset.Feature, formula func(step int32) float64) {
	b.features, b.formulas = append(b.features, f), append(b.formulas, formula)
}

// Frame returns the features of the given regular visits, which ascend.
func (r *Recipe) Frame(ctx context.Context, records Records, visits []int32) (*dataset.Frame, error) {
	b := &builder{panel: newPanel(records), Recipe: r}
	b.addEnrolment()
	for _, s := range records.Series {
		b.addSeries(s)
	}
	if !r.Plain {
		b.addPairs()
		b.addMinorTerms()
		b.addPeers()
	}
	steps := make([]int32, len(visits))
	for i, v := range visits {
		step, _ := slices.BinarySearch(b.visit, v)
		steps[i] = int32(step)
	}
	frame := &dataset.Frame{Rows: len(steps), Features: b.features, Values: make([][]float32, len(b.features))}
	return frame, parallel.For(ctx, len(b.features), func(j int) error {
		values := make([]float32, len(steps))
		for i, step := range steps {
			if values[i] = float32(b.formulas[j](step)); math.IsInf(float64(values[i]), 0) {
				values[i] = dataset.NaN
			}
		}
		frame.Values[j] = values
		return nil
	})
}
