package controllers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

const (
	defaultOverdueAfter = 24 * time.Hour
	// reminderInterval is how often a list that stays overdue is announced again.
	reminderInterval = 30 * 24 * time.Hour
	// A failed delivery waits as long as its newest announcement has, within these bounds, so the wait doubles.
	firstRetry, lastRetry = 5 * time.Second, 10 * time.Minute
)

// announce brings the outboxes in status up to date: it strikes out what the receipts show as
// delivered, and adds the news. Only what status has stored is sent, so no restart can lose an
// announcement, and one that is sent twice has one id.
func announce(f *facts, status *v1alpha1.DropoutSelectionStatus, receipts map[string]receipt) {
	status.DueSince = dueSince(status, f.now)
	last := status.Notify
	status.Notify = nil
	for _, webhook := range f.selection.Spec.Notify {
		outbox := v1alpha1.Outbox{Secret: webhook.SecretRef.Name}
		if i := slices.IndexFunc(last, func(o v1alpha1.Outbox) bool { return o.Secret == outbox.Secret }); i >= 0 {
			outbox = last[i]
		}
		if receipt, arrived := receipts[outbox.Secret]; arrived {
			settle(&outbox, receipt)
		}
		for _, item := range news(f, status, orDefault(webhook.OverdueAfter, defaultOverdueAfter)) {
			if len(webhook.Events) == 0 || slices.Contains(webhook.Events, item.Event) {
				enqueue(&outbox, item)
			}
		}
		status.Notify = append(status.Notify, outbox)
	}
	if len(status.Notify) == 0 {
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionAnnounced)
		return
	}
	condition := announced(status.Notify)
	condition.ObservedGeneration, condition.LastTransitionTime = f.selection.Generation, *stamp(f.now)
	meta.SetStatusCondition(&status.Conditions, condition)
}

func dueSince(status *v1alpha1.DropoutSelectionStatus, now time.Time) *metav1.Time {
	upToDate := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionUpToDate)
	excuses := []string{v1alpha1.ReasonWaitingForTerm, v1alpha1.ReasonSuspended, v1alpha1.ReasonPinned}
	if upToDate.Status == metav1.ConditionTrue || slices.Contains(excuses, upToDate.Reason) {
		return nil
	}
	return cmp.Or(status.DueSince, stamp(now))
}

// news returns all that is worth announcing about a status. Each id is a digest of what makes the
// occasion a new one, so the same state gives the same ids at every look.
func news(f *facts, status *v1alpha1.DropoutSelectionStatus, overdueAfter time.Duration) []v1alpha1.Announcement {
	var items []v1alpha1.Announcement
	add := func(item v1alpha1.Announcement, occasion ...any) {
		digest := sha256.Sum256(fmt.Appendln(nil, f.selection.Owner(), item.Event, occasion))
		item.ID, item.Message = fmt.Sprintf("%x", digest[:12]), clip(item.Message, v1alpha1.MaxMessage)
		items = append(items, item)
	}
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	obstacle := v1alpha1.Announcement{At: *stamp(f.now), Reason: ready.Reason, Message: ready.Message}
	if status.Term != nil {
		obstacle.Term = status.Term.Name
	}

	// A pipeline that hears of a list too early would import the one before.
	if current := status.Current; current != nil && f.inPlace {
		published := v1alpha1.Announcement{
			Event: v1alpha1.EventPublished, At: *stamp(f.now), Term: current.Term, Run: current.Run, Reason: v1alpha1.ReasonPublished,
			List: new(current.List), Retrospective: current.Retrospective, Report: current.Report,
		}
		published.List.Entries = nil
		if f.latest.Pinned {
			published.Reason = v1alpha1.ReasonPinned
		}
		// The line of the log tells a run's publications apart, and outlives the cluster.
		add(published, current.Run, len(f.latest.Log))
	}
	if held := status.Held; held != nil && ready.Reason == v1alpha1.ReasonHeld {
		add(v1alpha1.Announcement{
			Event: v1alpha1.EventNeedsApproval, At: *stamp(f.now), Term: held.Term, Run: held.Run, Reason: ready.Reason,
			Message: causesOf(held), List: held.List, Retrospective: held.Retrospective, Difference: held.Difference, Report: held.Report,
		}, held.Run)
	}
	if meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled) {
		failed := obstacle
		failed.Event = v1alpha1.EventFailed
		if status.Failure != nil {
			failed.Run = status.Failure.Run
		}
		// Ready stays false from one attempt to the next, so a failure that repeats is no news.
		add(failed, failed.Reason, failed.Run, ready.LastTransitionTime.Unix())
	}
	if due := status.DueSince; due != nil && f.now.Sub(due.Time) >= overdueAfter {
		overdue := obstacle
		overdue.Event = v1alpha1.EventOverdue
		overdue.Message = fmt.Sprintf("it has been due since %s; %s", due.UTC().Format(time.RFC3339), ready.Message)
		add(overdue, due.Unix(), int64((f.now.Sub(due.Time)-overdueAfter)/reminderInterval))
	}
	return items
}

