package controllers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

const (
	maxName = 256
	// maxEventNote is the API server's limit.
	maxEventNote = 1024
)

// describe returns the status for what was seen and done. The same facts give the same status, so
// an idle resource is never written.
func describe(f *facts, p plan) v1alpha1.DropoutSelectionStatus {
	status := *f.selection.Status.DeepCopy()
	status.ObservedGeneration, status.ObservedRerun = f.selection.Generation, clip(f.selection.Rerun(), maxName)
	status.Active, status.Failure, status.Held, status.Current = p.active, p.failure, p.held, p.current.DeepCopy()
	status.History, status.UnknownApprovals = history(f, p), p.unknownApprovals
	if f.calendar != nil {
		status.Term, status.NextTerm = termStart(f.term), termStart(f.next)
		status.NextRefresh = nil
		if refresh := f.nextRefresh(); !refresh.IsZero() {
			status.NextRefresh = stamp(refresh)
		}
	}
	if status.Current != nil && !f.selection.Spec.Publish.StatusIDs {
		// Here, so that withdrawing the ids works while the bucket is out of reach.
		status.Current.List.Entries = nil
	}

	set := func(kind string, isTrue bool, reason, message string) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: kind, Status: map[bool]metav1.ConditionStatus{true: metav1.ConditionTrue, false: metav1.ConditionFalse}[isTrue],
			Reason: reason, Message: clip(message, v1alpha1.MaxMessage),
			ObservedGeneration: f.selection.Generation, LastTransitionTime: *stamp(f.now),
		})
	}
	upToDate, published := freshness(f, p)
	message := p.state.message
	if !upToDate && p.current != nil && published.message != message {
		message += "; " + published.message
	}
	if len(p.unknownApprovals) > 0 {
		message = unknownApproval(p.unknownApprovals[0]) + "; " + message
	}
	if termsRunOut(&status) {
		message += fmt.Sprintf("; no term follows %s, so add one to schedule.terms", status.Term.Name)
	}
	set(v1alpha1.ConditionReady, p.state.condition == v1alpha1.ConditionReady, p.state.reason, message)
	set(v1alpha1.ConditionUpToDate, upToDate, published.reason, published.message)
	for _, kind := range []string{v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if kind == p.state.condition {
			set(kind, true, p.state.reason, message)
		} else {
			meta.RemoveStatusCondition(&status.Conditions, kind)
		}
	}
	return status
}

// freshness says whether the published list is the wanted one and, if not, which it is.
func freshness(f *facts, p plan) (bool, state) {
	if p.current == nil {
		return false, state{reason: p.state.reason, message: "no list is published yet"}
	}
	run := ledger.ID(p.current.Run)
	switch {
	case p.damage != nil:
		return false, state{reason: v1alpha1.ReasonStorageError, message: "the published list is damaged"}
	case run == f.policy.Pin:
		return run.In(f.policy.Wanted), pinned(f, p.current.Term)
	case run.In(f.policy.Wanted):
		return true, state{reason: v1alpha1.ReasonPublished, message: "the published list is that of run " + p.current.Run}
	case f.term == nil && p.current.Term != "":
		return false, state{reason: p.state.reason, message: "the published list is that of term " + p.current.Term}
	case p.current.Term != "" && !f.policy.Present.Is(p.current.Term):
		return false, state{reason: p.state.reason, message: "the published list is from an earlier term, " + p.current.Term}
	}
	return false, state{reason: p.state.reason, message: "the published list is from an earlier run, " + p.current.Run}
}

func unknownApproval(id v1alpha1.RunID) string {
	return fmt.Sprintf("publish.approved names %s, which is no run under the prefix: correct or remove it", id)
}

func termsRunOut(status *v1alpha1.DropoutSelectionStatus) bool {
	return status.Term != nil && status.NextTerm == nil
}

// report writes a status that has changed, and records an event for a new reason, a new list or
// an approval that names no run.
func (r *reconciler) report(ctx context.Context, selection *v1alpha1.DropoutSelection, status v1alpha1.DropoutSelectionStatus) error {
	r.overview.note(client.ObjectKeyFromObject(selection), status)
	if equality.Semantic.DeepEqual(selection.Status, status) {
		return nil
	}
	updated := selection.DeepCopy()
	updated.Status = status
	if err := r.cached.Status().Patch(ctx, updated, client.MergeFromWithOptions(selection, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	was := meta.FindStatusCondition(selection.Status.Conditions, v1alpha1.ConditionReady)
	is := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if was == nil || was.Reason != is.Reason || currentRun(selection.Status) != currentRun(status) {
		log.FromContext(ctx).Info(is.Message, "reason", is.Reason)
		r.events.Eventf(updated, nil, eventType(is.Reason), is.Reason, "Reconcile", "%s", clip(is.Message, maxEventNote))
	}
	fresh := func(id v1alpha1.RunID) bool { return !slices.Contains(selection.Status.UnknownApprovals, id) }
	if i := slices.IndexFunc(status.UnknownApprovals, fresh); i >= 0 {
		r.events.Eventf(updated, nil, corev1.EventTypeWarning, "UnknownApproval", "Reconcile", "%s", unknownApproval(status.UnknownApprovals[i]))
	}
	return nil
}

func currentRun(status v1alpha1.DropoutSelectionStatus) string {
	if status.Current == nil {
		return ""
	}
	return status.Current.Run
}

func eventType(reason string) string {
	switch reason {
	case v1alpha1.ReasonPublished, v1alpha1.ReasonPinned, v1alpha1.ReasonWaitingForTerm, v1alpha1.ReasonWaitingForSnapshot,
		v1alpha1.ReasonSuspended, v1alpha1.ReasonQueued, v1alpha1.ReasonPending, v1alpha1.ReasonRunning:
		return corev1.EventTypeNormal
	}
	return corev1.EventTypeWarning
}

func termStart(term *calendar.Term) *v1alpha1.TermStart {
	if term == nil || term.Name == "" {
		return nil
	}
	return &v1alpha1.TermStart{Name: term.Name, At: *stamp(term.Start)}
}

// stamp drops what the API server would, so that a time compares equal after a round trip.
func stamp(t time.Time) *metav1.Time { return new(metav1.NewTime(t.Truncate(time.Second))) }

// clip shortens text to at most limit bytes of valid UTF-8.
func clip(text string, limit int) string {
	const ellipsis = "…"
	if len(text) > limit {
		text = text[:limit-len(ellipsis)] + ellipsis
	}
	return strings.ToValidUTF8(text, "")
}
