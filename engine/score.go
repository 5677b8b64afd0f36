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
	ranking, err := listing.Rank(ctx, c, m)
	if err != nil {
		return nil, summary.List{}, err
	}
	if len(ranking.Students) < m.Roster {
		unlimited := *m
		unlimited.Capacity, unlimited.Quotas, ranking.Model = "", nil, &unlimited
	}
	return ranking, ranking.List(), nil
}

// Explain gives the listed students of a scored roster their reasons.
func Explain(ctx context.Context, ranking *listing.Ranking) error {
	return explain.Reasons(parallel.WithThreads(ctx, 0), ranking)
}
