package controllers

import (
	"cmp"
	"context"

	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// act carries out a plan, and notes in it what came of it. A fault in publishing does not keep a
// Job from starting, since a rerun is the cure for a damaged run.
func (r *reconciler) act(ctx context.Context, f *facts, p *plan) error {
	if err := cmp.Or(publish(ctx, f, p), r.replaceJobs(ctx, f, p)); err != nil {
		return err
	}
	if p.active != nil {
		return nil
	}
	// The list is good although a credential may not delete.
	if err := tidy(ctx, f, p); err != nil {
		p.state.message += "; old objects could not be deleted: " + err.Error()
	}
	return nil
}

// publish moves latest.json, and then describes whichever run it points to.
func publish(ctx context.Context, f *facts, p *plan) error {
	var moving, reading error
	pinned, owner := f.policy.Pin != "", f.selection.Owner()
	if !f.latest.Settled(owner, p.publish, pinned) {
		var latest ledger.Latest
		if latest, moving = f.ledger.Publish(ctx, owner, p.publish, pinned); moving == nil {
			f.latest = latest
		}
	}
	if run := f.run(f.latest.Run); run != nil {
		p.current = resultOf(run, f.ledger)
		p.current.List.Entries, reading = entriesOf(ctx, f, run)
		if p.held != nil {
			p.held.Difference = differenceOf(ctx, f, f.run(ledger.ID(p.held.Run)), run)
		}
	}
	return cmp.Or(moving, reading)
}

// tidy deletes the scratch objects of all runs but one that may be tried again, and old runs if asked.
func tidy(ctx context.Context, f *facts, p *plan) error {
	var unfinished []ledger.ID
	if f.order != nil && f.run(f.order.ID) == nil {
		unfinished = append(unfinished, f.order.ID)
	}
	err := f.ledger.Sweep(ctx, unfinished...)
	// A pin that names no run may be a slip for one that retention would take.
	if keep := f.selection.Spec.Publish.KeepRuns; err == nil && keep > 0 && p.publish != nil {
		err = f.ledger.Prune(ctx, int(keep), p.spare...)
	}
	return err
}
