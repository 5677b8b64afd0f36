package cohort_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

var pupils = files{"cohort.csv": []byte(`id,name,age,mark,campus,status
001,Ada,19,7,North,Graduate
002,Bo,20,3,south,DROPOUT
01,Cy,21,5,North,Enrolled
004,Di,22,6,South,
`)}

func pupilsSpec() spec.Cohort {
	return spec.Cohort{
		Path: "cohort.csv", ID: []string{"id"}, Carry: []string{"name"}, Protected: []string{"age"},
		Outcome: spec.Outcome{Column: "Status", Dropout: []string{"Dropout"}, Unresolved: []string{"enrolled"}},
	}
}

func roles(c *cohort.Cohort) map[string]string {
	byName := map[string]string{}
	for _, column := range c.Summary.Columns {
		byName[column.Name] = column.Role
	}
	return byName
}

func TestAFlatCohort(t *testing.T) {
	c := load(t, pupils, pupilsSpec(), cohort.Options{QuotaColumn: "campus"})
	equal(t, "labels", labels(c), map[string]bool{"001 ": false, "002 ": true})
	equal(t, "roster", keys(c, c.Roster), []string{"004", "01"})
	equal(t, "name and campus", []string{c.Carry[0].At(c.Roster[0]), c.QuotaOf(c.Roster[0])}, []string{"Di", "south"})
	equal(t, "roles", roles(c), map[string]string{"id": "id", "name": "carried", "age": "protected", "mark": "feature", "campus": "feature", "status": "outcome"})
	equal(t, "outcomes", c.Outcomes("any"), map[string]bool{"001": false, "002": true})
}

func TestARosterFile(t *testing.T) {
	s := pupilsSpec()
	s.Roster = "roster.csv"
	c := load(t, pupils.with("roster.csv", "campus,id,mark\nEast,009,\nNorth,001,\nNorth,01,\n"), s, cohort.Options{})
	equal(t, "roster without the graduate", keys(c, c.Roster), []string{"009", "01"})
	equal(t, "role of a blank column", roles(c)["mark"], "blank for the roster")

	c = load(t, pupils.with("roster.csv", "id,mark,campus,status\n002,3,South,Dropout\n007,8,North,Graduate\n"), s, cohort.Options{})
	equal(t, "retrospective", c.Summary.Retrospective, true)
	equal(t, "labels without the roster's own", labels(c), map[string]bool{"001 ": false})
}

func TestAByTermCohortNeverLearnsFromItsRoster(t *testing.T) {
	f := files{"cohort.csv": []byte(`id,term,module,joined,left
a,2023B,x,2022-12-22,no
a,2023B,y,2022-12-22,yes
b,2023B,x,2022-12-02,no
c,2023B,x,2022-12-02,
a,2024B,x,2023-12-22,no
b,2024B,x,2023-12-02,yes
`)}
	s := spec.Cohort{Path: "cohort.csv", ID: []string{"id"}, Term: "term", RowKey: []string{"module"}, Outcome: spec.Outcome{Column: "left", Dropout: []string{"TRUE"}}}
	c := load(t, f, s, cohort.Options{})
	equal(t, "labelled", keys(c, c.Labelled), []string{"a", "a", "b"})
	equal(t, "roster", keys(c, c.Roster), []string{"a", "b"})
	equal(t, "retrospective", c.Summary.Retrospective, true)
	equal(t, "outcomes", c.Outcomes("2023b"), map[string]bool{"a": true, "b": false})
	joined := valuesOf(c, "joined (days before the term)")
	equal(t, "dates across terms", dataset.Gather(joined, c.Roster), dataset.Gather(joined, c.Labelled[1:]))

	c = load(t, f.edit("cohort.csv", func(r record) {
		if r["term"] == "2024B" && r["id"] == "a" {
			r["left"] = ""
		}
	}), s, cohort.Options{})
	equal(t, "roster without those who have left", keys(c, c.Roster), []string{"a"})
}

func TestAnEnrolledStudentWhoIsSeenAgainStayed(t *testing.T) {
	f := files{"cohort.csv": []byte("id,term,mark,status\na,2023,1,Enrolled\na,2024,2,Enrolled\nb,2023,3,Enrolled\nc,2023,4,Dropout\n")}
	s := spec.Cohort{Path: "cohort.csv", ID: []string{"id"}, Term: "term", Outcome: pupilsSpec().Outcome}
	c := load(t, f, s, cohort.Options{})
	equal(t, "labels", labels(c), map[string]bool{"a 2023": false, "c 2023": true})
	equal(t, "roster", keys(c, c.Roster), []string{"a"})
}

func TestAReplayScoresThoseWhoWentOnToLeave(t *testing.T) {
	f := files{"cohort.csv": []byte("id,term,mark,status\na,2022,1,Enrolled\nb,2022,2,Dropout\na,2023,3,Enrolled\nc,2023,4,Dropout\na,2024,5,Enrolled\n")}
	s := spec.Cohort{Path: "cohort.csv", ID: []string{"id"}, Term: "term", Outcome: pupilsSpec().Outcome}
	c := load(t, f, s, cohort.Options{AsOf: "2023"})
	equal(t, "roster", keys(c, c.Roster), []string{"a", "c"})
	equal(t, "labels", labels(c), map[string]bool{"a 2022": false, "b 2022": true})
}

