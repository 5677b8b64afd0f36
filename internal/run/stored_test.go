package run_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// testdata/v1 is a bucket as format 1 left it, with invented students. Users have such buckets, so
// it is never regenerated: a new format gets a folder of its own.
func TestStoredRunsStillOpen(t *testing.T) {
	for prefix, c := range map[string]struct {
		nextTerm      string
		terms, judged int
	}{"flat": {"2", 1, 0}, "history": {"2024-2", 2, 1}} {
		t.Run(prefix, func(t *testing.T) {
			w := (&world{T: t, store: storage.Folder("testdata/v1")}).copy()
			w.put("2/cohort.csv", must(storage.ReadAll(t.Context(), w.store, storage.Object{Key: "1/cohort.csv"}, 1<<20)))
			book := ledger.New(w.store, prefix)
			stored := must(book.Manifest(t.Context(), must(book.Latest(t.Context())).Run))
			check(book.Verify(t.Context(), stored))
			w.spec = stored.Spec
			equal(t, w.order(stored.Term).ID, stored.ID)
			equal(t, len(must(book.Top(t.Context(), stored, 1000))), stored.List.Size)
			equal(t, stored.Leaderboard[stored.Selected].ROCAUC > 0.5 && stored.Test.Selected.TP > 0, true)
			w.scoresAsItDid(book, stored)

			next := must(run.Local(t.Context(), run.Request{Source: w.store, Ledger: book, Term: c.nextTerm, Spec: w.spec})).Manifest
			equal(t, next.Earlier[0], stored.ID)
			equal(t, []int{len(next.Earlier), len(next.TrackRecord)}, []int{c.terms, c.judged})
		})
	}
}

func (w *world) scoresAsItDid(book *ledger.Ledger, stored *ledger.Manifest) {
	cohort, students := stored.Spec.Cohort, ""
	if cohort.History != nil {
		students = cohort.History.Students
	}
	snapshot := must(run.FetchNow(w.Context(), w.store, cohort, stored.Term))
	defer snapshot.Close()
	file := must(model.Decode(must(book.ReadFile(w.Context(), stored, ledger.ModelFile))))
	ranking, _, err := engine.Score(w.Context(), file, engine.Roster{Source: snapshot.Open, Path: cohort.Path, Students: students})
	check(err)
	now := scoresByID(ranking.ScoreSheet().CSV())
	then := scoresByID(must(book.ReadFile(w.Context(), stored, ledger.ScoresFile)))
	equal(w, len(then), stored.List.Roster)
	for id, score := range then {
		if math.Abs(now[id]-score) > 1e-5 {
			w.Errorf("%s scores %v, and scored %v", id, now[id], score)
		}
	}
}

func scoresByID(sheet []byte) map[string]float64 {
	scores := map[string]float64{}
	for _, line := range must(csv.NewReader(bytes.NewReader(sheet)).ReadAll())[1:] {
		scores[line[0]] = must(strconv.ParseFloat(line[2], 64))
	}
	return scores
}
