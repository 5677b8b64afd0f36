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

// Panel is a history with one value per student, term and series.
type Panel struct {
	// Enrolments are sorted by student, then by time.
	Enrolments []Enrolment
	Series     []Series
	// Years and Seasons describe each regular term. The last is the roster's.
	Years   []float64
	Seasons []string
	// Horizon is how many terms pass before an outcome is known.
	Horizon int32
}

// Enrolment is one student in one term.
type Enrolment struct {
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
	Values                []float32 // by enrolment
	Categorical, YesNo    bool
	Levels                []string
	// Late is true when a term's value is not known until the next term.
	Late bool
	// Brief asks for only the few most telling features.
	Brief bool
	// Wording tells a term's value.
	dataset.Wording
}

// regular is the regular enrolments, which are the steps of every series.
type regular struct {
	Panel
	enrolment []int32 // by step
	first     []int32 // by step: its student's first step
}

func newRegular(r Panel) *regular {
	p := &regular{Panel: r}
	for v, enrolment := range r.Enrolments {
		if enrolment.Minor {
			continue
		}
		first := int32(len(p.enrolment))
		if first > 0 && p.at(first-1).Student == enrolment.Student {
			first = p.first[first-1]
		}
		p.enrolment, p.first = append(p.enrolment, int32(v)), append(p.first, first)
	}
	return p
}

func (p *regular) at(step int32) Enrolment { return p.Enrolments[p.enrolment[step]] }

// known returns, for each step, the latest value of a series that was known then.
func (p *regular) known(s Series) []float32 {
	values := dataset.Gather(s.Values, p.enrolment)
	if s.Late {
		for step := len(values) - 1; step >= 0; step-- {
			values[step] = dataset.NaN
			if int32(step) > p.first[step] {
				values[step] = values[step-1]
			}
		}
	}
	return values
}

// builder collects features, and computes them all at the end.
type builder struct {
	*regular
	*Recipe
	features []dataset.Feature
	formulas []func(step int32) float64
}

func (b *builder) add(f dataset.Feature, formula func(step int32) float64) {
	b.features, b.formulas = append(b.features, f), append(b.formulas, formula)
}

// Apply returns the features of the given regular enrolments, which ascend.
func (r *Recipe) Apply(ctx context.Context, panel Panel, enrolments []int32) (*dataset.Frame, error) {
	b := &builder{regular: newRegular(panel), Recipe: r}
	b.addEnrolment()
	for _, s := range panel.Series {
		b.addSeries(s)
	}
	if !r.Plain {
		b.addPairs()
		b.addMinorTerms()
		b.addPeers()
	}
	steps := make([]int32, len(enrolments))
	for i, v := range enrolments {
		step, _ := slices.BinarySearch(b.enrolment, v)
		steps[i] = int32(step)
	}
	frame := &dataset.Frame{Rows: len(steps), Features: b.features, Values: make([][]float32, len(b.features))}
	return frame, parallel.For(ctx, len(b.features), func(j int) error {
		values := make([]float32, len(steps))
		for i, step := range steps {
			values[i] = float32(b.formulas[j](step))
			if math.IsInf(float64(values[i]), 0) {
				values[i] = dataset.NaN
			}
		}
		frame.Values[j] = values
		return nil
	})
}

// TermsEnrolled names the feature that counts a student's regular terms so far.
var TermsEnrolled = enrolment("terms enrolled").Name
