package controllers

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// history adds to the last history: the log's publications, the bucket's runs, a failure, and the
// terms that passed without any. A run that retention has deleted keeps its record.
func history(f *facts, p plan) []v1alpha1.Record {
	records := slices.Clone(f.selection.Status.History)
	add := func(record v1alpha1.Record) {
		records = append(slices.DeleteFunc(records, func(old v1alpha1.Record) bool {
			return old.Run == record.Run || old.Outcome == v1alpha1.OutcomeSkipped && old.Term == record.Term
		}), record)
	}
	if p.decided {
		for _, run := range f.runs[:min(len(f.runs), v1alpha1.MaxHistory)] {
			record := v1alpha1.Record{Term: clip(run.Term, maxName), Run: string(run.ID), Outcome: v1alpha1.OutcomePassed, At: *stamp(run.Created)}
			if len(f.policy.Holds(run)) > 0 {
				record.Outcome = v1alpha1.OutcomeHeld
			}
			add(record)
		}
		for _, line := range publications(f.latest) {
			add(v1alpha1.Record{
				Term: clip(line.Term, maxName), Run: string(line.Run), Outcome: v1alpha1.OutcomePublished, At: *stamp(line.Created),
				Publication: &v1alpha1.Publication{Reason: string(line.Reason), At: *stamp(line.At), Generation: line.Generation},
			})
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
	slices.SortStableFunc(records, func(a, b v1alpha1.Record) int {
		return cmp.Or(b.At.Compare(a.At.Time), cmp.Compare(b.Run, a.Run))
	})
	return records[:min(len(records), v1alpha1.MaxHistory)]
}

// publications returns the last line of each of the newest runs that count as published: those that
// were so in their own right, and pinned ones that have not been withdrawn.
func publications(latest ledger.Latest) []ledger.Publication {
	last := map[ledger.ID]ledger.Publication{}
	for i, line := range latest.Log {
		_, earlier := last[line.Run]
		served := line.Reason == ledger.Pinned && (i == len(latest.Log)-1 ||
			!earlier && slices.ContainsFunc(latest.Terms, func(t ledger.Published) bool { return t.Run == line.Run }))
		if (line.Earned() || served) && !line.Created.IsZero() {
			last[line.Run] = line
		}
	}
	lines := slices.SortedFunc(maps.Values(last), func(a, b ledger.Publication) int {
		return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(b.Run, a.Run))
	})
	return lines[:min(len(lines), v1alpha1.MaxHistory)]
}

// termsPassed returns the terms that have ended since the last look, newest first. One that an edit
// of the schedule has put into the past was never due.
func termsPassed(f *facts) []*v1alpha1.TermStart {
	last := f.selection.Status
	since := cmp.Or(last.NextTerm, last.Term)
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
	if last.Term != nil && last.Term.Name != f.term.Name && last.Term.At.Time.Before(f.term.Start) {
		passed = append(passed, last.Term)
	}
	return passed
}
