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

// overtaken returns the run that an earlier refresh made of these very inputs, if the next refresh
// came before it was published. Without a newer export, that run is still the one to approve.
func (f *facts) overtaken(inputs []ledger.Input) *ledger.Manifest {
	return f.newest(func(run *ledger.Manifest) bool {
		earlier := f.spec
		earlier.Refresh = run.Spec.Refresh
		return earlier.Refresh.Before(f.spec.Refresh) && run.ID == ledger.NewID(f.term.Name, earlier, inputs) &&
			!run.Trial && !f.latest.Log.Earned(run.ID) && f.latest.Behind(run, f.policy.Present) == ""
	})
}
