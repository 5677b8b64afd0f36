package main

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/dropout-operator/dropout-operator/bench/internal/cohorts"
	"github.com/dropout-operator/dropout-operator/bench/internal/peer"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
	"github.com/dropout-operator/dropout-operator/internal/publicdata"
)

// The peer's recorded runs do not say which rows were in which fold, so the guard adds the noise
// of another split to each allowance.
var splitNoise = peer.Result{ROCAUC: 0.01, AveragePrecision: 0.025}

func TestCandidatesStayNearThePeersRecordedQuality(t *testing.T) {
	for _, c := range cohorts.All {
		t.Run(c.Name, func(t *testing.T) {
			recorded, err := os.ReadFile(publicdata.Path(t, "../peer/results/"+c.Name+".json"))
			if err != nil {
				t.Fatal(err)
			}
			var run peer.Run
			if err := json.Unmarshal(recorded, &run); err != nil || len(run.Leaderboard) != 28 {
				t.Fatalf("read %d candidates: %v", len(run.Leaderboard), err)
			}
			loaded, err := c.Load(t.Context(), publicdata.Path(t, "."))
			if err != nil {
				t.Fatal(err)
			}
			plan, err := split.New(loaded.Labels, loaded.Labelled, split.Random, 0)
			if err != nil {
				t.Fatal(err)
			}
			ours, err := measure(t.Context(), loaded, plan.Folds, run, 0)
			if err != nil {
				t.Fatal(err)
			}
			for name, theirs := range run.Leaderboard {
				gap, allowed := theirs.Plus(ours[name], -1), allowance(c.Name, name)
				if gap.ROCAUC > allowed+splitNoise.ROCAUC || gap.AveragePrecision > allowed+splitNoise.AveragePrecision {
					t.Errorf("%s has %+v, and the peer %+v", name, ours[name], theirs.Result)
				}
			}
		})
	}
}
