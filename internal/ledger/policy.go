package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/summary"
)

// Policy says which run should be published.
type Policy struct {
	// Wanted is the [Series] of the current term and spec or, when the snapshot as it is now
	// matters too, a whole [ID].
	Wanted string
	// Pin names the run to publish, whatever else is true.
	Pin ID
	// Approved names runs to publish although they are held.
	Approved []ID
	// ManualApproval holds every run until it is approved.
	ManualApproval bool
	Gates          Gates
	// Present places terms in time.
	Present Present `json:"-"`
}

// Gates hold a run whose figures fall short, in any group. Zero means no gate.
type Gates struct {
	// MinRecall and MinPrecision are shares of 1, on the test rows.
	MinRecall, MinPrecision  float64
	MinListSize, MaxListSize int
	// MaxCoverageGap bounds [summary.Evidence.CoverageGap].
	MaxCoverageGap float64
}

// The checks that a policy adds to a run's own.
const (
	GateCheck     = "gate"
	ApprovalCheck = "approval"
)

// Holds returns why a run may not be published. It is empty for a passing or approved run.
func (p Policy) Holds(run *Manifest) []summary.Finding {
	if slices.Contains(p.Approved, run.ID) {
		return nil
	}
	return p.objections(run)
}

func (p Policy) objections(run *Manifest) []summary.Finding {
	return append(run.Holds(), p.Adds(&run.Run)...)
}

// Unknown returns the approvals that name neither one of these runs nor one in the log.
func (p Policy) Unknown(runs []*Manifest, log Log) []ID {
	return slices.DeleteFunc(slices.Clone(p.Approved), func(id ID) bool {
		return log.Earned(id) || slices.ContainsFunc(runs, func(run *Manifest) bool { return run.ID == id })
	})
}

// Adds returns what the policy holds against an unapproved run, beyond the run's own findings.
func (p Policy) Adds(run *summary.Run) []summary.Finding {
	holds := p.Gates.holds(run)
	if p.ManualApproval {
		holds = append(holds, summary.Finding{Check: ApprovalCheck, Message: "every run waits for approval", Holds: true})
	}
	return holds
}

func (g Gates) holds(run *summary.Run) []summary.Finding {
	var holds []summary.Finding
	hold := func(failed bool, format string, args ...any) {
		if failed {
			holds = append(holds, summary.Finding{Check: GateCheck, Message: fmt.Sprintf(format, args...), Holds: true})
		}
	}
	selections := run.Selections()
	for _, group := range slices.Sorted(maps.Keys(selections)) {
		test, gap, in := selections[group].Test.Selected, selections[group].Evidence.CoverageGap, ""
		if group != "" {
			in = fmt.Sprintf(" in group %q", group)
		}
		hold(test.Recall < g.MinRecall, "test recall%s is %.1f%%, below the gate of %.4g%%", in, 100*test.Recall, 100*g.MinRecall)
		hold(test.Precision < g.MinPrecision, "test precision%s is %.1f%%, below the gate of %.4g%%", in, 100*test.Precision, 100*g.MinPrecision)
		hold(g.MaxCoverageGap > 0 && gap > g.MaxCoverageGap, "the coverage gap%s is %.1f points, above the gate of %.4g", in, 100*gap, 100*g.MaxCoverageGap)
	}
	size := run.List.Size
	hold(size < g.MinListSize, "the list has %d students, below the gate of %d", size, g.MinListSize)
	hold(g.MaxListSize > 0 && size > g.MaxListSize, "the list has %d students, above the gate of %d", size, g.MaxListSize)
	return holds
}

// ErrNoSuchPin means that the pin names no run. It is bad input.
var ErrNoSuchPin = badinput.Errorf("the pinned run does not exist")

// Choose returns the run to publish: the pin, else the newest passing or approved run that is not
// behind the list, else the standing one, which may be none.
//
// A wanted run counts as newer than any other, so that reverting a spec brings its list back. An
// approval lasts once it has been acted on, and a standing run stays when a gate is raised, so that
// no such edit brings an older list back.
func (p Policy) Choose(runs []*Manifest, latest Latest) (*Manifest, error) {
	runs = slices.SortedFunc(slices.Values(runs), newestFirst)
	first := func(matches func(*Manifest) bool) *Manifest {
		if i := slices.IndexFunc(runs, matches); i >= 0 {
			return runs[i]
		}
		return nil
	}
	if p.Pin != "" {
		if pinned := first(func(run *Manifest) bool { return run.ID == p.Pin }); pinned != nil {
			return pinned, nil
		}
		return nil, fmt.Errorf("%w: there is no run %q under the prefix; correct or remove the pin", ErrNoSuchPin, p.Pin)
	}
	standing := latest.Standing()
	acceptable := func(run *Manifest) bool {
		_, approvedOnce := latest.Log.Last(func(line Publication) bool { return line.Run == run.ID && line.Reason == Approved })
		asked := !run.Trial || string(run.ID) == p.Wanted || slices.Contains(p.Approved, run.ID) || latest.Log.Earned(run.ID)
		return run.ID == standing.Run || asked && (approvedOnce || len(p.Holds(run)) == 0) && latest.Behind(run, p.Present) == ""
	}
	if wanted := first(func(run *Manifest) bool { return run.ID.In(p.Wanted) && acceptable(run) }); wanted != nil {
		return wanted, nil
	}
	// Unwanted and unapproved, a run moves the list only to a later term or refresh, as after an outage.
	advances := func(run *Manifest) bool {
		begun := !p.Present.startOf(run.Term).After(p.Present.Start)
		forward := run.Spec.AsOf == "" && (standing.Run == "" || latest.compare(run.Term, p.Present) > 0 || latest.refreshedBy(run))
		return begun && !latest.Log.Earned(run.ID) && (forward || slices.Contains(p.Approved, run.ID))
	}
	return first(func(run *Manifest) bool { return run.ID == standing.Run || advances(run) && acceptable(run) }), nil
}
