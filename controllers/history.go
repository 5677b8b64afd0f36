package controllers

import (
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// history adds to the last history: the bucket's runs, a failure, and the terms that passed
// without either. A run that retention has deleted keeps its record.
func history(f *facts, p plan) []v1alpha1.Record {
	records := slices.Clone(f.selection.Status.History)
	add := func(record v1alpha1.Record) {
		records = append(slices.DeleteFunc(records, func(old v1alpha1.Record) bool {
			return old.Run == record.Run || old.Outcome == v1alpha1.OutcomeSkipped && old.Term == record.Term
		}), record)
	}
	if p.decided {
		for _, run := range f.runs[:min(len(f.runs), v1alpha1.MaxHistory)] {
			add(v1alpha1.Record{Term: clip(run.Term, maxName), Run: string(run.ID), Outcome: outcome(f, run), At: *stamp(run.Created)})
		}
		if p.failure != nil && p.failure != f.selection.Status.Failure && p.failure.Reason != v1alpha1.ReasonWaitingForSnapshot {
			add(v1alpha1.Record{Term: f.term.Name, Run: p.failure.Run, Outcome: v1alpha1.OutcomeFailed, At: *stamp(f.now)})
		}
	}
	for _, passed := range termsPassed(f) {
		if !slices.ContainsFunc(records, func(record v1alpha1.Record) bool { return record.Term == passed.Name }) {
			records = append(records, v1alpha1.Record{Term: passed.Name, Outcome: v1alpha1.OutcomeSkipped, At: passed.At})
		}
	}
	slices.SortStableFunc(records, func(a, b v1alpha1.Record) int { return b.At.Compare(a.At.Time) })
	return records[:min(len(records), v1alpha1.MaxHistory)]
}

func outcome(f *facts, run *ledger.Manifest) v1alpha1.Outcome {
	switch {
	case slices.Contains(f.latest.Terms, run.Published()):
		return v1alpha1.OutcomePublished
	case len(f.policy.Holds(run)) > 0:
		return v1alpha1.OutcomeHeld
	}
	return v1alpha1.OutcomePassed
}

// termsPassed returns the terms that have ended since the last look, newest first.
func termsPassed(f *facts) []*v1alpha1.TermStart {
	since := f.selection.Status.Term
	if since == nil {
		since = f.selection.Status.NextTerm
	}
	if since == nil || termStart(f.term) == nil {
		return nil
	}
	var passed []*v1alpha1.TermStart
	for start := f.term.Start; len(passed) < v1alpha1.MaxHistory; {
		term, exists := f.calendar.Current(start.Add(-time.Second))
		if !exists || term.Start.Before(since.At.Time) {
			break
		}
		passed, start = append(passed, termStart(&term)), term.Start
	}
	return passed
}
