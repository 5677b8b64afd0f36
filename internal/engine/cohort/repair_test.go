package cohort_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func repairs(c *cohort.Cohort) map[string]check.Repair {
	byColumn := map[string]check.Repair{}
	for _, flaw := range c.Flaws {
		byColumn[flaw.Column] = flaw.Repair
	}
	return byColumn
}

func wantSameFrame(t *testing.T, got, want *cohort.Cohort) {
	t.Helper()
	if !slices.EqualFunc(got.Frame.Values, want.Frame.Values, sameValues) || !slices.Equal(got.Left, want.Left) {
		t.Errorf("the rows differ: %d features and %d rows, want %d and %d", len(got.Frame.Values), len(got.Left), len(want.Frame.Values), len(want.Left))
	}
}

// export is a university's records as they stood when a term ended.
type export struct {
	files
	spec spec.Cohort
	term string
	last map[string]string // each student's last term
	gone map[string]bool   // absent, and without a degree
}

func exportOf(students int, seed uint64, term string) export {
	generated, s := synthetic.University(students, seed)
	e := export{spec: s, term: term, last: map[string]string{}, gone: map[string]bool{}}
	e.files = files(generated).rewrite("terms.csv", func(r record) bool {
		if r["term"] <= term {
			e.last[r["student_id"]] = r["term"]
		}
		return r["term"] <= term
	}).rewrite("students.csv", func(r record) bool {
		if r["degree_term"] > term {
			r["degree_term"] = ""
		}
		e.gone[r["student_id"]] = e.last[r["student_id"]] < term && r["degree_term"] == ""
		return e.last[r["student_id"]] != ""
	})
	return e
}

// among picks a share of the students, the same ones in every export.
func among(r record, salt string, share float64) bool {
	sum := sha256.Sum256([]byte(r["student_id"] + salt))
	return float64(binary.BigEndian.Uint16(sum[:])) < share*(1<<16)
}

// withAdviser clears the adviser of a share of those who have gone.
func (e export) withAdviser(share float64) files {
	return e.edit("students.csv", func(r record) {
		r["adviser"] = "desk " + r["student_id"][7:]
		if e.gone[r["student_id"]] && among(r, "cleared", share) || among(r, "never had one", 0.03) {
			r["adviser"] = ""
		}
	})
}

func TestHonestExportsNeedNoRepair(t *testing.T) {
	for seed := range uint64(12) {
		e := exportOf([]int{400, 1000, 4000}[seed%3], seed, []string{"2021-2", "2024-1"}[seed%2])
		if c := load(t, e.withAdviser(0), e.spec, cohort.Options{}); len(c.Findings) > 0 {
			t.Errorf("seed %d: %v", seed, c.Findings)
		}
	}
}

func TestHonestFurtherTablesNeedNoRepair(t *testing.T) {
	for seed, term := range []string{"2022-1", "2023-1", "2023-2", "2024-1"} {
		generated, s := synthetic.Campus(2000, uint64(seed))
		if c := load(t, generated, s, cohort.Options{AsOf: term}); len(c.Findings) > 0 {
			t.Errorf("as of %s: %v", term, c.Findings)
		}
	}
}

func TestFlawedColumnsAreRepaired(t *testing.T) {
	e := exportOf(4000, 1, "2024-1")
	pending := func(value string) files {
		return e.edit("terms.csv", func(r record) {
			if r["term"] == e.term && among(r, "pending", 0.3) {
				r["gpa"] = value
			}
		})
	}
	marked := func(everyTerm bool) files {
		return e.edit("terms.csv", func(r record) {
			r["code"] = "none"
			if id := r["student_id"]; e.gone[id] && (everyTerm || r["term"] == e.last[id]) && among(r, "marked", 0.6) || among(r, r["term"], 0.03) {
				r["code"] = "w"
			}
		})
	}
	for name, c := range map[string]struct {
		files  files
		column string
		repair check.Repair
	}{
		"an adviser who is cleared": {e.withAdviser(0.6), "adviser", check.LeaveOut},
		"a date that is set on leaving": {e.edit("students.csv", func(r record) {
			id := r["student_id"]
			r["blocked"] = either(e.gone[id] && among(r, "left", 0.5) || among(r, "blocked", 0.04), e.last[id][:4]+"-06-1"+id[7:], "")
		}), "blocked", check.LeaveOut},
		"grades that read 0":            {pending("0"), "gpa", check.Delay},
		"grades that are empty":         {pending(""), "gpa", check.Delay},
		"a last term that is marked":    {marked(false), "code", check.Delay},
		"a whole career that is marked": {marked(true), "code", check.LeaveOut},
	} {
		repaired := load(t, c.files, e.spec, cohort.Options{})
		equal(t, name, repairs(repaired), map[string]check.Repair{c.column: c.repair})
		wantNoHolds(t, repaired.Findings)
		if found := repaired.Findings; len(found) != 1 || !found[0].Repairs || !strings.Contains(found[0].Message, strconv.Quote(c.column)) {
			t.Errorf("%s: %+v", name, found)
		}
	}

	for _, checks := range []spec.Checks{{AllowColumns: []string{"Adviser"}}, {Relax: []spec.Check{spec.CheckShiftedColumns}}} {
		e.spec.Checks = &checks
		kept := load(t, e.withAdviser(0.6), e.spec, cohort.Options{})
		if wantNoHolds(t, kept.Findings); valuesOf(kept, "adviser") == nil {
			t.Errorf("%v does not keep the column", checks)
		}
	}
}

