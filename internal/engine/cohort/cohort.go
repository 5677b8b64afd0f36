// Package cohort turns tables into rows to learn from and a roster to score: outcomes, features as
// they were known in each term, splits, and the checks on the data.
package cohort

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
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
	// Term indexes each row's term in Terms. A flat cohort has the one term "", and a history only
	// its regular terms. The last is the roster's.
	Term  []int32
	Terms []string

	// ID identifies each row's student. Without cohort.id it is "row", the row's number in its file.
	ID               []Attribute
	Carry, Protected []Attribute
	Group, Quota     *Attribute // nil unless asked for

	Layout   Layout
	Summary  summary.Cohort
	Findings []summary.Finding

	spec     spec.Cohort
	timeline *timeline // of Terms
	// gap is how many terms must end after a row's own before its outcome is known.
	gap int32
	// tested marks the rows of cohort.test, and is nil without it.
	tested []bool
	past   past
	direct []direct     // of a roster to score
	census []check.Term // by term; nil in a flat cohort
}

// Key identifies a row's student across snapshots.
func (c *Cohort) Key(row int32) string { return key(c.ID).text(row) }

// KeySeparator joins the values of several id columns into a key.
const KeySeparator = "\x1f"

// HasIDs reports whether students can be followed from one snapshot to the next.
func (c *Cohort) HasIDs() bool { return len(c.Layout.ID) > 0 }

// GroupOf returns a row's value of cohort.groupBy, or "".
func (c *Cohort) GroupOf(row int32) string { return c.Group.orEmpty(row) }

// QuotaOf returns a row's value of the quota column, or "".
func (c *Cohort) QuotaOf(row int32) string { return c.Quota.orEmpty(row) }

func (a *Attribute) orEmpty(row int32) string {
	if a == nil {
		return ""
	}
	return a.At(row)
}

// ByGroup divides rows by [Cohort.GroupOf], keeping their order.
func (c *Cohort) ByGroup(rows []int32) map[string][]int32 {
	if c.Group == nil {
		return map[string][]int32{"": rows}
	}
	groups := map[string][]int32{}
	for _, row := range rows {
		group := c.GroupOf(row)
		groups[group] = append(groups[group], row)
	}
	return groups
}

// Age is the years from a row's term to the roster's.
func (c *Cohort) Age(row int32) float64 {
	return c.timeline.years[c.timeline.last()] - c.timeline.years[c.Term[row]]
}

// Students counts the different students among ascending rows.
func (c *Cohort) Students(rows []int32) (count int) {
	for i, row := range rows {
		if i == 0 || c.Student[row] != c.Student[rows[i-1]] {
			count++
		}
	}
	return count
}

// Leavers counts the rows of dropouts.
func (c *Cohort) Leavers(rows []int32) (count int) {
	for _, row := range rows {
		if c.Left[row] {
			count++
		}
	}
	return count
}