// enqueue adds an announcement unless it has been made. News is tried at once, whatever the back-off.
func enqueue(outbox *v1alpha1.Outbox, item v1alpha1.Announcement) {
	if outbox.Latest[item.Event] == item.ID {
		return
	}
	if outbox.Latest == nil {
		outbox.Latest = map[v1alpha1.Event]string{}
	}
	outbox.Latest[item.Event], outbox.RetryAt = item.ID, nil
	outbox.Pending = append(outbox.Pending, item)
	if len(outbox.Pending) > v1alpha1.MaxPending {
		// The newest of each event stays, so a run of failures cannot push a publication out.
		outdated := slices.IndexFunc(outbox.Pending, func(a v1alpha1.Announcement) bool { return a.ID != outbox.Latest[a.Event] })
		outbox.Pending = slices.Delete(outbox.Pending, max(outdated, 0), max(outdated, 0)+1)
		outbox.Dropped++
	}
}

func settle(outbox *v1alpha1.Outbox, r receipt) {
	outbox.Pending = slices.DeleteFunc(outbox.Pending, func(a v1alpha1.Announcement) bool { return slices.Contains(r.delivered, a.ID) })
	if len(r.delivered) > 0 {
		outbox.DeliveredAt = stamp(r.at)
	}
	if r.err == nil || len(outbox.Pending) == 0 {
		outbox.Error, outbox.Attempts, outbox.RetryAt = "", 0, nil
		return
	}
	waited := r.at.Sub(outbox.Pending[len(outbox.Pending)-1].At.Time)
	wait := min(max(waited, firstRetry), lastRetry)
	outbox.Error, outbox.RetryAt = clip(r.err.Error(), v1alpha1.MaxMessage), stamp(r.at.Add(wait))
	outbox.Attempts++
}

func announced(outboxes []v1alpha1.Outbox) metav1.Condition {
	var pending int
	var faults []string
	for _, outbox := range outboxes {
		pending += len(outbox.Pending)
		if outbox.Error != "" {
			faults = append(faults, fmt.Sprintf("attempt %d to reach the webhook in Secret %s failed: %s", outbox.Attempts, outbox.Secret, outbox.Error))
		}
	}
	condition := metav1.Condition{Type: v1alpha1.ConditionAnnounced, Status: metav1.ConditionFalse}
	switch {
	case len(faults) > 0:
		condition.Reason, condition.Message = v1alpha1.ReasonDeliveryFailed, clip(strings.Join(faults, "; "), v1alpha1.MaxMessage)
	case pending > 0:
		condition.Reason, condition.Message = v1alpha1.ReasonDelivering, "announcements are on their way"
	default:
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, v1alpha1.ReasonDelivered, "no announcement is waiting"
	}
	return condition
}