func TestAStudentTablesRunningFiguresAreLeftOut(t *testing.T) {
	e := exportOf(4000, 1, "2024-1")
	grades, first, last := map[string][]float64{}, map[string]record{}, map[string]record{}
	e.edit("terms.csv", func(r record) {
		id := r["student_id"]
		gpa, _ := strconv.ParseFloat(r["gpa"], 64)
		grades[id], last[id] = append(grades[id], gpa), r
		if first[id] == nil {
			first[id] = r
		}
	})
	c := load(t, e.edit("students.csv", func(r record) {
		id := r["student_id"]
		r["average"], r["major"] = fmt.Sprintf("%.0f", 25*stat.Mean(grades[id], nil)), last[id]["programme"]
		r["first_gpa"], r["first_major"] = first[id]["gpa"], first[id]["programme"]
	}), e.spec, cohort.Options{})
	equal(t, "repairs", repairs(c), map[string]check.Repair{"average": check.LeaveOut, "major": check.LeaveOut})
}

func TestTheNextRunProvesASubtleRewrite(t *testing.T) {
	autumn, spring := exportOf(8000, 1, "2023-2"), exportOf(8000, 1, "2024-1")
	after := func(first files) cohort.Options {
		c := load(t, first, autumn.spec, cohort.Options{})
		equal(t, "the first run's repairs", repairs(c), nil)
		stored, _ := json.Marshal(summary.Run{Cohort: c.Summary})
		var previous summary.Run
		if err := json.Unmarshal(stored, &previous); err != nil || bytes.Contains(stored, []byte("U000")) {
			t.Fatalf("%v: %s", err, stored)
		}
		return cohort.Options{Previous: func(*label.Labels) *summary.Run { return &previous }}
	}
	equal(t, "repairs without the first run", repairs(load(t, spring.withAdviser(0.2), spring.spec, cohort.Options{})), nil)
	c := load(t, spring.withAdviser(0.2), spring.spec, after(autumn.withAdviser(0.2)))
	equal(t, "repairs", repairs(c), map[string]check.Repair{"adviser": check.LeaveOut})
	if found := fmt.Sprint(c.Findings); !regexp.MustCompile(`rewritten-columns .*"adviser".* in 2023-2.* mark leavers`).MatchString(found) {
		t.Errorf("got %+v", found)
	}

	// Students change desks, a programme is renamed, grades get another scale, and late enrolments arrive.
	honest := spring.withAdviser(0).edit("students.csv", func(r record) {
		if among(r, "moved", 0.2) {
			r["adviser"] = "desk 1"
		}
	}).edit("terms.csv", func(r record) {
		gpa, _ := strconv.ParseFloat(r["gpa"], 64)
		r["programme"], r["gpa"] = strings.Replace(r["programme"], "Undeclared", "Open", 1), fmt.Sprint(25*gpa)
	})
	early := autumn.withAdviser(0).rewrite("terms.csv", func(r record) bool { return r["term"] < "2023-2" || r["gpa"] > "2" || among(r, "late", 0.5) })
	equal(t, "repairs of honest changes", repairs(load(t, honest, spring.spec, after(early))), nil)
}

func TestAnIncompleteNewestTerm(t *testing.T) {
	running, next := exportOf(4000, 1, "2023-2"), exportOf(4000, 1, "2024-1")
	registered := func(returning, newcomers float64) files {
		return running.with("terms.csv", string(next.rewrite("terms.csv", func(r record) bool {
			if r["term"] != next.term {
				return true
			}
			r["gpa"], r["credits_earned"] = "", "0"
			if running.last[r["student_id"]] == "" {
				return among(r, "", newcomers)
			}
			return among(r, "", returning)
		})["terms.csv"]))
	}
	for _, share := range []float64{0.1, 0.6, 1} {
		early := load(t, registered(share, 0), running.spec, cohort.Options{})
		wantSameFrame(t, early, load(t, running.files, running.spec, cohort.Options{}))
		if found := early.Findings; len(found) != 1 || !found[0].Repairs || !strings.Contains(found[0].Message, "the running term, 2023-2") {
			t.Errorf("with %v registered early: %+v", share, found)
		}
	}

	wantNoHolds(t, load(t, registered(1, 1), running.spec, cohort.Options{}).Findings)
	open := load(t, registered(0.8, 0.8), running.spec, cohort.Options{})
	wantHolds(t, open.Findings, spec.CheckRosterSize, "2024-1 has", "registration has closed")
	known := open.KnownTerms()
	equal(t, "the last term learned from", known[len(known)-1], "2022-2")
}

