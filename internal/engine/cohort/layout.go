package cohort

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/career"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
)

// Layout is what a model file must remember to build the same features from a later file.
type Layout struct {
	// Format belongs to a file and not to the model, so it is set before each [Layout.Roster].
	Format spec.Format `json:"-"`

	Shape    Shape             `json:"shape"`
	ID       []string          `json:"id,omitempty"`
	RowKey   []string          `json:"rowKey,omitempty"`
	Term     string            `json:"term,omitempty"`
	Calendar spec.Calendar     `json:"calendar,omitzero"`
	Outcome  spec.Outcome      `json:"outcome"`
	GroupBy  string            `json:"groupBy,omitempty"`
	Quota    string            `json:"quota,omitempty"`
	Carry    []string          `json:"carry,omitempty"`
	Aliases  map[string]string `json:"aliases,omitempty"`

	// Terms are a history's regular terms. One student's records do not show which they skipped.
	Terms []string `json:"terms,omitempty"`
	// SeasonRanks are the ranks of a year's regular terms.
	SeasonRanks []int          `json:"seasonRanks,omitempty"`
	Variables   []Variable     `json:"variables"`
	Career      *career.Recipe `json:"career,omitempty"`

	// Ranges are by feature name. A model file from before they were kept has none.
	Ranges map[string]check.Range `json:"ranges,omitzero"`
	// Relax names the checks that only report.
	Relax []spec.Check `json:"relax,omitempty"`
}

// Variable is a column that is learned from.
type Variable struct {
	// Name is the column's name, folded.
	Name  string     `json:"name"`
	Label string     `json:"label"`
	Kind  table.Kind `json:"kind"`
	// OfStudent is true for a column of a history's student table.
	OfStudent bool `json:"ofStudent,omitempty"`
	// YesNo is true for a column that held only yes and no, or 1 and 0.
	YesNo bool `json:"yesNo,omitempty"`
	// Filled is true when most rows had a value in training.
	Filled bool `json:"filled,omitempty"`
	// Late is true for a column of a history that is not known yet for the latest term.
	Late bool `json:"late,omitempty"`
	// RolledUp is true when one student's rows in a term differ in it. Shares then lists the
	// categories whose shares are taken.
	RolledUp bool     `json:"rolledUp,omitempty"`
	Shares   []string `json:"shares,omitempty"`
}

func newLayout(s spec.Cohort, o Options) Layout {
	y := Layout{
		Format: s.Format, Shape: Flat, ID: s.ID, RowKey: s.RowKey, Term: s.Term, Outcome: s.Outcome,
		GroupBy: s.GroupBy, Quota: o.QuotaColumn, Carry: s.Carry, Aliases: s.Aliases,
	}
	switch {
	case s.History != nil:
		y.Shape = History
	case s.Term != "":
		y.Shape = ByTerm
	}
	if s.Calendar != nil {
		y.Calendar = *s.Calendar
	}
	if s.Checks != nil {
		y.Relax = s.Checks.Relax
	}
	return y
}

// Roster builds the features of the students to score from a later file, which may lack the
// outcome. For a history, students is its student table. Nothing in the result is labelled.
func (y Layout) Roster(ctx context.Context, source Source, path, students string) (*Cohort, error) {
	s := spec.Cohort{
		Path: path, ID: y.ID, RowKey: y.RowKey, Term: y.Term, Outcome: y.Outcome,
		GroupBy: y.GroupBy, Carry: y.Carry, Aliases: y.Aliases, Format: y.Format,
	}
	for _, v := range y.Variables {
		if v.OfStudent && students == "" {
			return nil, badinput.Errorf("the model needs column %q of the student table: give that file too", v.Name)
		}
		s.Include = append(s.Include, v.Name)
	}
	if y.Shape == History {
		s.History = &spec.History{Students: students}
	} else if students != "" {
		return nil, badinput.Errorf("the model was not trained on a history, so it takes no student table")
	}
	if err := y.validate(); err != nil {
		return nil, err
	}
	l := &loader{source: source, spec: s, options: Options{QuotaColumn: y.Quota}, layout: y, scoring: true}
	c, err := l.load(ctx)
	if err == nil {
		c.direct = l.direct
	}
	return c, err
}

// validate refuses a layout that no run has written.
func (y Layout) validate() error {
	sound := y.Shape == Flat || y.Term != "" && len(y.ID) > 0 && (y.Shape == ByTerm || y.Shape == History && y.Career.Valid())
	if !sound {
		return badinput.Errorf("the model file's layout is damaged: take model.json from its run again")
	}
	return nil
}
