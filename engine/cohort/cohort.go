// Package cohort turns tables into rows to learn from and a roster to score: outcomes, features as
// they were known in each term, splits, and the checks on the data.
package cohort

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/dataset"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// Source opens one of the spec's paths: a file, or the parts under a prefix.
type Source func(ctx context.Context, path string) ([]table.File, error)

// Shape is how a cohort's rows are laid out.
type Shape string

// The shapes.
const (
	Flat    Shape = "flat"
	ByTerm  Shape = "by-term"
	History Shape = "history"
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

// Attribute is a column that describes rows without being a feature.
type Attribute struct {
	Name   string
	Codes  []int32 // by row: an index into Levels, or -1
	Levels []string
}

// At returns a row's value, or "" when it is missing.
func (a Attribute) At(row int32) string {
	if code := a.Codes[row]; code >= 0 {
		return a.Levels[code]
	}
	return ""
}

// Cohort is the rows of a snapshot in a canonical order, in which the rows of one student and term
// are adjacent.
type Cohort struct {
	Shape Shape
	Frame *dataset.Frame

	// Labelled are the rows to learn from, and Roster the rows to score. Both ascend.
	Labelled, Roster []int32
	// Left is true for each row of a dropout. Only labelled rows' values may be learned from.
	Left []bool
	// Student numbers each row's student.
	Student []int32
	// Term indexes each row's term in Terms. A flat cohort has the one term "".
	Term  []int32
	Terms []string

	// ID identifies each row's student. Without cohort.id it is "row", the row's number in its file.
	ID               []Attribute
	Carry, Protected []Attribute
	Group, Quota     *Attribute // nil unless asked for

	Layout   Layout
	Summary  summary.Cohort
	Findings []summary.Finding
}

// Layout is what a model file must remember to build the same features from a later file.
type Layout struct{}

// Split is rows to fit on and rows to judge the fit on. Both ascend.
type Split struct {
	Train, Held []int32
}

// Plan is how a selection uses the labelled rows.
type Plan struct {
	// Folds choose the setting, the candidate and the threshold. Forward folds run newest first.
	Folds []Split
	// Test is read once, after the choice. None of its held rows is in any fold.
	Test Split
	// Forecasts are the test's held rows term by term, oldest first, under [YearByYear].
	Forecasts [][]int32
	// Description says in a sentence how the rows were split.
	Description string
}

// Method is a way to split.
type Method int

// The methods.
const (
	// Random sets aside a stratified fifth, or cohort.test, and makes five stratified folds of the
	// rest. Each student stays on one side.
	Random Method = iota
	// Forward validates and tests on later terms of the roster's season, with a gap of one horizon.
	// Where the terms are too few for that, or the cohort is flat, it falls back towards Random.
	Forward
	// YearByYear makes five stratified folds of the earlier terms and tests on each later one.
	YearByYear
)
