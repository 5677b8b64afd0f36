package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/bench/internal/cohorts"
	"github.com/dropout-operator/dropout-operator/bench/internal/peer"
)

// loneLearners compares each learner with its library: one setting, one fold, one thread.
func loneLearners() table {
	t := table{name: "learner", header: "| Cohort | Learner | Library | Ours | Speed | ROC AUC, library | Ours |"}
	for _, c := range cohorts.All {
		t.cases = append(t.cases, comparison{c.Name, func(ctx context.Context, _ string) error {
			var theirs peer.Run
			if _, err := measure(ctx, &theirs, *python, append([]string{"bench/peer/quality.py", "--lone"}, c.PeerArgs(*data)...)...); err != nil {
				return err
			}
			loaded, err := c.Load(ctx, *data)
			if err != nil {
				return err
			}
			folds, err := theirs.Folds(loaded)
			if err != nil {
				return err
			}
			results, err := theirs.Repeat(ctx, loaded, folds[0], 0)
			for _, name := range slices.Sorted(maps.Keys(results)) {
				ours, library := results[name], theirs.Leaderboard[name]
				fmt.Printf("| %s | `%s` | %.3f s | %.3f s | %.1fx | %.3f | %.3f |\n", c.Name, strings.TrimSuffix(name, "+none"),
					library.Seconds, ours.Seconds, library.Seconds/ours.Seconds, library.ROCAUC, ours.ROCAUC)
			}
			return err
		}})
	}
	return t
}
