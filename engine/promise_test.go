package engine_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestEveryKnownTermIsReplayedAndKeepsItsPromise(t *testing.T) {
	files, described := synthetic.University(4000, 7)
	request := engine.Request{Cohort: described, Selection: quick(spec.Recommended), Source: inMemory(files)}
	request.Selection.Coverage, request.Selection.CompareWith = "80%", &spec.OfficeRule{Column: "GPA", Below: new(2.5)}
	replays, err := engine.Backtest(t.Context(), request, engine.AllTerms)
	if err != nil {
		t.Fatal(err)
	}
	var inRange, lead float64
	for _, r := range replays {
		if math.Abs(r.ExpectedCoverage-0.8) > 0.02 || r.Contest.Rule.String() != "gpa under 2.5" {
			t.Errorf("%s promised %v, against %s", r.Term, r.ExpectedCoverage, r.Contest.Rule)
		}
		if r.CoverageRange.Holds(r.Recall) {
			inRange++
		}
		lead += r.Contest.ModelCoverage - r.Contest.RuleCoverage
	}
	if terms := float64(len(replays)); terms < 8 || inRange < 0.75*terms || lead <= 0 {
		t.Errorf("of %v terms, %v are in range, and the model leads the rule by %v in all", terms, inRange, lead)
	}
}

func TestConfidenceLiftsTheRangeOverTheCoverage(t *testing.T) {
	for _, preset := range presets {
		request := campuses(t)
		request.Selection = quick(preset)
		request.Selection.Coverage, request.Selection.Confidence = "70%", "95%"
		// The range leaves 5% on each side.
		if list := run(t, request).Summary.List; list.CoverageRange[0] < 0.7 || list.CoverageRange[0] > 0.72 {
			t.Errorf("%s: the range is %v", preset, *list.CoverageRange)
		}
	}
}

func TestTheStudiesKeepValidationsThreshold(t *testing.T) {
	request := campuses(t)
	request.Selection = quick(spec.UniversityStudy)
	if s := run(t, request).Summary; s.Threshold != s.Leaderboard[s.Selected].Threshold || s.Test.Threshold != s.Threshold || s.List.CoverageRange == nil {
		t.Errorf("validation gave %v, the test used %v and the list %v", s.Leaderboard[s.Selected].Threshold, s.Test.Threshold, s.Threshold)
	}
}

func TestTheRehearsalIsOfTheCappedList(t *testing.T) {
	request := campuses(t)
	request.Selection.Coverage, request.Selection.Quotas = "80%", &spec.Quotas{Column: "Campus", Each: spec.Quota{Capacity: "5%"}}
	s := run(t, request).Summary
	if share := float64(s.Rehearsal.ListSize) / float64(s.Rehearsal.Students); math.Abs(share-0.05) > 0.02 || s.Rehearsal.Precision < s.Test.Selected.Precision+0.1 {
		t.Errorf("the rehearsal listed %v of the test at a precision of %v, and the uncapped list's is %v", share, s.Rehearsal.Precision, s.Test.Selected.Precision)
	}
}

func TestOnlyAWholeRosterIsCutAgain(t *testing.T) {
	request := campuses(t)
	request.Selection.Capacity = "20"
	result := run(t, request)
	file, err := model.Decode(filesOf(t, result)["model.json"])
	if err != nil {
		t.Fatal(err)
	}
	others, _ := synthetic.Flat(12_000, 10, 5)
	others = edit(t, others, request.Cohort.Path, withColumn("Campus", func(int) string { return "North" }))
	roster := engine.Roster{Source: inMemory(others), Path: request.Cohort.Path}
	ranking, late, err := engine.Score(t.Context(), file, roster)
	if err != nil || late.Size <= 20 || late.Roster <= file.Roster {
		t.Fatalf("late students: %+v, %v", late, err)
	}
	for _, student := range ranking.Students {
		if student.Listed != (student.Score >= result.Summary.Threshold) {
			t.Fatalf("rank %d is not listed by the published threshold", student.Rank)
		}
	}
	roster.Whole = true
	if _, whole, err := engine.Score(t.Context(), file, roster); err != nil || whole.Size != 20 || whole.CoverageRange == nil {
		t.Errorf("a whole roster: %+v, %v", whole, err)
	}
	roster.Source = request.Source
	if again, _, err := engine.Score(t.Context(), file, roster); err != nil || !bytes.Equal(again.ScoreSheet().CSV(), result.Ranking.ScoreSheet().CSV()) {
		t.Errorf("the run's own roster gets another list: %v", err)
	}
}

func TestOneTermsRecordsAreNotTakenForNewcomers(t *testing.T) {
	files, described := synthetic.University(1000, 1)
	result := run(t, engine.Request{Cohort: described, Selection: quick(spec.Recommended), Source: inMemory(files)})
	latest := func(students int) engine.Roster {
		return engine.Roster{Path: described.Path, Students: described.History.Students, Source: inMemory(edit(t, files, described.Path, func(records [][]string) [][]string {
			term := slices.Index(records[0], described.Term)
			kept := slices.DeleteFunc(records[1:], func(record []string) bool { return record[term] != result.Summary.Cohort.RosterTerm })
			return append(records[:1], kept[:students]...)
		}))}
	}
	roster := latest(100)
	if _, _, err := engine.Score(t.Context(), result.Model, roster); !badinput.Is(err) || !strings.Contains(err.Error(), "--complete-records") {
		t.Errorf("got %v", err)
	}
	roster.Complete = true
	if _, list, err := engine.Score(t.Context(), result.Model, roster); err != nil || list.Roster == 0 {
		t.Errorf("records that are said to be complete: %+v, %v", list, err)
	}
	if ranking, _, err := engine.Score(t.Context(), result.Model, latest(5)); err != nil || !strings.Contains(ranking.Cohort.Findings[0].Message, "newcomers") {
		t.Errorf("a few late enrolments: %v", err)
	}
}
