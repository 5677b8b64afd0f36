package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dropout-operator/dropout-operator/bench/internal/cohorts"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/linear"
)

// lassoPaths compares the lasso's whole path with glmnet's, on all labelled rows and one thread.
func lassoPaths() table {
	t := table{name: "lasso", header: "| Cohort | glmnet | Ours | Speed |"}
	for _, c := range cohorts.All {
		t.cases = append(t.cases, comparison{c.Name, func(ctx context.Context, _ string) error { return compareLasso(ctx, c, *data) }})
	}
	t.cases = append(t.cases, comparison{wide.name, func(ctx context.Context, scratch string) error {
		c, err := wide.write(scratch)
		if err != nil {
			return err
		}
		return compareLasso(ctx, c, scratch)
	}})
	return t
}

func compareLasso(ctx context.Context, c cohorts.Cohort, folder string) error {
	var theirs float64
	outcome := c.Spec.Outcome
	args := []string{"bench/peer/lasso.R", filepath.Join(folder, c.Spec.Path), cmp.Or(c.Separator, ","), outcome.Column, outcome.Dropout[0]}
	if _, err := measure(ctx, &theirs, *rscript, slices.Concat(args, outcome.Unresolved, c.Spec.Exclude)...); err != nil {
		return err
	}
	loaded, err := c.Load(ctx, folder)
	if err != nil {
		return err
	}
	x, _, err := loaded.Frame.Dictionary(loaded.Labelled).Encode(loaded.Frame, loaded.Labelled)
	if err != nil {
		return err
	}
	ours, err := timed(func() error {
		_, err := linear.Lasso.Fit(ctx, &dataset.Dataset{Matrix: x, Left: dataset.Gather(loaded.Left, loaded.Labelled)}, []learn.Setting{{"step": 50}}, 0)
		return err
	})
	fmt.Printf("| %s | %.3f s | %.3f s | %.1fx |\n", c.Name, theirs, ours, theirs/ours)
	return err
}
