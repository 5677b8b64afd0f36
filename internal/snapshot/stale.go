package snapshot

import (
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// ErrStale means that the snapshot is one that another term's run has had. It is bad input.
var ErrStale = badinput.Errorf("the snapshot has no new term")

// Offer is a snapshot that is offered for a scheduled term. The operator knows only its objects.
// The Job, having read them, also knows their digests and the roster's term.
type Offer struct {
	Term string
	// FormerNames are those that the term had before it was renamed.
	FormerNames []string
	Spec        ledger.Spec
	// Frequent says that the schedule has many terms in one academic term, as a daily cron does.
	Frequent   bool
	Inputs     []ledger.Input
	RosterTerm string
}

// RequireNew refuses to pass another term's students off as this term's, whether or not that
// term's run was published. A request for a rerun is the user's word that the snapshot is current,
// unless its newest term has had a list.
//
// Under a frequent schedule a request may replace that term's list, and a corrected export may
// follow a run that was not published.
func (o Offer) RequireNew(runs []*ledger.Manifest, latest ledger.Latest) error {
	stale := func(format string, args ...any) error {
		return fmt.Errorf("%w: %s", ErrStale, fmt.Sprintf(format, args...))
	}
	// The published list may be the mistaken one, so a request gets a run that can then be pinned.
	requested := slices.ContainsFunc(runs, func(run *ledger.Manifest) bool {
		return run.ID == latest.Standing().Run && run.Spec.Rerun != o.Spec.Rerun
	})
	if why := latest.PastRoster(o.RosterTerm, o.Spec.Cohort); why != "" && !requested {
		return stale("%s; upload the new export or, to go back, request a rerun and pin it", why)
	}
	if err := o.requireFresh(runs, latest); err != nil {
		return err
	}
	before := latest.Before(o.Term, o.FormerNames...)
	for _, run := range runs {
		sameRoster := o.RosterTerm != "" && o.RosterTerm == run.Cohort.RosterTerm
		listed := sameRoster && slices.Contains(before, run.Published())
		switch {
		case o.Term == "" || run.Term == "" || run.Term == o.Term: // one made before there was a schedule may be this term's too
		case slices.Contains(o.FormerNames, run.Term), run.Trial && !latest.Log.Earned(run.ID):
		case listed && !o.Frequent:
			return stale("it ends with %s, whose list was published for %s; upload the new export", o.RosterTerm, run.Term)
		case run.Spec.Rerun != o.Spec.Rerun:
		case listed, sameRoster && !o.Frequent:
			return stale("it ends with %s, as the one for %s did; upload the new export, or request a rerun to use it", o.RosterTerm, run.Term)
		case run.Spec.AsOf == "" && Same(o.Inputs, run.Inputs):
			return stale("it is still the one that was used for %s; upload the one for %s, or request a rerun to use it again", run.Term, o.Term)
		}
	}
	return nil
}

// requireFresh lets a refresh wait for a newer export of the same term. An edited spec waits for nothing.
func (o Offer) requireFresh(runs []*ledger.Manifest, latest ledger.Latest) error {
	if o.Spec.Refresh.IsZero() {
		return nil
	}
	inTerm := slices.DeleteFunc(slices.Clone(runs), func(run *ledger.Manifest) bool {
		return run.Term != o.Term && !slices.Contains(o.FormerNames, run.Term) || run.Trial && !latest.Log.Earned(run.ID)
	})
	for _, run := range inTerm {
		switch {
		case run.ID != latest.Standing().Run:
		case !run.Spec.SameButForRefresh(o.Spec):
			return nil
		case o.RosterTerm != "" && o.RosterTerm != run.Cohort.RosterTerm:
			return notFresh{fmt.Errorf("it ends with %s, but the lists of %s are for %s; it is used when the next term begins, or when you request a rerun", o.RosterTerm, o.Term, run.Cohort.RosterTerm)}
		}
	}
	for _, run := range inTerm {
		if run.Spec.SameButForRefresh(o.Spec) && Same(o.Inputs, run.Inputs) {
			return notFresh{fmt.Errorf("it is still the one that run %s used; upload a newer export", run.ID)}
		}
	}
	return nil
}

// notFresh is [ErrStale] within a term.
type notFresh struct{ why error }

func (n notFresh) Error() string {
	return "a refresh is due, and the snapshot will not do: " + n.why.Error()
}
func (notFresh) Unwrap() error { return ErrStale }

// Same reports whether two snapshots are known to hold the same exports.
func Same(a, b []ledger.Input) bool {
	exported := func(inputs []ledger.Input) []ledger.Input {
		return slices.DeleteFunc(slices.Clone(inputs), func(input ledger.Input) bool { return input.OfOffice })
	}
	return slices.EqualFunc(exported(a), exported(b), func(a, b ledger.Input) bool {
		return a.Key == b.Key && a.ETag == b.ETag || a.SHA256 != "" && a.SHA256 == b.SHA256
	})
}
