// Package records joins a snapshot's files by student and term, as they stood at one moment.
package records

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// Records is a snapshot's tables, joined. It is not changed once read.
type Records struct {
	Schema Schema
	// Tables begins with the cohort's own rows, under the name [Main].
	Tables []*Table
	// Columns says how each column was read, and what it is for.
	Columns []Column
	// Terms are those of the main table, minor ones included.
	Terms *timeline.Timeline
	// Keys identifies each student across snapshots. It is nil without cohort.id.
	Keys []string
	// Enrolments are the main table's rows by student, then by term. They too need cohort.id.
	Enrolments []timeline.Enrolment
	Degrees    Degrees
	// Roster is the file cohort.roster, if any. Except in a history, its rows end the main table.
	Roster *Named
	// AsOf is the term after which all is hidden, if any. Continuing holds the keys of the students
	// who have records after it.
	AsOf       string
	Continuing map[string]bool
	// Withheld is nil without cohort.withhold.
	Withheld *Withheld
	// Further are cohort.tables. Moment is the list's day, when a cohort with dates is learned from.
	Further []*Further
	Moment  *Moment

	starts []int32 // each enrolment's first position in the main table's order, then its end
}

// The tables that are not named by the user.
const (
	Main     = "path"
	Students = "history.students"
)

// Table is a file's rows, with the student and the term that each is about.
type Table struct {
	*Sheet
	Field string // that names it in the cohort's spec
	// Student and Term are by row. Term indexes [Records.Terms], and is nil in a student table.
	Student, Term []int32
	// Order holds the main table's rows by student, term and row key. It is nil without cohort.id.
	Order []int32
	// Origin is the file of each row of the main table, and Number its place there, from 1.
	Origin []Origin
	Number []int32
	// RowOf is each student's row in a student table, or -1.
	RowOf []int32

	key Key
}

// Origin is the file that a row came from.
type Origin = int32

// The origins: cohort.path, test and roster.
const (
	FromPath Origin = iota
	FromTest
	FromRoster
)

// SameKey reports whether two rows of the main table have one student, term and row key.
func (t *Table) SameKey(a, b int32) bool { return t.key != nil && t.key.Same(a, b) }

// Main returns the cohort's own rows.
func (r *Records) Main() *Table { return r.Tables[0] }

// Table returns the table that a field of the spec names, or nil.
func (r *Records) Table(field string) *Table {
	if at := slices.IndexFunc(r.Tables, func(t *Table) bool { return t.Field == field }); at >= 0 {
		return r.Tables[at]
	}
	return nil
}

// Find returns a column, and the first table that has it, or nils.
func (r *Records) Find(name string) (*Table, *table.Column) {
	for _, t := range r.Tables {
		if c := t.Find(name); c != nil && name != "" {
			return t, c
		}
	}
	return nil, nil
}

// Locate returns a column of any table and, for the given rows of the main table, their rows in it.
func (r *Records) Locate(name string, rows []int32) (*table.Column, []int32) {
	t, c := r.Find(name)
	if t != nil && t.RowOf != nil {
		rows = dataset.Gather(t.RowOf, dataset.Gather(r.Main().Student, rows))
	}
	return c, rows
}

// RowsOf returns an enrolment's rows in the main table.
func (r *Records) RowsOf(enrolment int) []int32 {
	return r.Main().Order[r.starts[enrolment]:r.starts[enrolment+1]]
}
