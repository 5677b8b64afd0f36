package records

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// identify numbers the students of a table's rows in the order of their ids, and returns their keys.
// Without ids each row is a student.
func (q Request) identify(t *Table) ([]string, error) {
	t.Student = dataset.AllRows(t.Rows)
	id, err := t.id(q.Schema.ID)
	if err != nil {
		return nil, badinput.Errorf("cohort.id: %w", err)
	} else if len(id) == 0 {
		return nil, nil
	}
	var keys []string
	order := id.Order()
	for i, row := range order {
		if i == 0 || !id.Same(row, order[i-1]) {
			keys = append(keys, id.Text(row))
		}
		t.Student[row] = int32(len(keys) - 1)
	}
	t.key = id
	return keys, nil
}

// arrange orders the main table's rows, and finds its terms and enrolments.
func (q Request) arrange(r *Records) (err error) {
	main := r.Main()
	r.Terms, main.Term, err = q.Schema.readTerms(main.Sheet)
	if err != nil || r.Keys == nil {
		return err
	}
	rowKey, err := main.Key(q.Schema.RowKey)
	if err != nil {
		return err
	}
	main.key = slices.Concat(main.key, Key{{Name: q.Schema.Term, Codes: main.Term, Levels: r.Terms.Names}}, rowKey)
	// Only a roster may name a student of the cohort again.
	side := Attribute{Codes: dataset.Gather([]int32{FromRoster: 1}, main.Origin), Levels: []string{"cohort", "roster"}}
	main.Order, err = append(slices.Clone(main.key), side).unique(main.Sheet,
		", or name the column that tells a student's rows apart, such as a course code, in cohort.rowKey")
	for i, row := range main.Order {
		if e := (timeline.Enrolment{Student: main.Student[row], Term: main.Term[row]}); i == 0 || e != r.Enrolments[len(r.Enrolments)-1] {
			r.Enrolments, r.starts = append(r.Enrolments, e), append(r.starts, int32(i))
		}
	}
	r.starts = append(r.starts, int32(main.Rows))
	return err
}

// Named is a file's rows as students.
type Named struct {
	*Sheet
	// Student is each row's student among the records, or -1.
	Student []int32
	id      Key
}

// match reads the ids of a file, and finds them among the records' students.
func (q Request) match(ctx context.Context, r *Records, path string) (*Named, error) {
	sheet, id, err := q.readKeys(ctx, path)
	if err != nil {
		return nil, err
	}
	numbers := make(map[string]int32, len(r.Keys))
	for number, key := range r.Keys {
		numbers[key] = int32(number) + 1
	}
	named := &Named{sheet, make([]int32, sheet.Rows), id}
	for row := range named.Student {
		named.Student[row] = numbers[id.Text(int32(row))] - 1
	}
	return named, nil
}

// withID returns the request for a file that has its own names for the id columns, if any. A column
// of that file which only has an id's name, such as a row counter, gets out of the way.
func (q Request) withID(own []string) Request {
	aliases := map[string]string{}
	for from, to := range q.Schema.Aliases {
		aliases[table.Fold(from)] = to
	}
	for _, id := range q.Schema.ID[:min(len(own), len(q.Schema.ID))] {
		aliases[table.Fold(id)] = id + " (not the id)"
	}
	for i, name := range own[:min(len(own), len(q.Schema.ID))] {
		aliases[table.Fold(name)] = q.Schema.ID[i]
	}
	q.Schema.Aliases = aliases
	return q
}

// readStudents reads the rows of the student table whose students have records.
func (q Request) readStudents(ctx context.Context, r *Records) (*Table, error) {
	named, err := q.match(ctx, r, q.Students)
	if err != nil {
		return nil, err
	}
	if _, err := named.id.unique(named.Sheet, ", since a student table has one row per student"); err != nil {
		return nil, err
	}
	t := &Table{Field: Students, RowOf: slices.Repeat([]int32{-1}, len(r.Keys))}
	t.Student = dataset.Filter(named.Student, func(student int32) bool { return student >= 0 })
	if len(t.Student) == 0 {
		return nil, r.Unmatched(int32(slices.Index(r.Main().Student, 0)), named.Name)
	}
	for row, student := range t.Student {
		t.RowOf[student] = int32(row)
	}
	t.Sheet, err = q.read(ctx, q.Students, func(row int) bool { return named.Student[row] >= 0 })
	return t, err
}

// Unmatched is the error for a row of the main table whose student the student table lacks.
func (r *Records) Unmatched(row int32, students string) error {
	return badinput.Errorf("%s: the student has no row in %s; add it, and check that both files spell ids alike, leading zeros included",
		r.Main().Where(int(row)), students)
}
