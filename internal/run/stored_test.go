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
func TestAStoredRunStillOpens(t *testing.T) {
	w := (&world{T: t, store: storage.Folder("testdata/v1")}).copy()
	stored := w.published()
	w.spec = stored.Spec
	equal(t, w.order(stored.Term).ID, stored.ID)
	equal(t, len(must(w.ledger().Top(t.Context(), stored, 1000))), stored.List.Size)
	equal(t, stored.Leaderboard[stored.Selected].ROCAUC > 0.5 && stored.Test.Selected.TP > 0, true)

	// Its model gives the scores that it gave then.
	snapshot := must(run.FetchNow(t.Context(), w.store, w.spec.Cohort, stored.Term))
	defer snapshot.Close()
	file := must(model.Decode(must(w.ledger().ReadFile(t.Context(), stored, ledger.ModelFile))))
	ranking, _, err := engine.Score(t.Context(), file, snapshot.Open, w.spec.Cohort.Path, "")
	check(err)
	now := scoresByID(ranking.ScoreSheet().CSV())
	then := scoresByID(must(w.ledger().ReadFile(t.Context(), stored, ledger.ScoresFile)))
	equal(t, len(then), stored.List.Roster)
	for id, score := range then {
		if math.Abs(now[id]-score) > 1e-5 {
			t.Errorf("%s scores %v, and scored %v", id, now[id], score)
		}
	}

	// The next term builds on it.
	w.put("2/cohort.csv", must(storage.ReadAll(t.Context(), w.store, stored.Inputs[0].Object, 1<<20)))
	equal(t, must(w.local(w.store, "2")).Manifest.Earlier, []ledger.ID{stored.ID})
}

func scoresByID(sheet []byte) map[string]float64 {
	scores := map[string]float64{}
	for _, line := range must(csv.NewReader(bytes.NewReader(sheet)).ReadAll())[1:] {
		scores[line[0]] = must(strconv.ParseFloat(line[2], 64))
	}
	return scores
}
