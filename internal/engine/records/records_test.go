package records_test

import (
	"context"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

func read(t *testing.T, asOf string) *records.Records {
	t.Helper()
	files := map[string]string{
		"terms.csv":    "id,term,course,mark\nb,2021-1,art,5\na,2020-2,law,7\na,2020-2,art,6\nb,2020-2,art,4\nc,2021-1,art,1\n",
		"students.csv": "id,degree,town\nz,,Ayr\nb,2021-1,Bath\na,,Ayr\n",
	}
	s := spec.Cohort{ID: []string{"id"}, Term: "term", RowKey: []string{"course"}, History: &spec.History{}, Outcome: spec.Outcome{DegreeTerm: "degree"}}
	r, err := records.Request{
		Source: func(_ context.Context, path string) ([]table.File, error) {
			return []table.File{table.Bytes(path, []byte(files[path]))}, nil
		},
		Schema: records.NewSchema(s, ""), Uses: records.SpecUses(s, ""), Path: "terms.csv", Students: "students.csv", AsOf: asOf,
	}.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTablesAreJoinedByStudentAndTerm(t *testing.T) {
	r := read(t, "")
	town, rows := r.Locate("Town", r.Main().Order)
	towns := records.NewAttribute("town", town, rows)
	roles := map[string]string{}
	for _, c := range r.Columns {
		roles[c.Name] = c.Role + " of " + c.Table
	}
	want := []any{
		[]string{"a", "b", "c"}, []timeline.Enrolment{{Student: 0, Term: 0}, {Student: 1, Term: 0}, {Student: 1, Term: 1}, {Student: 2, Term: 1}},
		[]int32{2, 1}, []string{"ayr", "bath", ""}, "feature of history.students", "outcome of history.students", "feature of path",
	}
	got := []any{r.Keys, r.Enrolments, r.RowsOf(0), []string{towns.At(0), towns.At(2), towns.At(4)}, roles["town"], roles["degree"], roles["mark"]}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMomentHidesLaterRowsAndTheirStudents(t *testing.T) {
	r := read(t, "2020-2")
	want := []any{[]string{"a", "b"}, []string{"2020-2"}, 3, map[string]bool{"b": true, "c": true}}
	if diff := cmp.Diff(want, []any{r.Keys, r.Terms.Names, r.Main().Rows, r.Continuing}); diff != "" {
		t.Error(diff)
	}
}