func TestAnUnusedStatusStopsTheRun(t *testing.T) {
	e := exportOf(2000, 1, "2024-1")
	status := func(name, gone, died string) files {
		return e.edit("students.csv", func(r record) {
			switch {
			case among(r, "died", 0.01) && r["degree_term"] == "":
				r[name] = died
			case e.gone[r["student_id"]] && among(r, "on record", 0.8), among(r, "withdrew", 0.01) && r["degree_term"] == "":
				r[name] = gone
			default:
				r[name] = "A"
			}
		})
	}
	for name, f := range map[string]files{"Status": status("Status", "Withdrawn", "Deceased"), "cd": status("cd", "W", "D")} {
		for _, exclude := range [][]string{nil, {name}} {
			s := e.spec
			s.Exclude = exclude
			_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
			wantBadInput(t, err, "students.csv", strconv.Quote(name), "cohort.outcome.column")
		}
	}

	f := status("Status", "Withdrawn", "Deceased")
	e.spec.Outcome = spec.Outcome{DegreeTerm: "degree_term", Column: "Status", Dropout: []string{"Withdrawn"}, Excused: []string{"Deceased"}, Unresolved: []string{"A"}}
	c := load(t, f, e.spec, cohort.Options{})
	roster, leavers := keys(c, c.Roster), keys(c, dataset.Filter(c.Labelled, func(row int32) bool { return c.Left[row] }))
	f.edit("students.csv", func(r record) {
		id, silent := r["student_id"], e.gone[r["student_id"]] && r["Status"] == "A" && e.last[r["student_id"]] < "2023"
		if r["Status"] != "A" && slices.Contains(roster, id) || silent && !slices.Contains(leavers, id) || r["Status"] == "Deceased" && labels(c)[id+" "+e.last[id]] {
			t.Errorf("%s, whose status is %s, is listed or mislabelled", id, r["Status"])
		}
	})
}

func TestLongAbsencesGetTheHorizonThatFits(t *testing.T) {
	generated, s := synthetic.University(3000, 1)
	terms := map[string]int{}
	served := files(generated).rewrite("terms.csv", func(r record) bool {
		terms[r["student_id"]]++
		return !among(r, "serves", 0.25) || terms[r["student_id"]] < 3 || terms[r["student_id"]] > 6
	})
	wantHolds(t, load(t, served, s, cohort.Options{}).Findings, spec.CheckLongAbsences, "absentTerms to 5")
	s.Outcome.AbsentTerms = 5
	wantNoHolds(t, load(t, served, s, cohort.Options{}).Findings)
}

func TestAMarkOrNothingIsAYesOrNo(t *testing.T) {
	generated, s := synthetic.University(1000, 1)
	want := load(t, generated, s, cohort.Options{})
	for _, mark := range []string{"Y", "1", "X", "250"} {
		f := files(generated).edit("terms.csv", func(r record) { r["fees_overdue"] = map[string]string{"yes": mark}[r["fees_overdue"]] })
		c := load(t, f, s, cohort.Options{})
		wantSameFrame(t, c, want)
		scored, err := c.Layout.Roster(t.Context(), f.toScore("terms.csv", "students.csv"), someStudents)
		if err != nil {
			t.Fatal(err)
		}
		wantSameFeatures(t, c, scored, scored.Roster)
	}
}

func TestEachColumnsRoleSaysWhetherItIsLearnedFrom(t *testing.T) {
	e := exportOf(2000, 1, "2024-1")
	got := roles(load(t, e.withAdviser(0.7).edit("terms.csv", func(r record) { r["campus"], r["load"] = "main", r["credits_attempted"] }), e.spec, cohort.Options{}))
	equal(t, "roles", []string{got["gpa"], got["campus"], got["load"], got["adviser"]}, []string{records.RoleFeature, records.RoleUniform, records.RoleCopy, records.RoleHindsight})
}

func TestALostDecimalMarkIsRefused(t *testing.T) {
	generated, s := synthetic.Flat(300, 3, 1)
	f := files(generated).edit("cohort.csv", func(r record) {
		r["budget"] = r["student_id"][6:] + "000000000"
		if among(r, "", 0.4) {
			r["x02"] = "1428818475315546"
		}
	})
	_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
	if wantBadInput(t, err, "cohort.csv line", `"x02"`, "decimal mark"); err != nil && strings.Contains(err.Error(), "budget") {
		t.Errorf("large amounts are refused: %v", err)
	}
}

func TestTheCulpritIsNamed(t *testing.T) {
	generated, s := synthetic.Flat(2000, 5, 1)
	f := files(generated).edit("cohort.csv", func(r record) {
		if among(r, "", map[bool]float64{true: 0.95, false: 0.06}[r["status"] == "dropout"]) {
			r["x03"] = ""
		}
	})
	_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
	wantBadInput(t, err, `"x03" (filled in`)
	s.Checks = &spec.Checks{AllowColumns: []string{"x03"}}
	c := load(t, f, s, cohort.Options{})
	wantHolds(t, c.Layout.Believes(check.Result{ROCAUC: 0.999, Dropouts: 100, Others: 100}, c.Layout.Shape), spec.CheckTooGood, `alone: "x03"`)
}
