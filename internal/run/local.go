package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// BehindCheck names the finding against a run that is older than the published list.
const BehindCheck = "earlier-term"

// Request is a run from the command line.
type Request struct {
	Source storage.Reader
	Ledger *ledger.Ledger
	// Term names the run and fills {term}. It defaults to Spec.AsOf.
	Term string
	// Schedule is the one that Term comes from, if any.
	Schedule calendar.Calendar
	// Refreshes are that schedule's too.
	Refreshes calendar.Refreshes
	Spec      ledger.Spec
	// Marker is an object without which the snapshot is not complete, if any.
	Marker string
	// Policy holds the gates, approvals and pin, if any.
	Policy ledger.Policy
	// KeepRuns is how many runs to keep, or 0 for all.
	KeepRuns int
	// Trial writes the run and changes nothing else.
	Trial bool
	// Threads is 0 for all cores.
	Threads  int
	Progress func(engine.Progress)
}

// Result is what became of a request.
type Result struct {
	Manifest *ledger.Manifest
	// Reused is true when the same spec had been run on the same files, so nothing was trained.
	Reused bool
	// Holds says why the run may not be published.
	Holds []summary.Finding
	// Latest is what is published now.
	Latest ledger.Latest
	// UnknownApprovals name no run.
	UnknownApprovals []ledger.ID
}

