package run

import (
	"context"
	"errors"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// listsOf returns the publications of a term's different runs, oldest first, that match.
func listsOf(log ledger.Log, matches func(ledger.Publication) bool) (lists ledger.Log) {
	for _, line := range log {
		if line.Earned() && matches(line) && !slices.ContainsFunc(lists, func(p ledger.Publication) bool { return p.Run == line.Run }) {
			lists = append(lists, line)
		}
	}
	return lists
}

// replacedBy returns the lists that came before a run in its term. A list that was only made again,
// for no other day or refresh, was corrected and is not among them.
func replacedBy(book *ledger.Ledger, log ledger.Log, id ledger.ID) (replaced []engine.Replaced) {
	last, _ := log.Last(func(line ledger.Publication) bool { return line.Run == id })
	for _, line := range listsOf(log, func(p ledger.Publication) bool {
		sameTerm := p.RosterTerm == last.RosterTerm && (p.Term == last.Term || !p.TermStart.IsZero() && p.TermStart.Equal(last.TermStart))
		return sameTerm && (p.On < last.On || p.Refresh.Before(last.Refresh))
	}) {
		replaced = append(replaced, engine.Replaced{On: line.On, Open: func(ctx context.Context) (*engine.Earlier, error) {
			return openList(ctx, book, line.Run)
		}})
	}
	return replaced
}

// openList returns nil for a run that retention has taken, or that was purged of students' data.
func openList(ctx context.Context, book *ledger.Ledger, id ledger.ID) (*engine.Earlier, error) {
	var scores []byte
	run, err := book.Manifest(ctx, id)
	if run != nil {
		scores, err = book.ReadFile(ctx, run, ledger.ScoresFile)
	}
	if errors.Is(err, ledger.ErrDamaged) {
		return nil, nil
	} else if run == nil || err != nil {
		return nil, err
	}
	return &engine.Earlier{Run: string(id), Summary: &run.Run, Scores: scores}, nil
}

// ownTerm returns the scheduled term's last list that this run may refresh, or nil.
func (a attempt) ownTerm(ctx context.Context, log ledger.Log) (*engine.Earlier, error) {
	asked := a.offer.Spec
	last, found := log.Last(func(p ledger.Publication) bool {
		inTerm := p.Term == a.offer.Term || slices.Contains(a.offer.FormerNames, p.Term)
		return p.Earned() && p.Term != "" && inTerm && (p.Refresh.Before(asked.Refresh) || asked.Refresh.IsZero() && p.On != "")
	})
	if !found {
		return nil, nil
	}
	list, err := openList(ctx, a.ledger, last.Run)
	if list != nil {
		list.Refreshed, list.Replaced = !asked.Refresh.IsZero(), replacedBy(a.ledger, log, last.Run)
	}
	return list, err
}
