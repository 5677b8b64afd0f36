package controllers

import (
	"cmp"
	"context"
	"slices"
	"strings"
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
	refreshes  calendar.Refreshes
	// pastTerm says why there is no term although one has begun: the list is beyond it.
	pastTerm string

	jobs []job

	bucket bucket
	ledger *ledger.Ledger
	latest ledger.Latest
	// inPlace is true once latest.json and the published folder are known to follow the log.
	inPlace bool
	// runs are all that are kept, newest first, or only a few while glancing.
	runs     []*ledger.Manifest
	glancing bool
	spec     ledger.Spec
	policy   ledger.Policy

	// order is the run that the snapshot calls for now. If the snapshot was looked for and there is
	// none, noSnapshot says why.
	order      *dispatch.Order
	noSnapshot error
	progress   ledger.Progress
}

func newFacts(selection *v1alpha1.DropoutSelection, now time.Time) *facts {
	return &facts{selection: selection, now: now, spec: resource.Spec(selection), policy: resource.Policy(selection)}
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
	f := newFacts(selection, r.clock.Now())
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
	return f, f.readBucket(ctx, connection, r.Options)
}

func (f *facts) readBucket(ctx context.Context, connection storage.Connection, options Options) (err error) {
	f.ledger = ledger.New(f.bucket, f.selection.Prefix())
	if f.latest, err = f.ledger.Latest(ctx); err != nil {
		return err
	}
	if idle, err := f.glance(ctx, connection, options); idle || err != nil {
		return err
	}
	if f.latest, err = f.ledger.Claim(ctx, f.latest, f.selection.Owner(), f.selection.FormerOwner()); err != nil {
		return err
	}
	if f.runs, err = f.ledger.Runs(ctx); err != nil {
		return err
	}
	if err := f.ledger.Remember(ctx, f.latest, f.seen()); err != nil {
		return err
	}
	return f.findWanted(ctx, connection)
}

func (f *facts) readCalendar() (err error) {
	if f.calendar, err = calendar.New(f.selection.Spec.Schedule); err != nil {
		return err
	}
	if f.refreshes, err = calendar.NewRefreshes(f.selection.Spec.Schedule); err != nil {
		return err
	}
	if term, begun := f.calendar.Current(f.now); begun {
		f.spec.Refresh = f.refreshes.Latest(term, f.now)
		f.term, f.policy.Present.Term, f.policy.Wanted = &term, term, ledger.Series(term.Name, f.spec)
	}
	if next, follows := f.calendar.Next(f.now); follows {
		f.next = &next
	}
	return nil
}

// seen adds to what the prefix remembers. An annotation set by hand is not in the manifest, and its
// loss must neither stop the rerun nor bring back the list that the rerun replaced.
func (f *facts) seen() ledger.Seen {
	seen, cron := f.latest.Seen, ""
	seen.Rerun = cmp.Or(f.selection.Rerun(), seen.Rerun)
	if seen.Rerun == "" && !f.latest.Logged() && len(f.runs) > 0 { // The runs can be older than the memory.
		seen.Rerun = cmp.Or(f.run(f.latest.Standing().Run), f.runs[0]).Spec.Rerun
	}
	if f.calendar.Recurs() {
		cron = strings.TrimSpace(f.selection.Spec.Schedule.Cron + " " + f.selection.Spec.Schedule.TimeZone)
	}
	if cron != seen.Cron {
		seen.Cron, seen.CronSince = cron, f.now.UTC()
	}
	return seen
}

// findWanted settles the term and the run that it should have, in the light of the bucket.
func (f *facts) findWanted(ctx context.Context, connection storage.Connection) error {
	seen := f.seen()
	current, _ := f.calendar.Current(f.now)
	present := f.latest.Present(f.calendar, current, seen.CronSince, f.runs)
	f.policy.Present, f.pastTerm = present, f.latest.PastTerm(present.Name, present)
	if f.term == nil || f.pastTerm != "" {
		f.term, f.policy.Wanted = nil, ""
		return nil
	}
	f.term, f.spec.Rerun = &present.Term, seen.Rerun
	f.spec.Refresh = f.latest.RefreshDue(present, f.refreshes.Latest(present.Term, f.now))
	f.policy.Wanted = ledger.Series(present.Name, f.spec)
	for _, name := range present.FormerNames {
		renamed := *f
		renamed.policy.Wanted = ledger.Series(name, f.spec)
		if f.done() == nil && renamed.done() != nil {
			f.policy.Wanted = renamed.policy.Wanted
		}
	}
	if f.done() != nil && !f.followsSnapshot() {
		return nil
	}
	return f.readSnapshot(ctx, connection)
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
	if refresh, found := f.overtaken(inputs); found {
		f.spec.Refresh = refresh
		f.policy.Wanted = string(ledger.NewID(f.term.Name, f.spec, inputs))
	}
	f.order = &dispatch.Order{
		Connection: connection, Prefix: f.selection.Prefix(),
		ID: ledger.NewID(f.term.Name, f.spec, inputs), Term: f.term.Name, Spec: f.spec, Inputs: inputs,
		Frequent: calendar.Frequent(f.calendar, f.term.Start), FormerNames: f.policy.Present.FormerNames, Policy: f.policy,
	}
	if f.glancing && f.run(f.order.ID) == nil {
		more, err := f.ledger.Manifests(ctx, f.order.ID)
		if err != nil {
			return err
		}
		f.runs = append(f.runs, more...)
	}
	// A trial counts only as the very run that is due.
	if run := f.run(f.order.ID); f.followsSnapshot() || run != nil && run.Trial && f.outdated(run) == nil {
		f.policy.Wanted = string(f.order.ID)
	}
	if slices.ContainsFunc(f.jobs, func(j job) bool { return !j.finished() }) {
		f.progress, err = f.ledger.Progress(ctx, f.order.ID)
	}
	return err
}

func (f *facts) deliveredInputs(ctx context.Context) ([]ledger.Input, error) {
	marker := f.selection.Spec.Snapshot.Marker
	if marker != "" {
		if err := snapshot.RequireMarker(ctx, f.bucket, marker, f.term.Name); err != nil {
			return nil, err
		}
	}
	inputs, err := snapshot.Resolve(ctx, f.bucket, f.selection.Spec.Cohort, f.term.Name)
	if err == nil && marker != "" && snapshot.Overwritten(f.spec) {
		err = snapshot.RequireMarkerLast(ctx, f.bucket, marker, f.term.Name, inputs)
	}
	return inputs, err
}
