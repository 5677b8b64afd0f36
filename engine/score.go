package engine

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/explain"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Roster is students to score with a published model.
type Roster struct {
	Source Source
	// Path has the snapshot's columns, and may lack the outcome. For a history it holds term records,
	// and Students is the student table, if the model used one.
	Path, Students string
	Format         spec.Format
	// Relax names checks that only report, beside those that the model's run relaxed.
	Relax []spec.Check
}

// Score lists a roster with a published model. Fewer students than the model's own roster, such as
// late enrolments, are listed by the thresholds alone, which say what it took to be on that list.
// A column on another scale or coding than in training is bad input, unless that check is relaxed.
// The reasons, which take longer than the scores, are left to [Explain].
func Score(ctx context.Context, m *model.File, roster Roster) (*listing.Ranking, summary.List, error) {
	ctx = parallel.WithThreads(ctx, 0)
	layout := m.Layout
	layout.Relax = slices.Concat(layout.Relax, roster.Relax)
	files := records.Request{Source: roster.Source, Path: roster.Path, Students: roster.Students, Format: roster.Format}
	c, err := layout.Roster(ctx, files, func(students int) bool { return 2*students >= m.Roster })
	if err != nil {
		return nil, summary.List{}, err
	}
	for _, finding := range c.Findings {
		if finding.Holds {
			return nil, summary.List{}, badinput.Errorf("%s: %s If they are right, relax the check (--relax %s)", roster.Path, finding.Message, finding.Check)
		}
	}
	if c.Students(c.Roster) < m.Roster {
		return listing.Apply(ctx, c, m.Groups, listing.Limits{Seed: m.Seed})
	}
	return listing.Apply(ctx, c, m.Groups, limitsOf(m))
}

func limitsOf(m *model.File) listing.Limits {
	return listing.Limits{Capacity: m.Capacity, Quotas: m.Quotas, Seed: m.Seed}
}

// Explain gives the listed students of a scored roster their reasons.
func Explain(ctx context.Context, ranking *listing.Ranking) error {
	return explain.Reasons(parallel.WithThreads(ctx, 0), ranking)
}