func TestColumnsThatIdentifyAreNotLearnedFrom(t *testing.T) {
	generated, s := synthetic.School(300, 1)
	c := load(t, files(generated).edit("network.csv", func(r record) {
		number, _ := strconv.Atoi(r["student_id"][1:])
		r["matricula"], r["login"], r["fee"] = fmt.Sprint(7919*number+10_000), "u"+r["student_id"], fmt.Sprint(12_000+number%40)
	}), s, cohort.Options{})
	got := roles(c)
	equal(t, "roles", []string{got["matricula"], got["login"], got["fee"]}, []string{"identifier", "identifier", "feature"})
}

func TestAProtectedAmountIsAuditedInBands(t *testing.T) {
	f, s := synthetic.Flat(400, 3, 1)
	s.Protected = []string{"x01"}
	c := load(t, f, s, cohort.Options{})
	equal(t, "bands", len(c.Protected[0].Levels), 4)
	equal(t, "features", len(c.Frame.Features), 2)
	s.LearnFromProtected = true
	equal(t, "features when asked", len(load(t, f, s, cohort.Options{}).Frame.Features), 3)
}

func TestBadInputIsNamedWithoutAStudent(t *testing.T) {
	flat := func(extra string, change func(*spec.Cohort)) (files, spec.Cohort) {
		s := pupilsSpec()
		change(&s)
		return pupils.with("cohort.csv", string(pupils["cohort.csv"])+extra).with("other.csv", "id,mark,status\nSECRET,1,Dropout\n"), s
	}
	history := func(name, extra string) (files, spec.Cohort) {
		return careers.with(name, string(careers[name])+extra), careersSpec(spec.Outcome{DegreeTerm: "degree"})
	}
	refused := func(phrases ...string) func(files, spec.Cohort) {
		return func(f files, s spec.Cohort) {
			t.Helper()
			_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
			if wantBadInput(t, err, phrases...); err != nil && strings.Contains(err.Error(), "SECRET") {
				t.Errorf("an id is in %q", err)
			}
		}
	}
	same := func(*spec.Cohort) {}
	refused("line 6 and cohort.csv line 7", "cohort.rowKey")(flat("SECRET,E,1,1,North,\nSECRET,F,1,1,North,\n", same))
	refused("line 6", `"id" is empty`)(flat(",E,1,1,North,\n", same))
	refused(`"transferred"`, "stayed")(flat("SECRET,E,1,1,North,Transferred\n", same))
	refused(`"Quit"`, `"dropout"`)(flat("", func(s *spec.Cohort) { s.Outcome.Dropout = []string{"Quit"} }))
	refused("two meanings")(flat("", func(s *spec.Cohort) { s.Outcome.Stayed = []string{"dropout"} }))
	refused("cohort.exclude", `"mark"`)(flat("", func(s *spec.Cohort) { s.Exclude = []string{"marks"} }))
	refused("no column to learn from")(flat("", func(s *spec.Cohort) { s.Exclude = []string{"mark", "campus"} }))
	refused("other.csv", `"campus"`)(flat("", func(s *spec.Cohort) { s.Roster = "other.csv" }))
	refused("line 6 and other.csv line 2")(flat("SECRET,E,1,1,North,Dropout\n", func(s *spec.Cohort) { s.Test, s.Exclude = "other.csv", []string{"campus"} }))
	refused("cohort.checks.relax", "listed-share")(flat("", func(s *spec.Cohort) { s.Checks = &spec.Checks{Relax: []spec.Check{"drift"}} }))
	refused("terms.csv line 18", "no row in students.csv")(history("terms.csv", "SECRET,2020-1,2\n"))
	refused("terms.csv line 18", "no year")(history("terms.csv", "new,SECRET,2\n"))
	refused("students.csv line 9 and students.csv line 10")(history("students.csv", "SECRET,,\nSECRET,,\n"))
	refused("students.csv line 9", `"degree"`)(history("students.csv", "new,Fall 2024,\n"))

	f, s := history("terms.csv", "")
	refused("most degrees")(f.edit("students.csv", func(r record) { r["degree"] = strings.Replace(r["degree"], "-", "-1", 1) }), s)
	_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{AsOf: "2030-1"})
	wantBadInput(t, err, "from 2020-1 to 2022-1")
	_, err = cohort.Load(t.Context(), f.open, s, cohort.Options{AsOf: "2020-2"})
	wantBadInput(t, err, "no row to learn from")
	_, err = cohort.Layout{Schema: records.Schema{Shape: records.History}}.Roster(t.Context(), f.toScore("terms.csv", ""), someStudents)
	wantBadInput(t, err, "damaged")
}

func TestNumberedColumnsAreOneVariable(t *testing.T) {
	c := load(t, pupils.edit("cohort.csv", func(r record) { r["GPA_Sem1"], r["GPA_Sem2"] = r["mark"], r["age"] }), pupilsSpec(), cohort.Options{})
	var variables []string
	for _, f := range slices.DeleteFunc(c.Frame.Features, func(f dataset.Feature) bool { return !f.PerTerm }) {
		variables = append(variables, f.Variable)
	}
	equal(t, "variables", variables, []string{"gpa", "gpa"})
}
