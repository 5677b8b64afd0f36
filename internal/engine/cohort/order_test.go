package cohort_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// respelled is a university whose terms 2024-1 and 2024-2 are written in two formats of the year.
func respelled(first, second string) (files, spec.Cohort) {
	generated, s := synthetic.University(1000, 1)
	respell := func(column string) func(record) {
		return func(r record) {
			if term := r[column]; term != "" {
				year, _ := strconv.Atoi(term[:4])
				r[column] = fmt.Sprintf(map[string]string{"-1": first, "-2": second}[term[4:]], year, (year+1)%100)
			}
		}
	}
	return files(generated).edit("terms.csv", respell("term")).edit("students.csv", respell("degree_term")), s
}

func TestAcademicYearsAreNotTakenForCalendarYears(t *testing.T) {
	for _, c := range []struct{ first, second, order string }{
		{"Fall %[1]d", "Spring %[1]d", `"fall", "spring"`},
		{"%d-%02d Sep", "%d-%02d Feb", `"sep", "feb"`},
		{"%[1]d8", "%[1]d2", `"8", "2"`},
	} {
		f, s := respelled(c.first, c.second)
		_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
		wantBadInput(t, err, "none in the order "+c.order, "cohort.calendar.seasons")
	}

	f, s := respelled("Fall %[1]d", "Spring %[1]d")
	byTerm := spec.Cohort{Path: s.Path, ID: s.ID, Term: s.Term, Outcome: spec.Outcome{Column: "fees_overdue", Dropout: []string{"yes"}}}
	_, err := cohort.Load(t.Context(), f.open, byTerm, cohort.Options{})
	wantBadInput(t, err, "cohort.calendar.seasons")

	s.Calendar = &spec.Calendar{Seasons: []string{"Fall", "Spring"}}
	equal(t, "roster's term", load(t, f, s, cohort.Options{}).Summary.RosterTerm, "Spring 2024")

	f, _ = respelled("Spring %[1]d", "Fall %[1]d")
	_, err = cohort.Load(t.Context(), f.open, s, cohort.Options{})
	wantBadInput(t, err, `none in the order "spring", "fall"`)
}

func TestOrderingTheSeasonsLeavesASummerMinor(t *testing.T) {
	f, s := respelled("Fall %[1]d", "Spring %[1]d")
	summer := false
	f = f.edit("terms.csv", func(r record) {
		if r["term"] == "Spring 2024" && !summer {
			r["term"], summer = "Summer 2024", true
		}
	})
	s.Calendar = &spec.Calendar{Seasons: []string{"Fall", "Spring", "Summer"}}
	equal(t, "roster's term", load(t, f, s, cohort.Options{}).Summary.RosterTerm, "Spring 2024")
}

func TestTheRecordsSayWhetherSummerEndsOrBeginsAYear(t *testing.T) {
	f, s := respelled("%d-%02d Fall", "%d-%02d Spring")
	// Every third student also takes each summer after a spring.
	withSummers := func(yearsLater int) files {
		text := f["terms.csv"]
		summers := f.rewrite("terms.csv", func(r record) bool {
			year, _ := strconv.Atoi(r["term"][:4])
			spring := strings.HasSuffix(r["term"], "Spring")
			r["term"] = fmt.Sprintf("%d-%d Summer", year+yearsLater, year+yearsLater+1)
			return spring && r["student_id"][7]%3 == 0
		})
		_, rows, _ := strings.Cut(string(summers["terms.csv"]), "\n")
		return f.with("terms.csv", string(text)+rows)
	}
	c := load(t, withSummers(0), s, cohort.Options{})
	enrolled, summers := valuesOf(c, "terms enrolled"), valuesOf(c, "minor terms enrolled")
	for row := range enrolled {
		if enrolled[row] == 1 && summers[row] > 0 {
			t.Fatal("a first term sees the summer after it")
		}
	}

	_, err := cohort.Load(t.Context(), withSummers(1).open, s, cohort.Options{})
	wantBadInput(t, err, `none in the order "summer", "fall", "spring"`)
	s.Calendar = &spec.Calendar{Seasons: []string{"Summer", "Fall", "Spring"}}
	equal(t, "summers taken", valuesOf(load(t, withSummers(1), s, cohort.Options{}), "minor terms enrolled"), summers)
}

func TestAStudentWhoSkippedATermScoresAlikeAlone(t *testing.T) {
	c := load(t, careers, careersSpec(spec.Outcome{DegreeTerm: "degree"}), cohort.Options{})
	alone := careers.rewrite("terms.csv", func(r record) bool { return r["id"] == "pauses" })
	scored, err := c.Layout.Roster(t.Context(), alone.toScore("terms.csv", ""), someStudents)
	if err != nil {
		t.Fatal(err)
	}
	wantSameFeatures(t, c, scored, scored.Roster)

	_, err = c.Layout.Roster(t.Context(), careers.with("terms.csv", "id,term,gpa\nnew,Fall 2022,2\n").toScore("terms.csv", ""), someStudents)
	wantBadInput(t, err, `spell them like "2020-1"`)
}
