package cohort_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// shapes returns a small cohort of each shape, with a date among its columns.
func shapes() map[records.Shape]struct {
	files files
	spec  spec.Cohort
} {
	type example = struct {
		files files
		spec  spec.Cohort
	}
	flat, flatSpec := synthetic.Flat(300, 12, 1)
	school, schoolSpec := synthetic.School(150, 1)
	university, universitySpec := synthetic.University(400, 1)
	born := func(r record) { r["born"] = "1999-03-1" + r["student_id"][7:] }
	return map[records.Shape]example{
		records.Flat:    {files(flat).edit("cohort.csv", born), flatSpec},
		records.ByTerm:  {files(school).edit("network.csv", born), schoolSpec},
		records.History: {files(university).edit("students.csv", born), universitySpec},
	}
}

func TestNothingAfterTheAsOfTermMatters(t *testing.T) {
	generated, s := synthetic.University(1500, 2)
	for _, asOf := range []string{"2019-2", "2022-1"} {
		// The future also brings a new programme, a first value of a column and a third answer.
		full := files(generated).edit("terms.csv", func(r record) {
			if r["mentor"] = ""; r["term"] > asOf {
				r["mentor"], r["programme"], r["fees_overdue"] = "1", "Astronomy", "waived"
			}
		})
		seen := map[string]bool{}
		cut := full.rewrite("terms.csv", func(r record) bool {
			seen[r["student_id"]] = seen[r["student_id"]] || r["term"] <= asOf
			return r["term"] <= asOf
		}).rewrite("students.csv", func(r record) bool {
			if r["degree_term"] > asOf {
				r["degree_term"] = ""
			}
			return seen[r["student_id"]]
		})
		for _, finalStatus := range []bool{false, true} {
			a := load(t, full, s, cohort.Options{AsOf: asOf, FinalStatus: finalStatus})
			b := load(t, cut, s, cohort.Options{FinalStatus: finalStatus})
			if diff := difference(a, b); diff != "" {
				t.Errorf("as of %s: %s", asOf, diff)
			}
			equal(t, "plan", plan(t, a, split.Forward), plan(t, b, split.Forward))
		}
	}
}

func TestLaterTermsOfAByTermCohortDoNotMatter(t *testing.T) {
	e := shapes()[records.ByTerm]
	cut := e.files.rewrite("network.csv", func(r record) bool { return r["year"] <= "2023" })
	if diff := difference(load(t, e.files, e.spec, cohort.Options{AsOf: "2023"}), load(t, cut, e.spec, cohort.Options{})); diff != "" {
		t.Error(diff)
	}
}

// A row to learn from must be what the roster's row was, back when its term was the latest.
func TestTrainingRowsAreEarlierRosters(t *testing.T) {
	f, s := synthetic.University(1500, 3)
	then, now := load(t, f, s, cohort.Options{AsOf: "2021-1"}), load(t, f, s, cohort.Options{})
	rows := slices.DeleteFunc(slices.Clone(now.Labelled), func(row int32) bool { return now.Timeline.Names[now.Term[row]] != "2021-1" })
	equal(t, "students", keys(now, rows), keys(then, then.Roster))
	wantSameFeatures(t, then, now, rows)
}

// wantSameFeatures compares one cohort's roster with rows of another, as a model would see them.
func wantSameFeatures(t *testing.T, c, other *cohort.Cohort, rows []int32) {
	t.Helper()
	dictionary := c.Frame.Dictionary(c.Labelled)
	roster := slices.DeleteFunc(slices.Clone(c.Roster), func(row int32) bool { return !slices.Contains(keys(other, rows), c.Key(row)) })
	want, _, _ := dictionary.Encode(c.Frame, roster)
	got, _, err := dictionary.Encode(other.Frame, rows)
	if err != nil || len(rows) == 0 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for j, column := range want.Columns {
		if !sameValues(column.Values, got.Columns[j].Values) {
			t.Errorf("%s differs", dictionary[j].Name)
		}
	}
}

func TestAStoredLayoutBuildsTheSameFeaturesForAnyBatch(t *testing.T) {
	for shape, e := range shapes() {
		t.Run(string(shape), func(t *testing.T) {
			c := load(t, e.files, e.spec, cohort.Options{})
			stored, err := json.Marshal(c.Layout)
			var layout cohort.Layout
			if err != nil || json.Unmarshal(stored, &layout) != nil || strings.Contains(string(stored), ".csv") {
				t.Fatalf("%v: %s", err, stored)
			}
			students := ""
			if shape == records.History {
				students = "students.csv"
			}
			for _, batch := range [][]string{keys(c, c.Roster), keys(c, c.Roster[3:5])} {
				later := e.files
				for name := range later {
					later = later.rewrite(name, func(r record) bool {
						delete(r, e.spec.Outcome.Column)
						delete(r, "degree_term")
						return slices.Contains(batch, r["student_id"])
					})
				}
				scored, err := layout.Roster(t.Context(), later.toScore(e.spec.Path, students), someStudents)
				if err != nil {
					t.Fatal(err)
				}
				equal(t, "roster", keys(scored, scored.Roster), batch)
				wantSameFeatures(t, c, scored, scored.Roster)
			}
		})
	}
}

func TestOrderAndCaseDoNotMatter(t *testing.T) {
	examples := shapes()
	for shape, e := range examples {
		want := load(t, e.files, e.spec, cohort.Options{})
		for seed := range uint64(3) {
			if diff := difference(want, load(t, shuffled(e.files, seed), e.spec, cohort.Options{})); diff != "" {
				t.Errorf("%s: %s", shape, diff)
			}
		}
	}
}

func TestWithoutIDsRowsSortByContent(t *testing.T) {
	f, s := synthetic.Flat(150, 3, 1)
	s.ID = nil
	want := load(t, f, s, cohort.Options{})
	rapid.Check(t, func(r *rapid.T) {
		got := load(t, shuffled(f, rapid.Uint64().Draw(r, "seed")), s, cohort.Options{})
		if !slices.EqualFunc(want.Frame.Values, got.Frame.Values, sameValues) || !slices.Equal(want.Left, got.Left) {
			r.Fatal("the rows differ")
		}
	})
	lines := strings.Split(string(f["cohort.csv"]), "\n")
	for _, row := range want.Roster {
		if number := want.Key(row); !strings.HasSuffix(number, "0") || want.ID[0].Name != "row" {
			t.Errorf("row %s of %d is not one of the enrolled", number, len(lines))
		}
	}
}

func shuffled(f files, seed uint64) files {
	random, changed := rand.New(rand.NewPCG(seed, 0)), files{}
	for name, content := range f {
		lines := strings.Split(strings.TrimSpace(string(content)), "\n")
		lines[0] = strings.ToUpper(lines[0])
		random.Shuffle(len(lines)-1, func(i, j int) { lines[i+1], lines[j+1] = lines[j+1], lines[i+1] })
		var order []int32
		for _, j := range random.Perm(strings.Count(lines[0], ",") + 1) {
			order = append(order, int32(j))
		}
		for i, line := range lines {
			lines[i] = strings.Join(dataset.Gather(strings.Split(line, ","), order), ",")
		}
		changed[name] = []byte(strings.Join(lines, "\n"))
	}
	return changed
}
