package records

import (
	"cmp"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// Shape is how a cohort's rows are laid out.
type Shape string

// The shapes.
const (
	Flat    Shape = "flat"
	ByTerm  Shape = "by-term"
	History Shape = "history"
)

// Schema is what it takes to read a later file as the training files were read. A model file keeps it.
type Schema struct {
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
	Missing  []string          `json:"missing,omitempty"`
	// SplitBy is among the carried columns.
	SplitBy string `json:"splitBy,omitempty"`
	Labels  Labels `json:"labels,omitempty"`
	// StudentsID names the student table's id columns, if it calls them otherwise.
	StudentsID       []string `json:"studentsID,omitempty"`
	RegistrationDate string   `json:"registrationDate,omitempty"`

	// Dated is true when the list is made for a day. Day counts it from the first day of the roster's term.
	Dated bool  `json:"dated,omitempty"`
	Day   int32 `json:"day,omitempty"`
	// Terms are the regular terms of a history or of a cohort with further tables, and SeasonRanks the ranks of a year's.
	Terms       []string `json:"terms,omitempty"`
	SeasonRanks []int    `json:"seasonRanks,omitempty"`
}

// NewSchema returns what a spec says of its files. Quota is the column by which the list has quotas, if any.
func NewSchema(s spec.Cohort, quota string) Schema {
	schema := Schema{
		Shape: Flat, ID: s.ID, RowKey: s.RowKey, Term: s.Term, Calendar: *cmp.Or(s.Calendar, &spec.Calendar{}), Outcome: s.Outcome,
		GroupBy: s.GroupBy, Quota: quota, Carry: s.Carry, Aliases: s.Aliases, Missing: s.Missing,
		SplitBy: s.SplitBy, Labels: newLabels(s.Labels), RegistrationDate: s.RegistrationDate, Dated: s.Dated(),
	}
	if s.SplitBy != "" && !table.Among(s.Carry, s.SplitBy) {
		schema.Carry = append(slices.Clip(s.Carry), s.SplitBy)
	}
	switch {
	case s.History != nil:
		schema.Shape, schema.StudentsID = History, s.History.ID
	case s.Term != "":
		schema.Shape = ByTerm
	}
	return schema
}

// KeyColumns names the columns of ids and terms.
func (s Schema) KeyColumns() []string {
	return slices.Concat(s.ID, []string{s.Term, s.Calendar.SeasonColumn})
}

// Regular returns the regular ones among some terms. Only a history has minor terms.
func (s Schema) Regular(all *timeline.Timeline) (*timeline.Regular, error) {
	if s.Shape != History {
		s.Calendar.Minor = nil
	}
	regular, err := all.Regular(s.Calendar.Minor, s.SeasonRanks)
	if err == nil {
		regular.Day = s.Day
	}
	return regular, err
}

// Fit returns the records' schema with what they show of the calendar, and refuses one that they
// contradict.
func (r *Records) Fit() (Schema, error) {
	s := r.Schema
	switch {
	case s.Shape != History:
	case len(s.Calendar.Minor) == 0:
		s.Calendar.Minor = r.Terms.SmallSeasons(r.Enrolments)
	case r.AsOf == "": // or later terms may have the season
		if err := r.Terms.RequireMinorSeasons(s.Calendar.Minor, r.Enrolments); err != nil {
			return s, err
		}
	}
	regular, err := s.Regular(r.Terms)
	if err != nil {
		return s, err
	}
	_, s.SeasonRanks = regular.Seasons()
	if s.Shape == History || s.Shape == ByTerm && len(r.Further) > 0 {
		s.Terms = regular.Names
	}
	if r.Moment != nil {
		s.Day = int32(r.Moment.On - regular.Starts[regular.Last()])
	}
	return s, cmp.Or(r.Terms.RequireSeasonOrder(r.Enrolments, regular.Places), r.Degrees.offSeason)
}
