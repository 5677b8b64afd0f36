package controllers

import (
	"time"

	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// nextRefresh is when a fresh list is next due within the term, or zero.
func (f *facts) nextRefresh() time.Time {
	if next := f.refreshes.Next(f.now); f.term != nil && (f.next == nil || next.Before(f.next.Start)) {
		return next
	}
	return time.Time{}
}

// overtaken returns an earlier refresh whose run of these very inputs is under way or unpublished.
// Without a newer export that run is still the one to finish or approve, or else a run that takes
// longer than the time between refreshes would never end.
func (f *facts) overtaken(inputs []ledger.Input) (refresh time.Time, found bool) {
	begun := map[ledger.ID]time.Time{}
	for _, j := range f.jobs {
		begun[j.run()], _ = time.Parse(time.RFC3339, j.Annotations[refreshAnnotation]) // A term's first has none.
	}
	for _, run := range f.runs {
		if !run.Trial {
			begun[run.ID] = run.Spec.Refresh
		}
	}
	earlier, published := f.spec, f.latest.RefreshDue(f.policy.Present, time.Time{})
	for id, at := range begun {
		earlier.Refresh = at
		open := at.Before(f.spec.Refresh) && !at.Before(published) && !f.latest.Log.Earned(id)
		if open && (!found || at.After(refresh)) && id == ledger.NewID(f.term.Name, earlier, inputs) {
			refresh, found = at, true
		}
	}
	return refresh, found
}
