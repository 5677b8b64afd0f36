package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/bench/internal/cohorts"
	"github.com/dropout-operator/dropout-operator/bench/internal/peer"
	"github.com/dropout-operator/dropout-operator/internal/publicdata"
)

// oneDraw is what the guard adds to a sampler's allowance, since it has one seed and not the mean of several.
const oneDraw = 0.002

// heldRows reads the folds of a recorded run of the peer, as testdata/folds.py wrote them.
func heldRows(t *testing.T, cohort string) [][]int {
	t.Helper()
	digits, err := os.ReadFile("testdata/" + cohort + ".folds")
	if err != nil {
		t.Fatal(err)
	}
	held := make([][]int, 5)
	for row, digit := range digits {
		if digit >= '0' {
			held[digit-'0'] = append(held[digit-'0'], row)
		}
	}
	return held
}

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
			run.HeldRows = heldRows(t, c.Name)
			folds, err := run.Folds(loaded)
			if err != nil {
				t.Fatal(err)
			}
			ours, err := measure(t.Context(), loaded, folds, run, 0)
			if err != nil {
				t.Fatal(err)
			}
			for name, theirs := range run.Leaderboard {
				gap, allowed := theirs.Plus(ours[name], -1), allowance(c.Name, name)
				if !strings.HasSuffix(name, "+none") {
					allowed += oneDraw
				}
				if gap.ROCAUC > allowed || gap.AveragePrecision > allowed {
					t.Errorf("%s has %+v, and the peer %+v", name, ours[name], theirs.Result)
				}
			}
		})
	}
}
