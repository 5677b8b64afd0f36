// Package run joins storage to the engine: it fetches a snapshot, selects, and commits the run.
// [Local] and [Job] differ only in who names the run and who publishes it.
package run

import (
	"cmp"
	"context"
	"math"
	"runtime/debug"
	"time"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/report"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/version"
)

// attempt is one try at a run, or at a shard of one.
type attempt struct {
	source storage.Reader
	ledger *ledger.Ledger
	id     ledger.ID
	term   string
	spec   ledger.Spec
	inputs []ledger.Input
	policy ledger.Policy

	shard    *ledger.Shard  // nil for the step that writes the run
	offer    snapshot.Offer // set by a Job, whose snapshot must be new
	threads  int
	progress func(engine.Progress)
}

// prepared is an attempt whose snapshot has been read and checked.
type prepared struct {
	*engine.Study
	inputs []ledger.Input
	past   past
}

func (a attempt) prepare(ctx context.Context, latest ledger.Latest) (prepared, error) {
	copied, err := fetch(ctx, a.source, a.inputs)
	if err != nil {
		return prepared{}, err
	}
	defer copied.Close()
	past, err := a.recall(ctx, latest)
	if err != nil {
		return prepared{}, err
	}
	study, err := engine.Prepare(ctx, engine.Request{
		Cohort:      a.spec.Cohort,
		Selection:   a.spec.Selection,
		AsOf:        a.spec.AsOf,
		Source:      copied.Open,
		Earlier:     past.earlier,
		Threads:     a.threads,
		Progress:    a.progress,
		Checkpoints: a.ledger.Checkpoints(a.id, version.String()),
		MemoryLimit: memoryLimit(),
	})
	if err != nil {
		return prepared{}, err
	}
	past.checkAgainstLastExport(study, a.spec.Cohort.Path, copied.Inputs)
	return prepared{study, copied.Inputs, past}, nil
}

// make returns the committed run, or nil for a shard.
func (a attempt) make(ctx context.Context) (*ledger.Manifest, error) {
	latest, err := a.ledger.Latest(ctx)
	if err != nil {
		return nil, err
	}
	study, err := a.prepare(ctx, latest)
	if err != nil {
		return nil, err
	}
	if offer := a.offer; offer.Term != "" {
		runs, err := a.ledger.Runs(ctx)
		offer.Inputs, offer.RosterTerm = study.inputs, study.Cohort().RosterTerm
		if err := cmp.Or(err, offer.RequireNew(runs, latest)); err != nil {
			return nil, err
		}
	}
	if a.shard != nil {
		return nil, study.RunShard(ctx, a.shard.Index, a.shard.Count)
	}
	result, err := study.Run(ctx)
	if err != nil {
		return nil, err
	}
	result.Summary.Findings = append(result.Summary.Findings, study.past.findings...)
	files, err := result.Files()
	if err != nil {
		return nil, err
	}
	if files[ledger.ReportFile], err = report.Render(&result.Summary, a.policy.Adds(&result.Summary)...); err != nil {
		return nil, err
	}
	return a.ledger.Commit(ctx, ledger.Manifest{
		ID:             a.id,
		Term:           a.term,
		Created:        time.Now().UTC(),
		ProductVersion: version.String(),
		Spec:           a.spec,
		Inputs:         study.inputs,
		Earlier:        study.past.ids(),
		Run:            result.Summary,
	}, files)
}

// memoryLimit returns GOMEMLIMIT, which main derives from the container's limit, or 0 for none.
func memoryLimit() int64 {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		return limit
	}
	return 0
}
