package controllers

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// facts is all that a decision rests on. After a fault it holds what was seen before it.
type facts struct {
	selection *v1alpha1.DropoutSelection
	now       time.Time

	calendar   calendar.Calendar
	term, next *calendar.Term

	jobs []job

	bucket bucket
	ledger *ledger.Ledger
	latest ledger.Latest
	runs   []*ledger.Manifest
	spec   ledger.Spec
	policy ledger.Policy

	// order is the run that the snapshot calls for now. If the snapshot was looked for and there is
	// none, noSnapshot says why.
	order      *dispatch.Order
	noSnapshot error
	progress   ledger.Progress
}

func (f *facts) close() {
	if f.bucket != nil {
		f.bucket.Close()
	}
}

func (f *facts) run(id ledger.ID) *ledger.Manifest {
	return f.newest(func(run *ledger.Manifest) bool { return run.ID == id })
}

func (f *facts) newest(matches func(*ledger.Manifest) bool) *ledger.Manifest {
	if i := slices.IndexFunc(f.runs, matches); i >= 0 {
		return f.runs[i]
	}
	return nil
}

// observe reads the Jobs before the bucket, so that a Job seen to be complete has its run there.
func (r *reconciler) observe(ctx context.Context, selection *v1alpha1.DropoutSelection) (*facts, error) {
	f := &facts{selection: selection, now: r.clock.Now(), spec: resource.Spec(selection), policy: resource.Policy(selection)}
	if err := cmp.Or(f.readCalendar(), selection.Spec.Cohort.Validate(), selection.Spec.Selection.Validate()); err != nil {
		return f, stalled(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	var err error
	if f.jobs, err = r.jobsOf(ctx, selection); err != nil {
		return f, apiFault("reading the Jobs", err)
	}
	connection, credentials, err := r.access(ctx, selection)
	if err != nil {
		return f, err
	}
	if f.bucket, err = r.open(connection, credentials); err != nil {
		return f, err
	}
	f.ledger = ledger.New(f.bucket, selection.Prefix())
	if f.latest, err = f.ledger.Claim(ctx, selection.Owner()); err != nil {
		return f, err
	}
	if f.runs, err = f.ledger.Runs(ctx); err != nil {
		return f, err
	}
	if f.term == nil {
		return f, nil
	}
	f.keepLastRerun()
	if f.done() != nil && !f.followsSnapshot() {
		return f, nil
	}
	return f, f.readSnapshot(ctx, connection)
}

func (f *facts) readCalendar() (err error) {
	if f.calendar, err = calendar.New(f.selection.Spec.Schedule); err != nil {
		return err
	}
	if term, begun := f.calendar.Current(f.now); begun {
		f.term, f.policy.Wanted = &term, ledger.Series(term.Name, f.spec)
	}
	if next, follows := f.calendar.Next(f.now); follows {
		f.next = &next
	}
	return nil
}

// keepLastRerun takes a missing request from the bucket. An annotation set by hand is not in the
// manifest, and its loss in a restore must not bring back the list that the rerun replaced.
func (f *facts) keepLastRerun() {
	if f.spec.Rerun == "" && len(f.runs) > 0 {
		f.spec.Rerun = cmp.Or(f.run(f.latest.Standing().Run), f.runs[0]).Spec.Rerun
		f.policy.Wanted = ledger.Series(f.term.Name, f.spec)
	}
}

// frequent reports whether a term begins in each of the next twelve months, as academic ones do not.
func (f *facts) frequent() bool {
	start := f.term.Start
	for ahead := range time.Month(12) {
		month := time.Date(start.Year(), start.Month()+ahead+1, 1, 0, 0, 0, 0, start.Location())
		if term, follows := f.calendar.Next(month.Add(-time.Second)); !follows || !term.Start.Before(month.AddDate(0, 1, 0)) {
			return false
		}
	}
	return true
}

// readSnapshot pins the snapshot's objects without downloading them. A missing snapshot is a fact
// and no fault, because pins and approvals go on without it.
func (f *facts) readSnapshot(ctx context.Context, connection storage.Connection) error {
	inputs, err := f.deliveredInputs(ctx)
	if badinput.Is(err) {
		f.noSnapshot = err
		return nil
	}
	if err != nil {
		return err
	}
	f.order = &dispatch.Order{
		Connection: connection, Prefix: f.selection.Prefix(),
		ID: ledger.NewID(f.term.Name, f.spec, inputs), Term: f.term.Name, Spec: f.spec, Inputs: inputs,
		Frequent: f.frequent(), Policy: f.policy,
	}
	if f.followsSnapshot() {
		f.policy.Wanted = string(f.order.ID)
	}
	if slices.ContainsFunc(f.jobs, func(j job) bool { return !j.finished() }) {
		f.progress, err = f.ledger.Progress(ctx, f.order.ID)
	}
	return err
}

func (f *facts) deliveredInputs(ctx context.Context) ([]ledger.Input, error) {
	if marker := f.selection.Spec.Snapshot.Marker; marker != "" {
		key, err := snapshot.Expand(marker, f.term.Name)
		if err == nil {
			_, err = f.bucket.Stat(ctx, key)
		}
		if err != nil {
			return nil, err
		}
	}
	return snapshot.Resolve(ctx, f.bucket, f.selection.Spec.Cohort, f.term.Name)
}
