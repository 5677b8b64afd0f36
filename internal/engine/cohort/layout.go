package cohort

import (
	"cmp"
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Layout is what a model file must remember to build and judge the same features from a later file.
type Layout struct {
	records.Schema
	feature.Layout
	check.Reference
}

// Roster reads the request's files by the layout, and builds the features of the students to score. Whole
// says whether so many students are a whole roster, which has to be spread as the training rows were.
func (y Layout) Roster(ctx context.Context, f records.Request, whole func(students int) bool) (*Cohort, error) {
	r, err := y.read(ctx, f)
	if err != nil {
		return nil, err
	}
	terms, err := y.Regular(r.Terms)
	if err != nil {
		return nil, err
	}
	labels, err := label.Rules{Outcome: y.Outcome, Learnable: make([]bool, len(terms.Terms))}.Apply(r, terms)
	if err != nil {
		return nil, err
	}
	frame, err := y.Apply(ctx, r, labels)
	if err != nil {
		return nil, err
	}
	findings := y.Admits(frame, labels.Roster, whole(labels.Students(labels.Roster)))
	return newCohort(r, labels, frame.Frame, y, findings), cmp.Or(y.RequireFilled(r, labels), y.RequireWholeTables(r, labels))
}

func (y Layout) read(ctx context.Context, f records.Request) (*records.Records, error) {
	history := y.Shape == records.History
	keyed := y.Term != "" && len(y.ID) > 0
	if sound := history && keyed && y.Career.Valid() || y.Career == nil && (y.Shape == records.Flat || y.Shape == records.ByTerm && keyed); !sound {
		return nil, badinput.Errorf("the model file's layout is damaged: take model.json from its run again")
	}
	if !history && f.Students != "" {
		return nil, badinput.Errorf("the model was not trained on a history, so it takes no student table")
	}
	kinds := map[string]table.Kind{}
	for _, v := range y.Variables {
		if v.OfStudent && f.Students == "" {
			return nil, badinput.Errorf("the model needs column %q of the student table: give that file too", v.Name)
		}
		kinds[v.Name] = v.Kind
	}
	given := f.Tables
	f.Schema, f.Uses, f.Tables = y.Schema, y.ModelUses(kinds), nil
	for _, recipe := range y.Tables {
		at := slices.IndexFunc(given, func(t spec.Table) bool { return t.Name == recipe.Name })
		if at < 0 {
			return nil, badinput.Errorf("the model needs table %q: give it with --table %s=FILE", recipe.Name, recipe.Name)
		}
		f.Tables = append(f.Tables, recipe.Table(given[at].Path))
	}
	return f.Read(ctx)
}
