package run

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// Request is a run from the command line.
type Request struct {
	Source storage.Reader
	Ledger *ledger.Ledger
	// Term names the run and fills {term}. It defaults to Spec.AsOf.
	Term string
	Spec ledger.Spec
	// Policy holds the gates, approvals and pin, if any.
	Policy ledger.Policy
	// Threads is 0 for all cores.
	Threads  int
	Progress func(engine.Progress)
}

// Result is what became of a request.
type Result struct {
	Manifest *ledger.Manifest
	// Reused is true when the same spec had been run on the same files, so nothing was trained.
	Reused bool
	// Holds says why the run was not published.
	Holds []summary.Finding
}

// Local runs on the files as they are now, and publishes the run unless it is held. It stops at
// once in a prefix that a resource owns.
func Local(ctx context.Context, request Request) (Result, error) {
	if _, err := request.Ledger.Claim(ctx, ""); err != nil {
		return Result{}, err
	}
	try, err := request.attempt(ctx)
	if err != nil {
		return Result{}, err
	}
	run, err := request.Ledger.Manifest(ctx, try.id)
	reused := run != nil
	if reused {
		err = request.Ledger.Verify(ctx, run)
	} else if err == nil {
		run, err = try.make(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if err := request.Ledger.Clear(ctx, try.id); err != nil {
		return Result{}, err
	}
	return Result{run, reused, request.Policy.Holds(run)}, publish(ctx, request.Ledger, request.Policy, run)
}

// Check reads and checks what [Local] would, earlier runs included, and writes nothing.
func Check(ctx context.Context, request Request) (*engine.Study, []summary.Finding, error) {
	try, err := request.attempt(ctx)
	if err != nil {
		return nil, nil, err
	}
	latest, err := request.Ledger.Latest(ctx)
	denied := errors.Is(err, storage.ErrDenied) // whoever prepares an export may have keys for that alone
	if err != nil && !denied {
		return nil, nil, err
	}
	study, err := try.prepare(ctx, latest)
	if err != nil {
		return nil, nil, err
	}
	if denied {
		study.past.notConsulted("no earlier run was consulted, because these keys may not read the results")
	}
	return study.Study, slices.Concat(study.Findings(), study.past.findings), nil
}

func (r Request) attempt(ctx context.Context) (attempt, error) {
	term := cmp.Or(r.Term, r.Spec.AsOf)
	inputs, err := snapshot.Resolve(ctx, r.Source, r.Spec.Cohort, term)
	return attempt{
		source: r.Source, ledger: r.Ledger, id: ledger.NewID(term, r.Spec, inputs), term: term, spec: r.Spec, inputs: inputs,
		policy: r.Policy, threads: r.Threads, progress: r.Progress,
	}, err
}

func publish(ctx context.Context, to *ledger.Ledger, policy ledger.Policy, run *ledger.Manifest) error {
	latest, err := to.Latest(ctx)
	if err != nil {
		return err
	}
	runs, others := []*ledger.Manifest{run}, []ledger.ID{policy.Pin}
	if latest.Pinned {
		others = append(others, latest.Run, latest.BeforePin.Run)
	}
	for _, id := range others {
		other, err := to.Manifest(ctx, id)
		if err != nil {
			return err
		}
		if other != nil {
			runs = append(runs, other)
		}
	}
	policy.Wanted = string(run.ID)
	chosen, err := policy.Choose(runs, latest)
	if err == nil {
		_, err = to.Publish(ctx, "", chosen, policy.Pin != "")
	}
	return err
}
