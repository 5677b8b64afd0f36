package main

import (
	"context"
	"fmt"
	"os"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// shards projects what more nodes would gain, from each shard's time on one thread.
func shards() table {
	t := table{name: "shard", header: "| Run | 4 nodes | 16 nodes |"}
	for _, run := range []struct {
		name      string
		rows      int
		selection spec.Selection
	}{
		{"`university-study`, 5,000 rows", 5000, spec.Selection{Preset: spec.UniversityStudy}},
		{"`university-study`, 1,000 rows, 10 seeds", 1000, spec.Selection{Preset: spec.UniversityStudy, Repeats: 10}},
	} {
		t.cases = append(t.cases, comparison{run.name, func(ctx context.Context, scratch string) error {
			alone, shared, err := project(ctx, scratch, run.rows, run.selection, 4, 16)
			if err == nil {
				fmt.Printf("| %s | %.1fx | %.1fx |\n", run.name, alone.Seconds/shared[0].Seconds, alone.Seconds/shared[1].Seconds)
			}
			return err
		}})
	}
	return t
}

func projectEightNodes(ctx context.Context, scratch string) error {
	for _, thousands := range []int{60, 200} {
		alone, shared, err := project(ctx, scratch, 1000*thousands, spec.Selection{}, 8)
		if err != nil {
			return err
		}
		printSpeed(fmt.Sprintf("`recommended` on 8 nodes, projected, %d,000 rows", thousands), "One node", alone, shared[0])
	}
	return nil
}

// project returns the cost of a run on one node, and on each number of nodes. There it takes as long as
// the slowest shard and the last Job together, and each of them reads the snapshot.
func project(ctx context.Context, scratch string, rows int, selection spec.Selection, nodes ...int) (alone cost, shared []cost, err error) {
	files, described := synthetic.Flat(rows, 92, 1)
	if err := writeAll(scratch, files); err != nil {
		return alone, nil, err
	}
	request := engine.Request{Cohort: described, Selection: selection, Threads: 1, Source: inFolder(scratch)}
	run := func() error { _, err := engine.Run(ctx, request); return err }
	if alone, err = measureHere(run); err != nil {
		return alone, nil, err
	}
	for _, count := range nodes {
		folder, err := os.MkdirTemp(scratch, "bucket")
		if err != nil {
			return alone, nil, err
		}
		request.Checkpoints = ledger.New(storage.Folder(folder), "").Checkpoints("bench", "")
		first, err := measureShards(ctx, request, count)
		if err != nil {
			return alone, nil, err
		}
		last, err := measureHere(run)
		if err != nil {
			return alone, nil, err
		}
		shared = append(shared, cost{Seconds: first.Seconds + last.Seconds, CPU: first.CPU + last.CPU})
	}
	return alone, shared, nil
}

// measureShards runs them one after the other, and returns the slowest one's seconds and the CPU of all.
func measureShards(ctx context.Context, request engine.Request, count int) (all cost, _ error) {
	for index := range count {
		one, err := measureHere(func() error {
			study, err := engine.Prepare(ctx, request)
			if err != nil {
				return err
			}
			return study.RunShard(ctx, index, count)
		})
		if err != nil {
			return all, err
		}
		all = cost{Seconds: max(all.Seconds, one.Seconds), CPU: all.CPU + one.CPU}
	}
	return all, nil
}
