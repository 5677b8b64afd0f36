package propose

import (
	"cmp"
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// try loads a spec without gaps as a run would, and makes a gap of whatever stops it. Unless the user
// has named the columns to learn from, it leaves out those that give the outcome away.
func (p *proposal) try(ctx context.Context, dropLeaks bool) error {
	if len(p.spec.Gaps) > 0 {
		return nil
	}
	trial := p.spec
	if dropLeaks {
		checks := *cmp.Or(trial.Checks, &spec.Checks{})
		checks.Relax = append(slices.Clone(checks.Relax), spec.CheckLeak)
		trial.Checks = &checks
	}
	study, err := engine.Prepare(ctx, engine.Request{Cohort: trial, Source: p.source})
	if badinput.Is(err) {
		p.leaveOpen("path", "The files do not load as described: %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	for _, finding := range study.Findings() {
		if dropLeaks && finding.Check == string(spec.CheckLeak) {
			p.note("Not learned from, because they give the outcome away: %s.", quoted(finding.Columns))
			p.spec.Include = slices.DeleteFunc(p.spec.Include, func(name string) bool { return table.Among(finding.Columns, name) })
			p.requireFeatures()
			return p.try(ctx, false)
		}
	}
	for _, finding := range study.Findings() {
		p.note("The check %s says: %s", finding.Check, finding.Message)
	}
	if study.RosterSize() == 0 {
		p.note("Nobody would be listed, because every row has an outcome. Name the enrolled students' status in cohort.outcome.unresolved, or their file in cohort.roster.")
	}
	if p.spec.History != nil && p.spec.History.KnownAtStart == nil {
		p.note("If snapshots are taken when a term starts, list the columns that are known by then in cohort.history.knownAtStart.")
	}
	return nil
}

// requireFeatures leaves a gap where cohort.include is empty, which would let every column in.
func (p *proposal) requireFeatures() {
	if len(p.spec.Include) == 0 {
		p.leaveOpen("include", "Which columns may be learned from? Each one holds text, gives the outcome away or may be personal. Name them with --include.")
	}
}
