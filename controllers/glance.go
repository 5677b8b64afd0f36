package controllers

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// glance is a look at only the runs that status and the log point to, so that an idle resource
// costs the same however many are kept. It keeps what it saw only if that shows the resource to be where
// status says, with nothing to do: every action rests on all runs.
func (f *facts) glance(ctx context.Context, connection storage.Connection, options Options) (idle bool, err error) {
	status, holder := f.selection.Status, f.latest.Holder()
	was := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if was == nil || strings.Contains(was.Message, untidy) || status.Active != nil || f.seen() != f.latest.Seen ||
		status.ObservedGeneration != f.selection.Generation || holder != "" && holder != f.selection.Owner() {
		return false, nil
	}
	few := *f
	few.glancing = true
	if few.runs, err = f.ledger.Manifests(ctx, f.runsInSight()...); err != nil {
		return false, err
	}
	if err := few.findWanted(ctx, connection); err != nil {
		return false, err
	}
	p := decide(&few, options)
	idle = p.start == nil && p.active == nil && len(p.remove) == 0 && f.latest.Settled(few.change(p)) && (holder != "" || len(few.runs) == 0)
	if !idle || p.state.reason != was.Reason || p.failure != status.Failure || !equality.Semantic.DeepEqual(termStart(few.term), status.Term) {
		return false, nil
	}
	*f = few
	return true, nil
}

func (f *facts) runsInSight() []ledger.ID {
	status := f.selection.Status
	ids := append(f.policy.Unknown(nil, f.latest.Log), f.latest.Run, f.latest.BeforePin.Run, f.policy.Pin)
	if status.Held != nil {
		ids = append(ids, ledger.ID(status.Held.Run))
	}
	written := func(record v1alpha1.Record) bool { return record.Run != "" && record.Outcome != v1alpha1.OutcomeFailed }
	if newest := slices.IndexFunc(status.History, written); newest >= 0 {
		ids = append(ids, ledger.ID(status.History[newest].Run))
	}
	return ids
}
