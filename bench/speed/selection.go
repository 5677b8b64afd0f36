package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/bench/internal/cohorts"
)

const selectionHeader = "| Cohort | Peer | Ours | Speed | Peer's memory | Ours | Mean ROC AUC, peer | Ours |"

// selections compares the whole university study on the benchmark cohorts.
func selections() table {
	t := table{name: "selection", header: selectionHeader}
	for _, c := range cohorts.All {
		t.cases = append(t.cases, comparison{c.Name, func(ctx context.Context, scratch string) error {
			return compareSelection(ctx, c, *data, scratch)
		}})
	}
	return t
}

// leaderboard is the part of the result that both programs print alike.
type leaderboard struct {
	Leaderboard map[string]struct{ ROCAUC float64 }
}

func (l leaderboard) meanROCAUC() (mean float64) {
	for _, candidate := range l.Leaderboard {
		mean += candidate.ROCAUC / float64(len(l.Leaderboard))
	}
	return mean
}

// compareSelection gives both programs the extra arguments.
func compareSelection(ctx context.Context, c cohorts.Cohort, folder, scratch string, extra ...string) error {
	var ourResult, theirResult leaderboard
	ours, err := measure(ctx, &ourResult, *dropout,
		slices.Concat([]string{"run", "--preset", "university-study", "--json", "--out", scratch}, c.Args(folder), extra)...)
	if err != nil {
		return err
	}
	theirs, err := measure(ctx, &theirResult, *python, slices.Concat([]string{"bench/peer/reference.py"}, c.PeerArgs(folder), extra)...)
	if err != nil {
		return err
	}
	fmt.Printf("| %s | %.1f s | %.1f s | %.1fx | %.0f MiB | %.0f MiB | %.3f | %.3f |\n", c.Name, theirs.Seconds, ours.Seconds,
		theirs.Seconds/ours.Seconds, theirs.mebibytes, ours.mebibytes, theirResult.meanROCAUC(), ourResult.meanROCAUC())
	return nil
}
