package cohort

import (
	"cmp"
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Options are the choices that do not come from the cohort's spec.
type Options struct {
	// AsOf hides everything recorded after this term ended.
	AsOf string
	// FinalStatus lays a history out as the university study did: one row per student.
	FinalStatus bool
	// QuotaColumn is the column by which the list has quotas, if any.
	QuotaColumn string
}

// Load reads a cohort to learn from, and checks it. Columns that give the outcome away are an error;
// what holds a run is among the cohort's findings.
func Load(ctx context.Context, source records.Source, s spec.Cohort, o Options) (*Cohort, error) {
	r, err := read(ctx, source, s, o)
	if err != nil {
		return nil, err
	}
	schema, labels, err := fitLabels(r, s, o)
	if err != nil {
		return nil, err
	}
	features, blank := feature.Fit(r, labels, feature.Options{History: *cmp.Or(s.History, &spec.History{}), Plain: o.FinalStatus})
	frame, err := features.Apply(ctx, r, labels)
	if err != nil {
		return nil, err
	}
	labels = labels.WithoutRosterCopies(r, frame.Frame)
	findings, reference, err := check.Data{Spec: s, Records: r, Labels: labels, Layout: features, Frame: frame, Blank: blank}.Check(ctx)
	if err != nil {
		return nil, err
	}
	c := newCohort(r, labels, frame.Frame, Layout{schema, features, reference}, findings)
	d := describer{r, labels.Record}
	c.Protected = d.each(s.Protected, d.audited)
	return c, cmp.Or(c.refuseHopeless(s.Path), c.refuseTinyGroups(), findings.Stop())
}

func read(ctx context.Context, source records.Source, s spec.Cohort, o Options) (*records.Records, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if o.AsOf != "" {
		if s.Term == "" {
			return nil, badinput.Errorf("a flat cohort has no terms to be as of: set cohort.term")
		}
		s.Roster = "" // it lists today's students, not that term's
	}
	return records.Request{
		Source: source, Schema: records.NewSchema(s, o.QuotaColumn), Uses: records.SpecUses(s, o.QuotaColumn), Format: s.Format,
		Path: s.Path, Test: s.Test, Roster: s.Roster, Students: cmp.Or(s.History, &spec.History{}).Students, AsOf: o.AsOf,
	}.Read(ctx)
}

// fitLabels settles the calendar and the statuses, and labels the records by them.
func fitLabels(r *records.Records, s spec.Cohort, o Options) (records.Schema, *label.Labels, error) {
	schema, err := r.Fit()
	if err != nil {
		return schema, nil, err
	}
	terms, _ := schema.Regular(r.Terms) // Fit has made them without fault
	learnable, err := terms.Learnable(s.TrainFrom, s.ExcludeTerms)
	if err != nil {
		return schema, nil, err
	}
	schema.Outcome, err = label.FitOutcome(r)
	if err != nil {
		return schema, nil, err
	}
	labels, err := label.Rules{Outcome: schema.Outcome, Learnable: learnable, FinalStatus: o.FinalStatus}.Apply(r, terms)
	return schema, labels, err
}

func (c *Cohort) refuseHopeless(path string) error {
	switch {
	case len(c.Labelled) == 0 && c.Layout.Shape == records.Flat:
		return badinput.Errorf("%s has no row to learn from: each is unresolved or on the roster. Check cohort.outcome", path)
	case len(c.Labelled) == 0:
		return badinput.Errorf("%s has no row to learn from: that takes known outcomes at least %d regular terms before the latest, %s. Export more terms, or check cohort.trainFrom",
			path, c.Horizon, c.Summary.RosterTerm)
	case len(c.Frame.Features) == 0:
		return badinput.Errorf("%s has no column to learn from: each is an id, text, excluded, or empty for the roster", path)
	}
	return nil
}
