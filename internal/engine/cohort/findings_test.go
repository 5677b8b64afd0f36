package cohort_test

import (
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestLeaksAreNamedAllAtOnce(t *testing.T) {
	generated, s := synthetic.Flat(1000, 4, 1)
	f := files(generated).edit("cohort.csv", func(r record) {
		r["code"], r["exit"], r["interview"], r["credits"] = "2", "kept", "", r["x01"]+"0"
		if r["status"] == "dropout" {
			r["exit"], r["credits"] = "gone", r["x01"]
		} else {
			r["code"] = map[bool]string{true: "1", false: "3"}[r["x01"] < "50"]
		}
		if r["status"] != "graduate" && r["x02"] < "50" {
			r["interview"] = "4"
		}
	})
	_, err := cohort.Load(t.Context(), f.open, s, cohort.Options{})
	if wantBadInput(t, err, `"code"`, `"exit"`, `"interview" (filled in`, `"credits" (ROC AUC`); err != nil && strings.Contains(err.Error(), "x0") {
		t.Errorf("an honest column is named: %v", err)
	}
	s.Exclude, s.Checks = []string{"code", "exit"}, &spec.Checks{AllowColumns: []string{"Interview", "credits"}}
	wantNoHolds(t, load(t, f, s, cohort.Options{}).Findings)
	s.Checks = &spec.Checks{Relax: []spec.Check{spec.CheckLeak}}
	equal(t, "relaxed", load(t, f, s, cohort.Options{}).Findings[0].Check, "leak")
}

func TestAStudentTableWrittenWithHindsightIsLeftOut(t *testing.T) {
	generated, s := synthetic.University(1500, 1)
	last := map[string]record{}
	f := files(generated).edit("terms.csv", func(r record) {
		last[r["student_id"]] = r
	}).edit("students.csv", func(r record) {
		final := last[r["student_id"]]
		r["final_gpa"], r["last_seen"], r["honours"] = final["gpa"], final["term"][:4]+"-12-01", "unclassed"
		if r["degree_term"] != "" {
			r["honours"] = "pass"
		}
	})
	c := load(t, f, s, cohort.Options{})
	equal(t, "repairs", repairs(c), map[string]check.Repair{"final_gpa": check.LeaveOut, "honours": check.LeaveOut, "last_seen": check.LeaveOut})
	wantSameFrame(t, c, load(t, generated, s, cohort.Options{}))
}

func TestBreaksHold(t *testing.T) {
	generated, s := synthetic.University(6000, 1)
	f := files(generated)
	wantNoHolds(t, load(t, f, s, cohort.Options{}).Findings)

	noDegrees := f.edit("students.csv", func(r record) { r["degree_term"] = strings.Replace(r["degree_term"], "2022-2", "", 1) })
	wantHolds(t, load(t, noDegrees, s, cohort.Options{}).Findings, spec.CheckOutcomeBreak, "2022-2", "excludeTerms")
	cured := s
	cured.ExcludeTerms = []string{"2022-2"}
	wantNoHolds(t, load(t, noDegrees, cured, cohort.Options{}).Findings)

	half := f.rewrite("terms.csv", func(r record) bool { return r["term"] != "2024-2" || r["student_id"][7]%2 == 0 })
	wantHolds(t, load(t, half, s, cohort.Options{}).Findings, spec.CheckRosterSize, "2024-2")

	rescaled := f.edit("terms.csv", func(r record) {
		if r["term"] == "2024-2" {
			r["gpa"], r["programme"] = "7"+r["gpa"], "BSc "+r["programme"]
		}
	})
	wantHolds(t, load(t, rescaled, s, cohort.Options{}).Findings, spec.CheckOutsideTraining, `"gpa", "programme"`)
	s.Checks = &spec.Checks{Relax: []spec.Check{spec.CheckOutsideTraining}}
	relaxed := load(t, rescaled, s, cohort.Options{}).Findings
	if wantNoHolds(t, relaxed); len(relaxed) == 0 {
		t.Error("a relaxed check does not report")
	}
}

func TestAFlatRosterThatLacksMostColumnsHolds(t *testing.T) {
	generated, s := synthetic.Flat(500, 3, 1)
	c := load(t, files(generated).edit("cohort.csv", func(r record) {
		if r["status"] == "enrolled" {
			r["x02"], r["x03"] = "", ""
		}
	}), s, cohort.Options{})
	wantHolds(t, c.Findings, spec.CheckBlankColumns, `"x02", "x03"`, "cohort.history")
}

func TestChangesSinceThePreviousRunHold(t *testing.T) {
	generated, s := synthetic.Flat(2000, 10, 1)
	f := files(generated)
	c := load(t, f, s, cohort.Options{})
	previous := &summary.Run{Cohort: c.Summary, List: summary.List{Roster: len(c.Roster)}}
	wantNoHolds(t, against(c, s, previous))

	changed := f.edit("cohort.csv", func(r record) {
		r["x01_new"], r["x10"] = r["x01"], r["x02"]
		delete(r, "x01")
	})
	wantHolds(t, against(load(t, changed, s, cohort.Options{}), s, previous), spec.CheckChangedColumns, `{"x01_new": "x01"}`, `"x10" has changed from category to number`)
	cured := s
	cured.Aliases, cured.Exclude = map[string]string{"x01_new": "x01"}, []string{"x10"}
	wantNoHolds(t, against(load(t, changed, cured, cohort.Options{}), cured, previous))

	half := f.rewrite("cohort.csv", func(r record) bool { return r["student_id"] <= "S0001000" })
	wantHolds(t, against(load(t, half, s, cohort.Options{}), s, previous), spec.CheckRosterSize, "100 students to score", "had 200")
}

func TestUnbelievableResultsHold(t *testing.T) {
	c := load(t, pupils, pupilsSpec(), cohort.Options{})
	result := func(auc float64, dropouts int, validated, share float64, roster int) []summary.Finding {
		return c.Layout.Believes(check.Result{ROCAUC: auc, Dropouts: dropouts, Others: 1000, ValidatedShare: validated, RosterShare: share, Roster: roster}, c.Layout.Shape)
	}
	wantNoHolds(t, result(0.96, 500, 0.4, 0.65, 800))
	wantNoHolds(t, result(0.62, 500, 0.1, 0.5, 10))
	wantHolds(t, result(0.62, 12, 0.5, 0.5, 800), spec.CheckNoSignal)
	wantHolds(t, result(0.54, 5000, 0.5, 0.5, 800), spec.CheckNoSignal)
	wantHolds(t, result(0.999, 500, 0.3, 0.3, 800), spec.CheckTooGood)
	wantHolds(t, result(0.98, 500, 0.15, 0.95, 800), spec.CheckListedShare, "95%", "cohort.history")
}

func TestATermWhoseIDsAreSpelledAnotherWayIsHeld(t *testing.T) {
	generated, s := synthetic.University(1000, 1)
	f := files(generated).edit("terms.csv", func(r record) {
		if r["term"] == "2024-2" {
			r["student_id"] = strings.TrimLeft(r["student_id"], "U0")
		}
	})
	wantHolds(t, load(t, f, s, cohort.Options{}).Findings, spec.CheckRosterSize, "2024-2 has 0 returning", "leading zeros")
}
