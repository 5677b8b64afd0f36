package propose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
)

// try loads a spec without gaps as a run would, and makes a gap of whatever stops it. Unless the user
// has named the columns to learn from, it leaves out those that give the outcome away.
func (p *proposal) try(ctx context.Context, dropLeaks bool) error {
	if len(p.spec.Gaps) > 0 {
		return nil
	}
	checks := *cmp.Or(p.spec.Checks, &spec.Checks{})
	trial := p.spec
	trial.Checks = &spec.Checks{Relax: slices.Concat(checks.Relax, []spec.Check{spec.CheckLeak, spec.CheckUnusedStatus}), AllowColumns: checks.AllowColumns}
	study, err := engine.Prepare(ctx, engine.Request{Cohort: trial, Source: p.source})
	switch {
	case errors.Is(err, cohort.ErrTermOver):
		p.note("The export ends when its last term is over, so give dropout check and run a day within a term, with --on.")
		return nil
	case badinput.Is(err):
		p.leaveOpen("path", "The files do not load as described: %v.", err)
		return nil
	case err != nil:
		return err
	}
	for _, finding := range study.Findings() {
		switch check := spec.Check(finding.Check); {
		case slices.Contains(checks.Relax, check):
			continue
		case check == spec.CheckLeak && dropLeaks:
			p.note("Not learned from, because they give the outcome away: %s.", quoted(finding.Columns))
			p.leaveOut(finding.Columns)
		case check == spec.CheckLeak:
			p.leaveOpen("include", "%s.", finding.Message)
		case check == spec.CheckUnusedStatus:
			p.askWhetherStatus(finding, checks)
		default:
			continue
		}
		return p.try(ctx, dropLeaks)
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

// askWhetherStatus asks about a column by which some of the roster seem to have gone.
func (p *proposal) askWhetherStatus(finding summary.Finding, checks spec.Checks) {
	c := p.column(finding.Columns[0])
	chosen, ok := p.ask(Question{Field: "outcome.column", Text: fmt.Sprintf("Does %q say that a student has gone or is away?", c.Name), Options: []Option{
		{Name: "Yes", Detail: describe(c)}, {Name: "No"},
	}})
	switch {
	case !ok, chosen[0] == 0 && (p.spec.Outcome.Column != "" || c.Typed.Kind == table.Date):
		p.leaveOpen("outcome.column", "%s. The flags for that are --label and --allow-columns.", finding.Message)
	case chosen[0] == 0:
		p.spec.Outcome.Column = c.Name
		p.explainStatuses(c)
		p.leaveOut(finding.Columns)
	default:
		checks.AllowColumns = append(checks.AllowColumns, c.Name)
		p.spec.Checks = &checks
		p.leaveOut(finding.Columns) // allowed, it would not be repaired if it is filled in afterwards
	}
}

func (p *proposal) leaveOut(columns []string) {
	for _, name := range columns {
		if p.column(name) == nil { // a further table, or one of its columns
			p.spec.Exclude = append(p.spec.Exclude, name)
		}
	}
	p.spec.Include = slices.DeleteFunc(p.spec.Include, func(name string) bool { return table.Among(columns, name) })
	p.requireFeatures()
}

// requireFeatures leaves a gap where cohort.include is empty, which would let every column in.
func (p *proposal) requireFeatures() {
	if len(p.spec.Include) == 0 {
		p.leaveOpen("include", "Which columns may be learned from? Each one holds text, gives the outcome away or may be personal. Name them with --include.")
	}
}
