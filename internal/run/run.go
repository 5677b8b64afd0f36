// Package run joins storage to the engine: it fetches a snapshot, selects, and commits the run.
// [Local] and [Job] differ only in who names the run and who publishes it.
package run

import (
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
	policy ledger.Policy

	shard *ledger.Shard // nil for the step that writes the run
	// offer is the term, the spec and the inputs. With needNew, a snapshot that another term has had is refused.
	offer    snapshot.Offer
	needNew  bool
	trial    bool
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
	copied, err := fetch(ctx, a.source, a.offer.Inputs)
	if err != nil {
		return prepared{}, err
	}
	defer copied.Close()
	past, err := a.recall(ctx, latest)
	if err != nil {
		return prepared{}, err
	}
	study, err := engine.Prepare(ctx, engine.Request{
		Cohort:      a.offer.Spec.Cohort,
		Selection:   a.offer.Spec.Selection,
		AsOf:        a.offer.Spec.AsOf,
		On:          a.offer.Spec.On,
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
	past.checkAgainstLastExport(study, a.offer.Spec.Cohort.Path, copied.Inputs)
	return prepared{study, copied.Inputs, past}, nil
}

func (a attempt) requireNew(ctx context.Context, latest ledger.Latest, read []ledger.Input, rosterTerm string) error {
	if a.offer.Spec.AsOf != "" && latest.PastRoster(rosterTerm, a.offer.Spec.Cohort) != "" {
		return nil // A past term was asked for. Its run is written, and never published.
	}
	runs, err := a.ledger.Runs(ctx)
	if err != nil {
		return err
	}
	a.offer.Inputs, a.offer.RosterTerm = read, rosterTerm
	return a.offer.RequireNew(runs, latest)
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
	if a.needNew {
		if err := a.requireNew(ctx, latest, study.inputs, study.Cohort().RosterTerm); err != nil {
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
	result.Run, result.Created = string(a.id), time.Now().UTC()
	files, err := result.Files()
	if err != nil {
		return nil, err
	}
	if files[ledger.ReportFile], err = report.Render(&result.Summary, a.policy.Adds(&result.Summary)...); err != nil {
		return nil, err
	}
	return a.ledger.Commit(ctx, ledger.Manifest{
		ID:             a.id,
		Term:           a.offer.Term,
		Created:        result.Created,
		ProductVersion: version.String(),
		Spec:           a.offer.Spec,
		Inputs:         study.inputs,
		Earlier:        study.past.ids(),
		Trial:          a.trial,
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
