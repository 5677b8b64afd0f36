package cohort_test

import (
	"strconv"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// wantSameRows compares what is learned from and scored.
func wantSameRows(t *testing.T, got, want *cohort.Cohort) {
	t.Helper()
	equal(t, "roster", keys(got, got.Roster), keys(want, want.Roster))
	equal(t, "rows to learn from", keys(got, got.Labelled), keys(want, want.Labelled))
	equal(t, "leavers", got.Left, want.Left)
	equal(t, "entrance score", ofRoster(got, "entrance score"), ofRoster(want, "entrance score"))
}

func TestAManifestSaysWhatWouldTakeAnEditedExport(t *testing.T) {
	generated, s := synthetic.University(600, 1)
	s.Include = []string{"gpa", "entrance_score"}
	want, row := load(t, generated, s, cohort.Options{}), 0
	f := files(generated).edit("students.csv", func(r record) {
		row++
		r["PersonNo"], r["student_id"] = r["student_id"], strconv.Itoa(row)
		if r["entrance_score"] == "" {
			r["entrance_score"] = "-99"
		}
		if r["degree_term"] == "" {
			r["degree_term"] = "not yet"
		}
	})
	s.History.ID, s.Missing = []string{"PersonNo"}, []string{"-99", "not yet"}
	got := load(t, f, s, cohort.Options{})
	wantSameRows(t, got, want)

	// The model remembers both.
	scored, err := got.Layout.Roster(t.Context(), f.toScore("terms.csv", "students.csv"), someStudents)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "scored", ofRoster(scored, "entrance score"), ofRoster(want, "entrance score"))
}

func TestAFlagCanSayWhoGraduated(t *testing.T) {
	generated, s := synthetic.University(600, 1)
	want := load(t, generated, s, cohort.Options{})
	f := files(generated).edit("students.csv", func(r record) {
		r["graduated"] = strconv.FormatBool(r["degree_term"] != "")
		delete(r, "degree_term")
	})
	s.Outcome = spec.Outcome{Column: "graduated", Stayed: []string{"true"}, Unresolved: []string{"false"}}
	wantSameRows(t, load(t, f, s, cohort.Options{}), want)

	f = f.edit("students.csv", func(r record) { r["graduated"] = "false" })
	wantHolds(t, load(t, f, s, cohort.Options{}).Findings, spec.CheckOutcomeBreak, `"graduated"`, "noGraduates")
	s.Outcome = spec.Outcome{NoGraduates: true}
	if message := holds(load(t, f, s, cohort.Options{}).Findings)[string(spec.CheckOutcomeBreak)]; message != "" {
		t.Error(message)
	}
}

func TestBadColumnsOfBothFilesAreNamedAtOnce(t *testing.T) {
	generated, s := synthetic.University(300, 1)
	spoil := func(column string) func(record) {
		return func(r record) {
			if r["student_id"] == "U0000007" {
				r[column] = "pending"
			}
		}
	}
	f := files(generated).edit("terms.csv", spoil("gpa")).edit("students.csv", spoil("entrance_score"))
	_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
	wantBadInput(t, err, `"gpa"`, `"entrance_score"`)
}
