package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

var presets = []spec.Preset{spec.Recommended, spec.UniversityStudy}

func TestTestRowsInfluenceNeitherChoiceNorThreshold(t *testing.T) {
	files, described := synthetic.Flat(1500, 12, 1)
	loaded, err := cohort.Load(t.Context(), inMemory(files), described, cohort.Options{})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := split.New(loaded.Labels, loaded.Labelled, split.Random, 0)
	if err != nil {
		t.Fatal(err)
	}
	inTest := map[string]bool{}
	for _, row := range plan.Test.Eval {
		inTest[loaded.Key(row)] = true
	}
	// Test rows get extreme numbers, and categories that no other row has.
	garbled := edit(t, files, described.Path, func(records [][]string) [][]string {
		id, status := slices.Index(records[0], described.ID[0]), slices.Index(records[0], described.Outcome.Column)
		for i, record := range records {
			for j, cell := range record {
				switch {
				case !inTest[record[id]] || j == id || j == status || cell == "":
				case strings.ContainsAny(cell, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"):
					record[j] = "a new category"
				default:
					record[j] = fmt.Sprint(1000 + i%7)
				}
			}
		}
		return records
	})
	for _, preset := range presets {
		before := run(t, engine.Request{Cohort: described, Selection: quick(preset), Source: inMemory(files)}).Summary
		after := run(t, engine.Request{Cohort: described, Selection: quick(preset), Source: inMemory(garbled)}).Summary
		// The recommended threshold is a score of the refitted model, which learns from the test's rows too.
		moved := after.Threshold != before.Threshold && preset != spec.Recommended
		if after.Selected != before.Selected || moved || after.TargetCoverage != before.TargetCoverage || !cmp.Equal(after.Leaderboard, before.Leaderboard) {
			t.Errorf("%s: %s at %v became %s at %v", preset, before.Selected, before.Threshold, after.Selected, after.Threshold)
		}
		if after.Test.Selected == before.Test.Selected {
			t.Errorf("%s: the test figures did not move, so the test rows were not the ones changed", preset)
		}
	}
}

func TestSameBytesOnAnyThreadsAndInAnyOrderOfRowsAndColumns(t *testing.T) {
	files, described := synthetic.Flat(1200, 12, 2)
	for _, preset := range presets {
		one := run(t, engine.Request{Cohort: described, Selection: quick(preset), Source: inMemory(files), Threads: 1})
		five := run(t, engine.Request{Cohort: described, Selection: quick(preset), Source: inMemory(edit(t, files, described.Path, reversed)), Threads: 5})
		sameFiles(t, five, one)
	}
}

func TestShardsAndRetriesGiveTheSameBytesAndRepeatNoTask(t *testing.T) {
	files, described := synthetic.Flat(1200, 12, 3)
	request := engine.Request{Cohort: described, Selection: quick(spec.UniversityStudy), Source: inMemory(files), Threads: 1}
	request.Selection.Repeats = 2
	whole := run(t, request)

	kept := &checkpoints{tasks: map[string][]byte{}}
	request.Checkpoints = kept
	shard := func(ctx context.Context, index int) error {
		study, err := engine.Prepare(ctx, request)
		if err != nil {
			return err
		}
		return study.RunShard(ctx, index, 3)
	}
	ctx, evict := context.WithCancel(t.Context())
	defer evict()
	request.Progress = func(p engine.Progress) {
		if p.Done == 5 {
			evict()
		}
	}
	if err := shard(ctx, 1); !errors.Is(err, context.Canceled) || kept.saves != 5 {
		t.Fatalf("the evicted shard saved %d tasks and returned %v", kept.saves, err)
	}
	request.Progress = nil
	for index := range 3 {
		if err := shard(t.Context(), index); err != nil {
			t.Fatal(err)
		}
	}
	const tasks = 2 * 5 * 4
	if len(kept.tasks) != tasks {
		t.Errorf("the shards did %d of %d tasks", len(kept.tasks), tasks)
	}
	sameFiles(t, run(t, request), whole)
	if kept.saves != tasks {
		t.Errorf("%d tasks ran, want %d", kept.saves, tasks)
	}
}

func TestASavedModelGivesTheSameScoresAndList(t *testing.T) {
	files, described := synthetic.University(1500, 1)
	selection := quick(spec.Recommended)
	selection.Capacity = "10%"
	written := filesOf(t, run(t, engine.Request{Cohort: described, Selection: selection, Source: inMemory(files)}))
	loaded, err := model.Decode(written["model.json"])
	if err != nil {
		t.Fatal(err)
	}
	ranking, _, err := engine.Score(t.Context(), loaded, engine.Roster{Source: inMemory(files), Path: described.Path, Students: described.History.Students})
	if err == nil {
		err = engine.Explain(t.Context(), ranking)
	}
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(ranking.ScoreSheet().CSV(), written["scores.csv"]) || !bytes.Equal(ranking.ListSheet().CSV(), written["list.csv"]) {
		t.Error("the loaded model scores or lists differently")
	}
}

func TestLaterRecordsChangeNoByte(t *testing.T) {
	const asOf = "2022-2"
	files, described := synthetic.University(1500, 2)
	then := edit(t, files, described.Path, func(records [][]string) [][]string {
		term := slices.Index(records[0], described.Term)
		return append(records[:1], slices.DeleteFunc(records[1:], func(record []string) bool { return record[term] > asOf })...)
	})
	then = edit(t, then, described.History.Students, func(records [][]string) [][]string {
		degree := slices.Index(records[0], described.Outcome.DegreeTerm)
		for _, record := range records[1:] {
			if record[degree] > asOf {
				record[degree] = ""
			}
		}
		return records
	})
	request := engine.Request{Cohort: described, Selection: quick(spec.Recommended), Source: inMemory(files), AsOf: asOf}
	hidden := run(t, request)
	request.Source = inMemory(then)
	sameFiles(t, run(t, request), hidden)
}

func TestARunJudgesEarlierListsAsABacktestDoes(t *testing.T) {
	files, described := synthetic.University(1500, 3)
	request := engine.Request{Cohort: described, Selection: quick(spec.Recommended), Source: inMemory(files), AsOf: "2023-1"}
	replays, err := engine.Backtest(t.Context(), request, 1)
	if err != nil {
		t.Fatal(err)
	}
	then := run(t, request)
	written := filesOf(t, then)
	earlier := []engine.Earlier{{Run: "then", Summary: &then.Summary, Model: written["model.json"], Scores: written["scores.csv"]}}

	request.AsOf, request.Earlier = "2024-1", earlier
	now := run(t, request)
	want := replays[0].TermResult
	want.Run = "then"
	if record := now.Summary.TrackRecord; len(record) != 1 || !cmp.Equal(record[0], want) || want.Contest == nil || want.CoverageRange == nil || want.ListSize != then.Summary.List.Size || want.ROCAUC < 0.6 {
		t.Errorf("track record = %+v, want %+v of a list of %d", record, want, then.Summary.List.Size)
	}
	past := then.Ranking.Past()
	for _, student := range now.Ranking.Students {
		if student.ListedBefore != past[now.Ranking.Cohort.Key(student.Row)].Listed {
			t.Fatalf("the student of rank %d has the wrong listedBefore", student.Rank)
		}
	}

	request.AsOf = "2022-2"
	if before := run(t, request); before.Ranking.HasPrevious {
		t.Error("a run knows of a later term's list")
	}
}

func TestTheSchoolStudyJudgesEachGradeOnEachLaterYear(t *testing.T) {
	files, described := synthetic.School(1500*3*4, 1)
	selection := spec.Selection{
		Preset: spec.SchoolStudy, Learners: []string{"lasso", "naive-bayes"}, Samplers: []string{"none", "undersample"},
		Grids: map[string]spec.Grid{"lasso": {"step": {10}}, "naive-bayes": {}},
	}
	result := run(t, engine.Request{Cohort: described, Selection: selection, Source: inMemory(files)})
	if len(result.Summary.Groups) != 3 || result.Summary.Selection != nil {
		t.Fatalf("got %d groups", len(result.Summary.Groups))
	}
	for grade, s := range result.Summary.Groups {
		if len(s.Forecasts) != 2 {
			t.Errorf("grade %s has %d forecast years, want 2", grade, len(s.Forecasts))
		}
		for _, year := range s.Forecasts {
			lasso, bayes := year.Candidates["lasso+none"], year.Candidates["naive-bayes+undersample"]
			if len(year.Candidates) != 4 || lasso.Threshold > 0.2 || bayes.Threshold != 0.5 || year.Candidates[year.Best["accuracy"]].Recall < 0.15 {
				t.Errorf("grade %s in %s: %+v", grade, year.Term, year)
			}
		}
	}
	if rows := bytes.Count(filesOf(t, result)["forecasts.csv"], []byte("\n")); rows != 1+3*2*4 {
		t.Errorf("forecasts.csv has %d lines", rows)
	}
}

func TestMemoryDecidesTheThreadsOrStopsTheRun(t *testing.T) {
	files, described := synthetic.Flat(2000, 12, 4)
	request := engine.Request{Cohort: described, Source: inMemory(files), Threads: 4}
	roomy, err := engine.Prepare(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	request.MemoryLimit = roomy.Memory(2)
	if tight, err := engine.Prepare(t.Context(), request); err != nil || tight.Threads() != 2 || roomy.Threads() != 4 {
		t.Errorf("memory for two threads: %v", err)
	}
	request.MemoryLimit = roomy.Memory(1) - 1
	if _, err := engine.Prepare(t.Context(), request); !badinput.Is(err) || !strings.Contains(err.Error(), "needs about") {
		t.Errorf("too little memory: %v", err)
	}
}

func TestMemoryCountsAColumnPerLevelForTheLearnersThatMakeOne(t *testing.T) {
	const rows, levels = 2000, 50
	files, described := synthetic.Flat(rows, 12, 4)
	wide := edit(t, files, described.Path, withColumn("school", func(row int) string { return fmt.Sprint("school ", row%levels) }))
	memory := func(files map[string][]byte, learner string) int64 {
		study, err := engine.Prepare(t.Context(), engine.Request{Cohort: described, Selection: spec.Selection{Learners: []string{learner}}, Source: inMemory(files)})
		if err != nil {
			t.Fatal(err)
		}
		return study.Memory(1)
	}
	for learner, oneHot := range map[string]bool{"svm": true, "lasso": true, "mlp": true, "forest": false} {
		if added := memory(wide, learner) - memory(files, learner); (added > 4*levels*rows/2) != oneHot {
			t.Errorf("%s: the category adds %d bytes", learner, added)
		}
	}
}
