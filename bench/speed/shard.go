package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	sheets "github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// shards times each task on one thread, and projects from those times what more nodes would gain.
func shards() table {
	t := table{name: "shard", header: "| Run | Tasks | Serial share | Longest of 4 shards, over their mean | 4 nodes | 16 nodes | 64 nodes |"}
	for _, run := range []struct {
		name      string
		rows      int
		selection spec.Selection
	}{
		{"`recommended`, 60,000 rows", 60_000, spec.Selection{}},
		{"`university-study`, 5,000 rows", 5000, spec.Selection{Preset: spec.UniversityStudy}},
		{"`university-study`, 1,000 rows, 10 seeds", 1000, spec.Selection{Preset: spec.UniversityStudy, Repeats: 10}},
	} {
		t.cases = append(t.cases, comparison{run.name, func(ctx context.Context, scratch string) error {
			files, described := synthetic.Flat(run.rows, 92, 1)
			times, err := timeTasks(ctx, engine.Request{
				Cohort: described, Selection: run.selection, Threads: 1,
				Checkpoints: ledger.New(storage.Folder(scratch), "").Checkpoints("bench", ""),
				Source: func(_ context.Context, path string) ([]sheets.File, error) {
					return []sheets.File{sheets.Bytes(path, files[path])}, nil
				},
			})
			if err != nil {
				return err
			}
			tasks := floats.Sum(times.tasks)
			whole := times.reading + tasks + times.final
			fmt.Printf("| %s | %d | %.0f%% | %.2f |", run.name, len(times.tasks), 100*(1-tasks/whole), times.longestShard(4)/(tasks/4))
			for _, nodes := range []int{4, 16, 64} {
				// The shards and the last Job each read the snapshot.
				fmt.Printf(" %.1fx |", whole/(2*times.reading+times.longestShard(nodes)+times.final))
			}
			fmt.Println()
			return nil
		}})
	}
	return t
}

// taskTimes are in seconds.
type taskTimes struct {
	reading, final float64
	tasks          []float64
}

func timeTasks(ctx context.Context, request engine.Request) (times taskTimes, err error) {
	var ends []time.Time
	request.Progress = func(engine.Progress) { ends = append(ends, time.Now()) }
	var study *engine.Study
	if times.reading, err = timed(func() (err error) { study, err = engine.Prepare(ctx, request); return err }); err != nil {
		return times, err
	}
	ends = nil
	if err := study.RunShard(ctx, 0, 1); err != nil {
		return times, err
	}
	for i, end := range ends[1:] {
		times.tasks = append(times.tasks, end.Sub(ends[i]).Seconds())
	}
	times.final, err = timed(func() error { _, err := study.Run(ctx); return err })
	return times, err
}

func (t taskTimes) longestShard(count int) float64 {
	each := make([]float64, count)
	for i := range each {
		each[i] = floats.Sum(t.tasks[len(t.tasks)*i/count : len(t.tasks)*(i+1)/count])
	}
	return slices.Max(each)
}
