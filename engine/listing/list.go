// Package listing turns predictors and a roster into the counselling list. [Make] finds the cuts
// for a run's roster and says what to expect of its list. [Apply] lists students by published cuts.
package listing

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
)

// List is a ranking, with what validation expects of it.
type List struct {
	*Ranking
	Summary summary.List
	// Parts holds the part of the list that each predictor made.
	Parts map[string]summary.List
}

// Make lists a run's roster. Validation holds each predictor's scores on its folds.
func Make(ctx context.Context, c *cohort.Cohort, predictors model.Predictors, validation map[string]selection.Cases, limits Limits) (*List, error) {
	r, err := rank(ctx, c, predictors, limits.Seed)
	if err != nil {
		return nil, err
	}
	for name := range predictors {
		r.Cuts[name] = r.cut(name, validation[name], limits)
	}
	sizes := r.list(limits)
	for name := range predictors {
		r.Cuts[name] = r.raise(name, limits)
	}
	return r.expect(sizes, validation), nil
}

// Apply lists a roster by the predictors' own cuts. Its summary has no estimates of coverage.
func Apply(ctx context.Context, c *cohort.Cohort, predictors model.Predictors, limits Limits) (*Ranking, summary.List, error) {
	r, err := rank(ctx, c, predictors, limits.Seed)
	if err != nil {
		return nil, summary.List{}, err
	}
	for name, predictor := range predictors {
		r.Cuts[name] = predictor.Cut
	}
	return r, r.list(limits), nil
}
