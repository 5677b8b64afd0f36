// Package exports_test adds ordinary flaws to two universities' real records, and judges each run by
// what the students then did. The flaws and their rates are invented.
package exports_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// export is a snapshot with one flaw. A flat one has no terms.
type export struct {
	terms, students []record
	// cause is the column or term that a finding must name, and held whether the flaw has no repair.
	cause string
	held  bool
}

func pick(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}

var flaws = []struct {
	name string
	of   func(u *university) export
}{
	{"next term's early registrations", func(u *university) export {
		return export{terms: slices.Concat(u.terms, u.registering(u.nextTerms, u.next, 0.9)), students: u.students, cause: u.next}
	}},
	{"registration still open", func(u *university) export {
		students := rewritten(u.students, func(r record) bool {
			r["term_degree"] = pick(r["term_degree"] == u.term, "", r["term_degree"])
			return true
		})
		return export{terms: u.registering(u.terms, u.term, 0.7), students: students, cause: u.term, held: true}
	}},
	{"pending grades written as 0", func(u *university) export {
		return export{students: u.students, cause: "gpa_term", terms: rewritten(u.terms, func(r record) bool {
			if r["term"] == u.term && u.some(0.4) {
				r["gpa_term"], r["hours_term"] = "0", "0"
			}
			return true
		})}
	}},
	{"an adviser cleared after leaving", func(u *university) export {
		return export{terms: u.terms, cause: "adviser", students: u.withColumn("adviser", func(id string) string {
			return pick(u.gone[id] && u.some(0.7) || u.some(0.03), "", fmt.Sprint("adviser ", u.random.IntN(15)))
		})}
	}},
	{"today's balance", func(u *university) export {
		return export{terms: u.terms, cause: "balance_due", students: u.withColumn("balance_due", func(id string) string {
			return pick(u.gone[id] && u.some(0.5) || u.some(0.02), fmt.Sprint(50+u.random.IntN(3950)), "0")
		})}
	}},
	{"a major declared by today", func(u *university) export {
		return export{terms: u.terms, cause: "major_declared", students: u.withColumn("major_declared", func(id string) string {
			return pick(u.last[id]["level"] >= "03", "Y", "N")
		})}
	}},
	{"a backdated withdrawal", func(u *university) export {
		return export{students: u.students, cause: "withdrawal_code", terms: rewritten(u.terms, func(r record) bool {
			final := u.gone[r["mcid"]] && r["term"] == u.last[r["mcid"]]["term"]
			r["withdrawal_code"] = pick(final && u.some(0.75) || u.some(0.01), "W", "none")
			return true
		})}
	}},
	{"a flat file with credits to date", func(u *university) export {
		return export{cause: "credits", held: true, students: rewritten(u.students, func(r record) bool {
			last := u.last[r["mcid"]]
			r["gpa"], r["credits"], r["level"] = last["gpa_cumul"], last["hours_cumul"], last["level"]
			r["status"] = pick(r["term_degree"] != "", "Graduate", pick(u.gone[r["mcid"]], "Dropout", "Enrolled"))
			delete(r, "term_degree")
			return true
		})}
	}},
}

func (e export) prepare(t *testing.T) *engine.Study {
	t.Helper()
	files := map[string][]byte{"students.csv": sheet(e.students)}
	cohort := spec.Cohort{
		Path: "students.csv", ID: []string{"mcid"}, Protected: []string{"race", "sex"},
		Outcome: spec.Outcome{Column: "status", Dropout: []string{"Dropout"}, Unresolved: []string{"Enrolled"}},
	}
	if e.terms != nil {
		files["terms.csv"] = sheet(e.terms)
		cohort.Path, cohort.Term, cohort.Categorical = "terms.csv", "term", []string{"cip6"}
		cohort.History, cohort.Outcome = &spec.History{Students: "students.csv"}, spec.Outcome{DegreeTerm: "term_degree"}
	}
	// One quick setting tells a sound list from a wrong one.
	study, err := engine.Prepare(t.Context(), engine.Request{
		Cohort:    cohort,
		Selection: spec.Selection{Coverage: "80%", Learners: []string{"gbdt-depthwise"}, Grids: map[string]spec.Grid{"gbdt-depthwise": {"trees": {60}, "learningRate": {0.15}, "maxDepth": {4}}}},
		Source: func(_ context.Context, path string) ([]table.File, error) {
			return []table.File{table.Bytes(path, files[path])}, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return study
}

// reached runs a study, and returns the shares of the leavers on its list and in its top tenth.
func (u *university) reached(t *testing.T, study *engine.Study) (listed, topTenth float64) {
	t.Helper()
	result, err := study.Run(t.Context())
	if err != nil || len(result.Summary.Holds()) > 0 {
		t.Fatalf("%v: %+v", err, result)
	}
	for _, student := range result.Ranking.Students {
		if !u.left[result.Ranking.Cohort.Key(student.Row)] {
			continue
		}
		if student.Listed {
			listed += 1 / float64(len(u.left))
		}
		if 10*student.Rank <= len(result.Ranking.Students) {
			topTenth += 1 / float64(len(u.left))
		}
	}
	return listed, topTenth
}

func TestAFlawedExportIsRepairedOrHeld(t *testing.T) {
	for _, c := range [][4]string{{"midfield-b", "20061", "20063", "20071"}, {"midfield-b", "20063", "20071", "20073"}, {"midfield-j", "20011", "20013", "20021"}} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			t.Parallel()
			u := asOf(t, c[0], c[1], c[2], c[3])
			clean := export{terms: u.terms, students: u.students}.prepare(t)
			if found := clean.Findings(); len(found) > 0 {
				t.Fatalf("the clean export: %+v", found)
			}
			wantListed, wantTop := u.reached(t, clean)
			for _, flaw := range flaws {
				e := flaw.of(u)
				study := e.prepare(t)
				if !slices.ContainsFunc(study.Findings(), func(f summary.Finding) bool {
					return strings.Contains(f.Message, e.cause) && f.Holds == e.held && f.Repairs != e.held
				}) {
					t.Errorf("%s: %+v", flaw.name, study.Findings())
				}
				if e.held {
					continue
				}
				if listed, top := u.reached(t, study); listed < wantListed-0.05 || top < 0.85*wantTop {
					t.Errorf("%s: %.3f of the leavers are listed and %.3f in the top tenth, against %.3f and %.3f", flaw.name, listed, top, wantListed, wantTop)
				}
			}
		})
	}
}
