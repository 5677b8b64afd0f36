package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	sheets "github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/report"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// paths times the steps around a selection through the Go packages, beside pandas and LightGBM.
func paths() table {
	t := table{name: "path", header: "| Step | Input | pandas or LightGBM | Ours | Speed |"}
	for _, rows := range []int{2000, 100_000} {
		t.cases = append(t.cases, comparison{strconv.Itoa(rows), func(ctx context.Context, scratch string) error { return flatPaths(ctx, scratch, rows) }})
	}
	for _, name := range []string{"midfield-j", "midfield-b"} {
		t.cases = append(t.cases, comparison{name, func(ctx context.Context, _ string) error { return historyPath(ctx, name) }})
	}
	return t
}

// step is our side of a row. Key names the peer's figure for the same work, if it has one.
type step struct {
	name, key string
	do        func() error
}

func printSteps(input string, theirs map[string]float64, steps ...step) error {
	for _, s := range steps {
		ours, err := timed(s.do)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		if peer, has := theirs[s.key]; has {
			fmt.Printf("| %s | %s | %.3f s | %.3f s | %.1fx |\n", s.name, input, peer, ours, peer/ours)
		} else {
			fmt.Printf("| %s | %s | | %.3f s | |\n", s.name, input, ours)
		}
	}
	return nil
}

func timed(do func() error) (float64, error) {
	start := time.Now()
	err := do()
	return time.Since(start).Seconds(), err
}

func inFolder(folder string) engine.Source {
	return func(_ context.Context, path string) ([]sheets.File, error) {
		content, err := os.ReadFile(filepath.Join(folder, path))
		return []sheets.File{sheets.Bytes(path, content)}, err
	}
}

func flatPaths(ctx context.Context, folder string, rows int) error {
	files, described := synthetic.Flat(rows, 92, 2)
	if err := os.WriteFile(filepath.Join(folder, described.Path), files[described.Path], 0o600); err != nil {
		return err
	}
	var theirs map[string]float64
	if _, err := measure(ctx, &theirs, *python, "bench/peer/paths.py", "flat", folder, strconv.Itoa(rows/10)); err != nil {
		return err
	}
	source := inFolder(folder)
	result, err := engine.Run(ctx, engine.Request{Cohort: described, Source: source, Selection: spec.Selection{
		Learners: []string{"gbdt-leafwise"}, Grids: map[string]spec.Grid{"gbdt-leafwise": {"trees": {300}}},
	}})
	if err != nil {
		return err
	}
	// With no outcome to read, every row is scored. A tenth of them are listed.
	result.Model.Layout.Outcome, result.Model.Groups[""].Threshold, result.Model.Capacity = spec.Outcome{}, 0, "10%"

	var ranking *listing.Ranking
	return printSteps(fmt.Sprintf("%d × 92", rows), theirs,
		step{"Reading and scoring, 300 trees", "score", func() (err error) {
			if ranking, _, err = engine.Score(ctx, result.Model, engine.Roster{Source: source, Path: described.Path, Whole: true}); err == nil && len(ranking.Students) != rows {
				return fmt.Errorf("scored %d of %d rows", len(ranking.Students), rows)
			}
			return err
		}},
		step{"SHAP for a tenth", "shap", func() error { return engine.Explain(ctx, ranking) }},
		step{"Writing the model and lists", "", func() error { _, err := result.Files(); return err }},
		step{"Writing the report", "", func() error { _, err := report.Render(&result.Summary); return err }},
	)
}

func historyPath(ctx context.Context, name string) error {
	folder := filepath.Join(*data, name)
	var theirs map[string]float64
	if _, err := measure(ctx, &theirs, *python, "bench/peer/paths.py", "history", folder); err != nil {
		return err
	}
	example, err := resource.Load("examples/midfield.yaml")
	if err != nil {
		return err
	}
	return printSteps(name, theirs, step{"Building history rows, with our checks", "history", func() error {
		_, err := engine.Prepare(ctx, engine.Request{Cohort: example.Spec.Cohort, Source: inFolder(folder)})
		return err
	}})
}
