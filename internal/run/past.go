package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
)

// termsRecalled reaches back past the horizon at which a list's outcomes become known.
const termsRecalled = 8

// past is the runs that a new one builds on, newest first. Only a list of an earlier day or
// refresh is of the run's own term, so a rerun starts from what the first run did.
type past struct {
	earlier []engine.Earlier
	// termless stands in for them where nothing names a term: the run last published under none.
	termless *ledger.Manifest
	findings []summary.Finding
}

// recall chooses the earlier runs that count. Without a scheduled term it offers those of all named
// terms, since only the engine, which has read the records, knows which came before the roster's.
func (a attempt) recall(ctx context.Context, latest ledger.Latest) (past, error) {
	var p past
	before := latest.Before(a.offer.Term, a.offer.FormerNames...)
	if a.offer.Term == "" {
		termless := a.offer.Spec.Cohort.Term == "" && a.offer.Spec.Cohort.History == nil
		before = slices.DeleteFunc(slices.Clone(latest.Terms), func(t ledger.Published) bool { return termless != (t.Term == "") })
	}
	for _, published := range before[:min(len(before), termsRecalled)] {
		// An old run that was purged of students' data must not stop every later term.
		if err := p.add(ctx, a.ledger, published.Run, a.offer.Term == "" && published.Term == ""); errors.Is(err, ledger.ErrDamaged) {
			p.notConsulted(fmt.Sprintf("run %s was not consulted, because one of its files is missing or altered", published.Run))
		} else if err != nil {
			return past{}, err
		}
	}
	for i, earlier := range p.earlier {
		p.earlier[i].Replaced = replacedBy(a.ledger, latest.Log, ledger.ID(earlier.Run))
	}
	own, err := a.ownTerm(ctx, latest.Log)
	if own != nil {
		p.earlier = slices.Insert(p.earlier, 0, *own)
	}
	return p, err
}

func (p *past) notConsulted(why string) {
	p.findings = append(p.findings, summary.Finding{Check: "earlier-run", Message: why})
}

func (p *past) add(ctx context.Context, from *ledger.Ledger, id ledger.ID, termless bool) error {
	run, err := from.Manifest(ctx, id)
	if run == nil || termless { // without a run or an error, retention has taken it
		p.termless = run
		return err
	}
	earlier := engine.Earlier{Run: string(id), Summary: &run.Run}
	if earlier.Model, err = from.ReadFile(ctx, run, ledger.ModelFile); err != nil {
		return err
	}
	if earlier.Scores, err = from.ReadFile(ctx, run, ledger.ScoresFile); err != nil {
		return err
	}
	p.earlier = append(p.earlier, earlier)
	return nil
}

func (p past) ids() []ledger.ID {
	var ids []ledger.ID
	for _, earlier := range p.earlier {
		ids = append(ids, ledger.ID(earlier.Run))
	}
	return ids
}

// checkAgainstLastExport stands in for the comparison with an earlier term where nothing names one,
// as for a flat cohort without a schedule. A new export at the same path may be this term's again,
// so the run before it can hold this one, but shapes neither its model nor its list.
func (p *past) checkAgainstLastExport(study *engine.Study, path string, inputs []ledger.Input) {
	if last := p.termless; last != nil && last.Spec.Cohort.Path == path && !snapshot.Same(last.Inputs, inputs) {
		p.findings = append(p.findings, study.CheckAgainst(&last.Run)...)
	}
}
