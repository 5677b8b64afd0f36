package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/notify"
)

// courier delivers announcements in the background, so that no receiver holds a worker up. It
// writes no status: it keeps each trip's receipt, and calls for a reconcile to record it.
type courier struct {
	mutex sync.Mutex
	// trips holds, by resource and Secret, each trip that status does not show yet. One that is
	// under way has no receipt.
	trips map[client.ObjectKey]map[string]*receipt
	// lifetime ends with the operator's lead.
	lifetime context.Context
	wake     func(name client.ObjectKey, after time.Duration)
}

// receipt is what came of one trip to a webhook.
type receipt struct {
	at        time.Time
	delivered []string
	err       error
}

// start makes the courier a source of reconciles.
func (c *courier) start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lifetime = ctx
	c.wake = func(name client.ObjectKey, after time.Duration) {
		queue.AddAfter(reconcile.Request{NamespacedName: name}, after)
	}
	return nil
}

func (c *courier) receipts(name client.ObjectKey) map[string]receipt {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	receipts := map[string]receipt{}
	for secret, trip := range c.trips[name] {
		if trip != nil {
			receipts[secret] = *trip
		}
	}
	return receipts
}

// forget drops receipts that status has recorded, or that no resource is left to record.
func (c *courier) forget(name client.ObjectKey, receipts map[string]receipt) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for secret := range receipts {
		delete(c.trips[name], secret)
	}
	if len(c.trips[name]) == 0 {
		delete(c.trips, name)
	}
}

// send starts a trip to a webhook, unless the last one is still to be recorded.
func (c *courier) send(name client.ObjectKey, secret string, trip func(context.Context) receipt) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if _, open := c.trips[name][secret]; open {
		return
	}
	if c.trips == nil {
		c.trips = map[client.ObjectKey]map[string]*receipt{}
	}
	if c.trips[name] == nil {
		c.trips[name] = map[string]*receipt{}
	}
	c.trips[name][secret] = nil
	go func() {
		result := trip(c.lifetime)
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.trips[name][secret] = &result
		c.wake(name, 0)
	}()
}

// conclude reports a status with its announcements, and sends those only once they are stored.
func (r *reconciler) conclude(ctx context.Context, f *facts, status v1alpha1.DropoutSelectionStatus) error {
	name := client.ObjectKeyFromObject(f.selection)
	receipts := r.courier.receipts(name)
	announce(f, &status, receipts)
	if err := r.report(ctx, f.selection, status); err != nil {
		return err
	}
	r.courier.forget(name, receipts)
	r.sendDue(f.selection, status.Notify)
	return nil
}

// sendDue sends off the outboxes that are due. They are in the order of spec.notify.
func (r *reconciler) sendDue(selection *v1alpha1.DropoutSelection, outboxes []v1alpha1.Outbox) {
	name := client.ObjectKeyFromObject(selection)
	for i, outbox := range outboxes {
		if len(outbox.Pending) == 0 {
			continue
		}
		if now := r.clock.Now(); outbox.RetryAt != nil && now.Before(outbox.RetryAt.Time) {
			r.courier.wake(name, outbox.RetryAt.Sub(now))
			continue
		}
		r.courier.send(name, outbox.Secret, func(ctx context.Context) receipt {
			delivered, err := r.deliver(ctx, name, selection.Spec.Notify[i], outbox.Pending)
			if err != nil {
				log.FromContext(ctx).Info("an announcement was not delivered", "resource", name, "secret", outbox.Secret, "cause", err.Error())
			}
			return receipt{r.clock.Now(), delivered, err}
		})
	}
}

// deliver posts announcements in order until the receiver fails. One that it refuses holds back
// only those of its own event, since a pipeline may well take some events and not others.
func (r *reconciler) deliver(ctx context.Context, name client.ObjectKey, webhook v1alpha1.Webhook, pending []v1alpha1.Announcement) (delivered []string, fault error) {
	receiver, err := r.receiver(ctx, client.ObjectKey{Namespace: name.Namespace, Name: webhook.SecretRef.Name})
	if err != nil {
		return nil, err
	}
	var refused []v1alpha1.Event
	for _, item := range pending {
		if slices.Contains(refused, item.Event) {
			continue
		}
		link := strings.NewReplacer("{run}", url.PathEscape(item.Run), "{term}", url.PathEscape(item.Term)).Replace(webhook.Link)
		switch err := receiver.Post(ctx, webhook.Format, notify.Message{Namespace: name.Namespace, Name: name.Name, Announcement: item, Link: link}); {
		case err == nil:
			delivered = append(delivered, item.ID)
		case errors.Is(err, notify.ErrRefused):
			refused, fault = append(refused, item.Event), cmp.Or(fault, err)
		default:
			return delivered, err
		}
	}
	return delivered, fault
}

func (r *reconciler) receiver(ctx context.Context, name client.ObjectKey) (*notify.Receiver, error) {
	var secret corev1.Secret
	if err := r.live.Get(ctx, name, &secret); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the Secret: %w", err)
	}
	receiver, err := notify.NewReceiver(secret.Data, r.AllowLinkLocal)
	if err == nil && !r.allows(receiver.Endpoint()) {
		return nil, fmt.Errorf("its address must be at one of %s, as set at install", strings.Join(r.AllowedEndpoints, ", "))
	}
	return receiver, err
}
