package controllers

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

const (
	defaultPendingDeadline = 30 * time.Minute
	// startGrace is the least time that a Job gets after each admission, unless it is seen to be blocked.
	startGrace = 2 * time.Minute
	// patience is how many attempts in a row may fail before the resource counts as stalled.
	patience = 3
)

// backoff is the wait after each failure in a row. The last repeats, since nobody may be watching.
var backoff = []time.Duration{30 * time.Second, 2 * time.Minute, 10 * time.Minute, time.Hour, 6 * time.Hour}

// decideAttempt takes the run that is due one step further: it starts a Job, follows it, records
// its failure, or clears it away for the next attempt.
func decideAttempt(f *facts, options Options) plan {
	steps, err := jobsFor(f.selection, *f.order, options)
	if err != nil {
		return f.rest(stalled(v1alpha1.ReasonInvalidSpec, "%v", err))
	}
	var p plan
	for _, j := range f.jobs {
		if !slices.ContainsFunc(steps, func(step *batchv1.Job) bool { return step.Name == j.Name }) {
			p.remove = append(p.remove, j.Job)
		}
	}
	wanted, existing := f.step(steps)
	settings := wanted.Annotations[settingsAnnotation]
	if last := f.selection.Status.Failure; last != nil && last.Run == string(f.order.ID) && last.Settings == settings {
		p.failure = last
	}
	backingOff := p.failure != nil && (p.failure.RetryAt == nil || f.now.Before(p.failure.RetryAt.Time))
	starting := working(v1alpha1.ReasonPending, "Job %s is starting", wanted.Name)

	switch {
	case existing == nil:
	case existing.DeletionTimestamp != nil:
	case existing.Annotations[settingsAnnotation] != settings && !existing.running():
		p.remove = append(p.remove, existing.Job)
	case p.failure == nil || p.failure.JobUID != string(existing.UID):
		p.follow(f, *existing)
		return p
	case !existing.finished() || !backingOff:
		// Only now that status records its failure can the Job go.
		p.remove = append(p.remove, existing.Job)
	}

	switch {
	case f.selection.Spec.Suspend:
		p.state = suspended
	case backingOff:
		p.state = failed(p.failure)
	case existing != nil:
		p.state = starting
	default:
		p.state, p.start = starting, wanted
		p.active = &v1alpha1.ActiveRun{Run: string(f.order.ID), Job: wanted.Name}
		if !(job{Job: wanted}).suspended() {
			p.active.PendingSince = stamp(f.now)
		}
	}
	return p
}

// step returns the Job whose turn it is, as it should be and, if it exists, as it is.
func (f *facts) step(steps []*batchv1.Job) (*batchv1.Job, *job) {
	first, final := steps[0], steps[len(steps)-1]
	reachedFinal := f.job(final.Name) != nil || f.awaited(final.Name) != nil
	if shards := f.job(first.Name); !reachedFinal && (shards == nil || !shards.succeeded()) {
		return first, shards
	}
	return final, f.job(final.Name)
}

func (f *facts) job(name string) *job {
	if i := slices.IndexFunc(f.jobs, func(j job) bool { return j.Name == name }); i >= 0 {
		return &f.jobs[i]
	}
	return nil
}

func (f *facts) jobsBut(name string) []*batchv1.Job {
	var others []*batchv1.Job
	for _, j := range f.jobs {
		if j.Name != name {
			others = append(others, j.Job)
		}
	}
	return others
}

// awaited returns the active run as status last showed it, if its Job was the named one.
func (f *facts) awaited(job string) *v1alpha1.ActiveRun {
	if last := f.selection.Status.Active; last != nil && last.Job == job {
		return last.DeepCopy()
	}
	return nil
}

// follow reports on a Job that was not known to have failed.
func (p *plan) follow(f *facts, j job) {
	if fault, ended := j.fault(); ended {
		p.fail(f, j, fault)
		return
	}
	p.state = j.state()
	p.active = &v1alpha1.ActiveRun{Run: string(j.run()), Job: j.Name}
	if f.progress.Total > 0 {
		p.active.Progress = &v1alpha1.Progress{Stage: clip(f.progress.Stage, maxName), Done: f.progress.Done, Total: f.progress.Total}
	}
	if p.state.reason == v1alpha1.ReasonQuotaExceeded {
		p.remove = f.jobsBut(j.Name) // The quota may be counting the shards' finished pods.
	}
	if !j.running() {
		p.timeStart(f, j)
	}
}

// timeStart holds a Job with no running pod to its deadline. The clock stops while the Job is
// suspended and is not reset, since Kueue suspends a Job again whenever its pods are slow to start.
func (p *plan) timeStart(f *facts, j job) {
	last := cmp.Or(f.awaited(j.Name), new(v1alpha1.ActiveRun))
	since := cmp.Or(last.PendingSince, stamp(f.now))
	stretch := stamp(f.now).Sub(since.Time)
	total := stretch + time.Duration(last.PendingSeconds)*time.Second
	if j.suspended() {
		p.active.PendingSeconds = int64(total.Seconds())
		return
	}
	p.active.PendingSince, p.active.PendingSeconds = since, last.PendingSeconds
	deadline := orDefault(f.selection.Spec.Job.PendingDeadline, defaultPendingDeadline)
	if total >= deadline && (stretch >= min(deadline, startGrace) || len(j.pods) > 0 && j.blocked(f.now)) {
		p.fail(f, j, working(p.state.reason, "no pod ran within job.pendingDeadline (%s): %s", deadline, p.state.message))
	}
}

// fail records a failed attempt. Only a fault that is still at work is tried again unasked.
func (p *plan) fail(f *facts, j job, fault state) {
	failure := &v1alpha1.Failure{
		Run: string(j.run()), Reason: fault.reason, Message: clip(fault.message, v1alpha1.MaxMessage),
		Attempts: 1, JobUID: string(j.UID), Settings: j.Annotations[settingsAnnotation],
	}
	if p.failure != nil {
		failure.Attempts += p.failure.Attempts
	}
	if fault.condition == v1alpha1.ConditionReconciling {
		failure.RetryAt = stamp(f.now.Add(backoff[min(int(failure.Attempts), len(backoff))-1]))
	}
	p.state, p.failure, p.active = failed(failure), failure, nil
}

func failed(failure *v1alpha1.Failure) state {
	switch {
	case failure.Reason == v1alpha1.ReasonWaitingForSnapshot:
		return ready(failure.Reason, "%s", failure.Message)
	case failure.RetryAt == nil:
		return stalled(failure.Reason, "%s", failure.Message)
	}
	retrying := working(failure.Reason, "%s; attempt %d starts at %s", failure.Message, failure.Attempts+1, failure.RetryAt.UTC().Format(time.RFC3339))
	if failure.Attempts >= patience {
		retrying.condition = v1alpha1.ConditionStalled
	}
	return retrying
}

func orDefault(set *metav1.Duration, otherwise time.Duration) time.Duration {
	if set == nil {
		return otherwise
	}
	return set.Duration
}
