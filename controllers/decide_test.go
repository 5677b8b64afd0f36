package controllers

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// decision is what a plan comes to.
type decision struct {
	Condition, Reason string
	Publish, Held     ledger.ID
	Start             bool
	Remove            int
	Attempts          int32
	Unknown           []v1alpha1.RunID
}

func decisionOf(p plan) decision {
	d := decision{Condition: p.state.condition, Reason: p.state.reason, Start: p.start != nil, Remove: len(p.remove), Unknown: p.unknownApprovals}
	if p.publish != nil {
		d.Publish = p.publish.ID
	}
	if p.held != nil {
		d.Held = ledger.ID(p.held.Run)
	}
	if p.failure != nil {
		d.Attempts = p.failure.Attempts
	}
	return d
}

// The decision needs neither a cluster nor a bucket. Each case begins on spring's first day, with
// autumn's list published and spring's export delivered.
func TestDecide(t *testing.T) {
	const isReady, isWorking, isStalled = v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled
	now, options := springStart.Add(time.Hour), Options{Image: "localhost/dropout:1"}
	runOf := func(term, export string, created time.Time) *ledger.Manifest {
		inputs := []ledger.Input{{Object: storage.Object{Key: "cohort.csv", ETag: export}}}
		return &ledger.Manifest{ID: ledger.NewID(term, ledger.Spec{}, inputs), Term: term, Inputs: inputs, Created: created}
	}
	autumn, spring := runOf("autumn", "old", now.Add(-150*day)), runOf("spring", "new", now.Add(-time.Minute))
	suspect := *spring
	suspect.Findings = []summary.Finding{{Check: "drift", Holds: true}}

	type step = func(*facts)
	written := func(run *ledger.Manifest) step {
		return func(f *facts) { f.runs = slices.Insert(f.runs, 0, run) }
	}
	logged := func(reason ledger.Reason, run *ledger.Manifest) step {
		return func(f *facts) {
			f.latest = append(f.latest.Log, ledger.Publication{Reason: reason, Run: run.ID, Term: run.Term, TermStart: f.calendar.Start(run.Term)}).Latest()
		}
	}
	export := func(run *ledger.Manifest) step {
		return func(f *facts) {
			f.order = &dispatch.Order{ID: ledger.NewID("spring", f.spec, run.Inputs), Term: "spring", Inputs: run.Inputs}
		}
	}
	noExport := func(f *facts) { f.order, f.noSnapshot = nil, &snapshot.MissingInput{Err: storage.ErrNotFound} }
	approved := func(id ledger.ID) step { return func(f *facts) { f.policy.Approved = []ledger.ID{id} } }
	pinnedTo := func(id ledger.ID) step { return func(f *facts) { f.policy.Pin = id } }
	suspending := func(f *facts) { f.selection.Spec.Suspend = true }
	running := func(f *facts) {
		f.jobs = []job{{Job: decide(f, options).start, pods: []corev1.Pod{{Status: runningPod()}}}}
		f.jobs[0].UID = "first"
	}
	failing := func(f *facts) {
		f.jobs[0].pods, f.jobs[0].Status.Conditions = nil, []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
	}
	recorded := func(f *facts) { f.selection.Status.Failure = decide(f, options).failure }
	after := func(d time.Duration) step { return func(f *facts) { f.now = f.now.Add(d) } }

	for name, c := range map[string]struct {
		given []step
		want  decision
	}{
		"a new export starts a Job, and the old list stays": {nil,
			decision{Condition: isWorking, Reason: v1alpha1.ReasonPending, Publish: autumn.ID, Start: true}},
		"a suspended resource starts none": {[]step{suspending},
			decision{Condition: isReady, Reason: v1alpha1.ReasonSuspended, Publish: autumn.ID}},
		"a missing export is awaited": {[]step{noExport},
			decision{Condition: isReady, Reason: v1alpha1.ReasonWaitingForSnapshot, Publish: autumn.ID}},
		"without a schedule it is a mistake": {[]step{noExport, func(f *facts) { f.selection.Spec.Schedule = nil }},
			decision{Condition: isStalled, Reason: v1alpha1.ReasonSnapshotNotFound, Publish: autumn.ID}},
		"the last term's export is not used again": {[]step{export(autumn)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonWaitingForSnapshot, Publish: autumn.ID}},
		"a term behind the list gets no run": {[]step{func(f *facts) { f.term, f.order, f.policy.Wanted, f.pastTerm = nil, nil, "", "it is past" }},
			decision{Condition: isReady, Reason: v1alpha1.ReasonWaitingForTerm, Publish: autumn.ID}},

		"a Job at work is followed": {[]step{running},
			decision{Condition: isWorking, Reason: v1alpha1.ReasonRunning, Publish: autumn.ID}},
		"a Job on a replaced export makes way": {[]step{running, export(runOf("spring", "newer", now))},
			decision{Condition: isWorking, Reason: v1alpha1.ReasonPending, Publish: autumn.ID, Start: true, Remove: 1}},
		"a failed Job is kept while its failure is recorded": {[]step{running, failing},
			decision{Condition: isWorking, Reason: v1alpha1.ReasonJobFailed, Publish: autumn.ID, Attempts: 1}},
		"and while the back-off lasts": {[]step{running, failing, recorded, after(backoff[0] - time.Second)},
			decision{Condition: isWorking, Reason: v1alpha1.ReasonJobFailed, Publish: autumn.ID, Attempts: 1}},
		"and then it is cleared away": {[]step{running, failing, recorded, after(backoff[0])},
			decision{Condition: isWorking, Reason: v1alpha1.ReasonPending, Publish: autumn.ID, Attempts: 1, Remove: 1}},

		"a run that passed is published while its Job exits": {[]step{running, written(spring)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonPublished, Publish: spring.ID}},
		"a Job that outlives its run is stopped": {[]step{running, written(spring), after(exitGrace)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonPublished, Publish: spring.ID, Remove: 1}},
		"a finding holds a run": {[]step{written(&suspect)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonHeld, Publish: autumn.ID, Held: spring.ID}},
		"so does a gate": {[]step{written(spring), func(f *facts) { f.policy.Gates.MinListSize = 1 }},
			decision{Condition: isReady, Reason: v1alpha1.ReasonHeld, Publish: autumn.ID, Held: spring.ID}},
		"a corrected export replaces a held run": {[]step{written(&suspect), export(runOf("spring", "corrected", now))},
			decision{Condition: isWorking, Reason: v1alpha1.ReasonPending, Publish: autumn.ID, Start: true}},
		"an approval publishes it": {[]step{written(&suspect), approved(spring.ID)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonPublished, Publish: spring.ID}},
		"and lasts when it is removed": {[]step{written(&suspect), logged(ledger.Approved, spring)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonPublished, Publish: spring.ID}},
		"a mistyped approval publishes nothing": {[]step{written(&suspect), approved("typo")},
			decision{Condition: isReady, Reason: v1alpha1.ReasonHeld, Publish: autumn.ID, Held: spring.ID, Unknown: []v1alpha1.RunID{"typo"}}},
		"no approval moves the list back": {[]step{written(spring), logged(ledger.Passed, spring), approved(autumn.ID)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonPublished, Publish: spring.ID}},

		"a pin does": {[]step{written(spring), logged(ledger.Passed, spring), pinnedTo(autumn.ID)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonPinOutdated, Publish: autumn.ID}},
		"the term runs behind a pin": {[]step{pinnedTo(autumn.ID)},
			decision{Condition: isWorking, Reason: v1alpha1.ReasonPending, Publish: autumn.ID, Start: true}},
		"a held run is withdrawn with its pin": {[]step{written(&suspect), logged(ledger.Pinned, spring)},
			decision{Condition: isReady, Reason: v1alpha1.ReasonHeld, Publish: autumn.ID, Held: spring.ID}},
		"a mistyped pin stalls, and moves nothing": {[]step{written(spring), pinnedTo("typo")},
			decision{Condition: isStalled, Reason: v1alpha1.ReasonPinNotFound}},
	} {
		t.Run(name, func(t *testing.T) {
			selection := new(v1alpha1.DropoutSelection)
			terms("autumn", "2026-09-01", "spring", "2027-03-02T06:00")(selection)
			f := newFacts(selection, now)
			must(t, f.readCalendar())
			f.ledger, f.policy.Present.Schedule = ledger.New(storage.Folder(t.TempDir()), ""), f.calendar
			for _, apply := range append([]step{written(autumn), logged(ledger.Passed, autumn), export(spring)}, c.given...) {
				apply(f)
			}
			if diff := cmp.Diff(c.want, decisionOf(decide(f, options))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