// Local runs on the files as they are now, and publishes the run unless it is held, a trial, or
// older than the published list. It stops at once in a prefix that a resource owns.
func Local(ctx context.Context, request Request) (Result, error) {
	book := request.Ledger
	latest, err := unowned(ctx, book)
	if err != nil {
		return Result{}, err
	}
	try, err := request.attempt(ctx, latest)
	if err != nil {
		return Result{}, err
	}
	if request.Marker != "" && !request.Trial {
		var earlier []ledger.Input
		if snapshot.Overwritten(try.offer.Spec) {
			earlier = try.offer.Inputs
		}
		if err := snapshot.RequireMarkerLast(ctx, request.Source, request.Marker, try.offer.Term, earlier); err != nil {
			return Result{}, fmt.Errorf("snapshot.marker says that the export is not complete: %w", err)
		}
	}
	run, err := book.Manifest(ctx, try.id)
	reused := run != nil
	switch {
	case reused && run.Trial && try.needNew && !latest.Log.Earned(run.ID):
		err = cmp.Or(book.Verify(ctx, run), try.requireNew(ctx, latest, run.Inputs, run.Cohort.RosterTerm))
	case reused:
		err = book.Verify(ctx, run)
	case err == nil:
		run, err = try.make(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if err := cmp.Or(book.Clear(ctx, try.id), book.ClearPartial(ctx)); err != nil {
		return Result{}, err
	}
	result := Result{Manifest: run, Reused: reused, Holds: try.policy.Holds(run), Latest: latest}
	if request.Trial {
		return result, nil
	}
	return request.publish(ctx, try.policy, result)
}

func unowned(ctx context.Context, book *ledger.Ledger) (ledger.Latest, error) {
	latest, err := book.Latest(ctx)
	if err != nil {
		return latest, err
	}
	return book.Claim(ctx, latest, "", "")
}

// Check reads and checks what [Local] would, earlier runs included, and writes nothing.
func Check(ctx context.Context, request Request) (*engine.Study, []summary.Finding, error) {
	latest, err := request.Ledger.Latest(ctx)
	denied := errors.Is(err, storage.ErrDenied) // whoever prepares an export may have keys for that alone
	if denied {
		request.Schedule = nil
	} else if err != nil {
		return nil, nil, err
	}
	try, err := request.attempt(ctx, latest)
	if err != nil {
		return nil, nil, err
	}
	study, err := try.prepare(ctx, latest)
	if err == nil && try.needNew {
		err = try.requireNew(ctx, latest, study.inputs, study.Cohort().RosterTerm)
	}
	if err != nil {
		return nil, nil, err
	}
	if denied {
		study.past.notConsulted("no earlier run was consulted, because these keys may not read the results")
	}
	behind := cmp.Or(latest.PastTerm(try.offer.Term, try.policy.Present), latest.PastRoster(study.Cohort().RosterTerm, request.Spec.Cohort))
	return study.Study, slices.Concat(study.Findings(), study.past.findings, heldAsBehind(behind)), nil
}

func heldAsBehind(why string) []summary.Finding {
	if why == "" {
		return nil
	}
	return []summary.Finding{{Check: BehindCheck, Holds: true, Message: why + "; use --no-publish for a trial, or publish.pin to go back"}}
}

// attempt reads the request as the operator reads a resource: against what the prefix remembers.
func (r Request) attempt(ctx context.Context, latest ledger.Latest) (attempt, error) {
	r.Spec.Rerun = cmp.Or(r.Spec.Rerun, latest.Seen.Rerun)
	present, scheduled := ledger.Present{Term: calendar.Term{Name: cmp.Or(r.Term, r.Spec.AsOf)}}, r.Term != "" && r.Schedule != nil
	if scheduled {
		runs, err := r.Ledger.Runs(ctx)
		if err != nil {
			return attempt{}, err
		}
		present = latest.Present(r.Schedule, calendar.Term{Name: r.Term, Start: r.Schedule.Start(r.Term)}, time.Time{}, runs)
		r.Spec.Refresh = latest.RefreshDue(present, r.Refreshes.Latest(present.Term, time.Now()))
	}
	r.Policy.Present = present
	inputs, err := snapshot.Resolve(ctx, r.Source, r.Spec.Cohort, present.Name)
	return attempt{
		source: r.Source, ledger: r.Ledger, id: ledger.NewID(present.Name, r.Spec, inputs), policy: r.Policy,
		offer: snapshot.Offer{
			Term: present.Name, FormerNames: present.FormerNames, Spec: r.Spec, Inputs: inputs,
			Frequent: scheduled && calendar.Frequent(r.Schedule, present.Start),
		},
		needNew: scheduled && !r.Trial, trial: r.Trial, threads: r.Threads, progress: r.Progress,
	}, err
}

// publish looks at the prefix afresh, since training takes a while.
func (r Request) publish(ctx context.Context, policy ledger.Policy, result Result) (Result, error) {
	book, run := r.Ledger, result.Manifest
	latest, err := unowned(ctx, book)
	if err != nil {
		return result, err
	}
	named := []ledger.ID{run.ID, policy.Pin, latest.Run, latest.BeforePin.Run}
	runs, err := book.Manifests(ctx, slices.Concat(named, policy.Approved)...)
	if err != nil {
		return result, err
	}
	policy.Wanted = string(run.ID)
	chosen, err := policy.Choose(runs, latest)
	if err != nil {
		return result, err
	}
	if result.Latest, err = book.Publish(ctx, latest, ledger.Change{Run: chosen, Policy: policy, At: time.Now()}); err != nil {
		return result, err
	}
	if at := slices.IndexFunc(runs, func(run *ledger.Manifest) bool { return run.ID == result.Latest.Run }); at >= 0 {
		err = book.Mirror(ctx, runs[at])
	} else {
		err = book.Mirror(ctx, nil)
	}
	// A run that was published before and is damaged now must not hide why this one is held.
	if err != nil && (result.Latest.Run == run.ID || !errors.Is(err, ledger.ErrDamaged)) {
		return result, err
	}
	result.UnknownApprovals = policy.Unknown(runs, latest.Log)
	if result.Latest.Standing().Run == run.ID {
		result.Holds = nil
	} else if policy.Pin != run.ID {
		result.Holds = append(result.Holds, heldAsBehind(latest.Behind(run, policy.Present))...)
	}
	seen := latest.Seen
	seen.Rerun = run.Spec.Rerun
	if err := book.Remember(ctx, latest, seen); err != nil || r.KeepRuns == 0 || chosen == nil {
		return result, err
	}
	return result, book.Prune(ctx, r.KeepRuns, run.ID, policy.Pin)
}
