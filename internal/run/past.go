package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// termsRecalled reaches back past the horizon at which a list's outcomes become known.
const termsRecalled = 8

// past is the runs published for earlier terms, newest first. The engine never uses one of the
// run's own term, so a rerun starts from what the first run did.
type past struct {
	runs     []*ledger.Manifest
	earlier  []engine.Earlier // those of them that are whole
	findings []summary.Finding
}

func recall(ctx context.Context, from *ledger.Ledger, term string) (past, error) {
	latest, err := from.Latest(ctx)
	if err != nil {
		return past{}, err
	}
	var p past
	before := latest.Before(term)
	for _, published := range before[:min(len(before), termsRecalled)] {
		// An old run that was purged of students' data must not stop every later term.
		if err := p.add(ctx, from, published.Run); errors.Is(err, ledger.ErrDamaged) {
			p.findings = append(p.findings, summary.Finding{
				Check: "earlier-run", Message: fmt.Sprintf("run %s was not consulted, because one of its files is missing or altered", published.Run),
			})
		} else if err != nil {
			return past{}, err
		}
	}
	return p, nil
}

func (p *past) add(ctx context.Context, from *ledger.Ledger, id ledger.ID) error {
	run, err := from.Manifest(ctx, id)
	if run == nil { // without an error, retention has taken it
		return err
	}
	p.runs = append(p.runs, run)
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

// requireNewTerm refuses to pass an earlier term's students off as this term's. A flat file names
// no term, so there a request for a rerun is taken as the user's word that it is current.
func (p past) requireNewTerm(cohort summary.Cohort, inputs []ledger.Input, rerun string) error {
	sameFile := func(a, b ledger.Input) bool { return a.SHA256 == b.SHA256 }
	for _, run := range p.runs {
		switch {
		case run.Term == "": // made before there was a schedule, perhaps in this very term
		case cohort.RosterTerm != "" && cohort.RosterTerm == run.Cohort.RosterTerm:
			return fmt.Errorf("%w: it ends with %s, whose list was published for %s; upload the new export", ledger.ErrStaleSnapshot, cohort.RosterTerm, run.Term)
		case rerun == run.Spec.Rerun && slices.EqualFunc(inputs, run.Inputs, sameFile):
			return fmt.Errorf("%w: it has not changed since its list was published for %s; upload the new export", ledger.ErrStaleSnapshot, run.Term)
		}
	}
	return nil
}
