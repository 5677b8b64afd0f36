package cohort_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// conferred replaces each degree's term, such as Spring 2019, with the day of its ceremony.
func conferred(f files, layout string) files {
	return f.edit("students.csv", func(r record) {
		text := strings.NewReplacer("Spring", "May 17", "Fall", "Dec 14").Replace(r["degree_term"])
		if day, err := time.Parse("Jan 2 2006", text); err == nil {
			r["degree_term"] = day.Format(layout)
		}
	})
}

func TestDegreesMayBeDates(t *testing.T) {
	f, s := respelled("Spring %[1]d", "Fall %[1]d")
	for _, o := range []cohort.Options{{}, {AsOf: "Spring 2021"}} {
		want := load(t, f, s, o)
		for _, layout := range []string{time.DateOnly, "1/2/2006 15:04", "02-Jan-06"} {
			if diff := difference(want, load(t, conferred(f, layout), s, o)); diff != "" {
				t.Errorf("%s, as of %q: %s", layout, o.AsOf, diff)
			}
		}
	}

	dated := conferred(f, time.DateOnly)
	c := load(t, dated, s, cohort.Options{})
	scored, err := c.Layout.Roster(t.Context(), dated.toScore("terms.csv", "students.csv"), someStudents)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "roster to score", keys(scored, scored.Roster), keys(c, c.Roster))
}

func TestDegreeDatesAreRefusedWhereTheyAreUnclear(t *testing.T) {
	f, s := respelled("Spring %[1]d", "Fall %[1]d")
	dated := conferred(f, time.DateOnly)
	numbered, _ := synthetic.University(1000, 1)
	for phrase, f := range map[string]files{
		"export the term in place of the date": dated.with("terms.csv", string(numbered["terms.csv"])),
		"dateOrder":                            conferred(f, "1/1/2006").edit("students.csv", func(r record) { r["degree_term"] = strings.Replace(r["degree_term"], "5/5", "5/6", 1) }),
		"leave the cell empty":                 withoutDegree(dated, "9999-12-31"),
	} {
		_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
		wantBadInput(t, err, "students.csv", `"degree_term"`, phrase)
	}
}

func withoutDegree(f files, mark string) files {
	return f.edit("students.csv", func(r record) {
		if r["degree_term"] == "" {
			r["degree_term"] = mark
		}
	})
}

func TestNoDegreeMayBeWrittenAsAnyMissingValue(t *testing.T) {
	f, s := respelled("Spring %[1]d", "Fall %[1]d")
	want := load(t, f, s, cohort.Options{})
	for _, marked := range []files{withoutDegree(f, "NULL"), withoutDegree(f, "None"), withoutDegree(conferred(f, time.DateOnly), "NA")} {
		if diff := difference(want, load(t, marked, s, cohort.Options{})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUntilDegreesAreInTrainingKeepsThoseWhoGraduate(t *testing.T) {
	f := careers.edit("students.csv", func(r record) { r["degree"] = strings.Replace(r["degree"], "2022-1", "", 1) })
	c := load(t, f, careersSpec(spec.Outcome{DegreeTerm: "degree"}), cohort.Options{})
	if left, ok := labels(c)["graduates 2020-2"]; left || !ok {
		t.Errorf("got %v", labels(c))
	}
}

func TestOneEarlyDegreeDoesNotMeanThatAllAreIn(t *testing.T) {
	generated, s := synthetic.University(1000, 1)
	labelled := func(early int) int {
		return len(load(t, files(generated).edit("students.csv", func(r record) {
			if r["degree_term"] != "2024-2" {
				return
			}
			if early--; early < 0 {
				r["degree_term"] = ""
			}
		}), s, cohort.Options{}).Labelled)
	}
	equal(t, "rows to learn from", labelled(1), labelled(0))
	if all, none := labelled(1000), labelled(0); all >= none {
		t.Errorf("%d rows with all degrees in, and %d with none", all, none)
	}
}

func TestAnExpectedDegreeLeavesItsStudentOnTheRoster(t *testing.T) {
	for _, c := range []struct {
		latest, degree string
		listed         bool
	}{
		{"2022-1", "2022-1", false}, {"2022-1", "2022-2", true}, {"2022-1", "2025-1", true},
		{"2022-2", "2022-3", false}, {"2022-2", "2023-1", true},
	} {
		f := careers.edit("terms.csv", func(r record) { r["term"] = strings.Replace(r["term"], "2022-1", c.latest, 1) }).
			edit("students.csv", func(r record) { r["degree"] = strings.Replace(r["degree"], "2022-1", c.degree, 1) })
		loaded := load(t, f, careersSpec(spec.Outcome{DegreeTerm: "degree"}), cohort.Options{})
		equal(t, c.degree+" after "+c.latest, slices.Contains(keys(loaded, loaded.Roster), "finishes"), c.listed)
	}
}
