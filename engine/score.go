package engine

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/explain"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// Score lists a roster with a published model. Fewer students than the model's own roster, such as
// late enrolments, are listed by the thresholds alone, which say what it took to be on that list.
// For a history, roster holds term records and students is the student table, if the model used one.
// A column on another scale or coding than in training is bad input, unless the layout relaxes that check.
// The reasons, which take longer than the scores, are left to [Explain].
func Score(ctx context.Context, m *model.File, source cohort.Source, roster, students string) (*listing.Ranking, summary.List, error) {
	ctx = parallel.WithThreads(ctx, 0)
	c, err := m.Layout.Roster(ctx, source, roster, students)
	if err != nil {
		return nil, summary.List{}, err
	}
	c.CheckRanges(2*c.Students(c.Roster) >= m.Roster)
	for _, finding := range c.Findings {
		if finding.Holds {
			return nil, summary.List{}, badinput.Errorf("%s: %s If they are right, relax the check (--relax %s)", roster, finding.Message, finding.Check)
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
