package controllers

import (
	"cmp"
	"context"
	"errors"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// untidy marks a message, until a later look succeeds.
const untidy = "; old objects could not be deleted: "

// act carries out a plan, and notes in it what came of it. A fault in publishing does not keep a
// Job from starting, since a rerun is the cure for a damaged run.
func (r *reconciler) act(ctx context.Context, f *facts, p *plan) error {
	if err := cmp.Or(publish(ctx, f, p), r.replaceJobs(ctx, f, p)); err != nil {
		return err
	}
	if p.active != nil {
		return nil
	}
	if p.damage != nil {
		return stalled(v1alpha1.ReasonStorageError, "%v, or request a rerun", p.damage)
	}
	// The list is good although a credential may not delete.
	if err := tidy(ctx, f, p); err != nil {
		p.state.message += untidy + err.Error()
	}
	return nil
}

// publish moves latest.json, and then describes and mirrors whichever run it points to.
func publish(ctx context.Context, f *facts, p *plan) error {
	var moving, reading error
	f.latest, moving = f.ledger.Publish(ctx, f.latest, f.change(*p))
	if run := f.run(f.latest.Run); run != nil {
		p.current = resultOf(run, f.ledger)
		reading = f.ledger.Verify(ctx, run, ledger.ListFile, ledger.WorkbookFile)
		if errors.Is(reading, ledger.ErrDamaged) {
			p.damage = reading
			return moving
		}
		if reading == nil {
			p.current.List.Entries, reading = entriesOf(ctx, f, run)
		}
		if p.held != nil {
			p.held.Difference = differenceOf(ctx, f, f.run(ledger.ID(p.held.Run)), run)
		}
	}
	if err := cmp.Or(moving, reading); err != nil || f.latest.Holder() != f.selection.Owner() {
		return err
	}
	err := f.ledger.Mirror(ctx, f.run(f.latest.Run))
	f.inPlace = err == nil
	if errors.Is(err, ledger.ErrDamaged) {
		p.damage, err = err, nil
	}
	return err
}

// tidy deletes the scratch objects of all runs but one that may be tried again, a claim that guards
// nothing, and old runs if asked.
func tidy(ctx context.Context, f *facts, p *plan) error {
	if f.latest.Holder() == "" {
		return nil
	}
	var unfinished []ledger.ID
	if f.order != nil && f.run(f.order.ID) == nil {
		unfinished = append(unfinished, f.order.ID)
	}
	err := f.ledger.Sweep(ctx, unfinished...)
	if err == nil && len(f.runs) == 0 && p.start == nil {
		return f.ledger.Release(ctx, f.latest, f.selection.Owner())
	}
	// A pin that names no run may be a slip for one that retention would take.
	if keep := f.selection.Spec.Publish.KeepRuns; err == nil && keep > 0 && p.publish != nil && !f.glancing {
		err = f.ledger.Prune(ctx, int(keep), p.spare...)
	}
	return err
}
