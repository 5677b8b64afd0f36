package controllers

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// The clock is the bubble's, so the times are exact.
func TestReconcilesThatHangGiveUpTheirTurns(t *testing.T) {
	for _, c := range []struct {
		ahead      int
		each, want time.Duration
	}{
		{ahead: 20, each: workTimeout, want: 2 * longestTurn},
		{ahead: 10 * turns, each: time.Millisecond, want: 10 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			queue, _ := newPacedQueue("", workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]()).(*pacedQueue)
			for i := range c.ahead + 1 {
				queue.Add(reconcile.Request{NamespacedName: types.NamespacedName{Name: fmt.Sprint(i)}})
			}
			began, last := time.Now(), make(chan time.Duration, 1)
			var running sync.WaitGroup
			for range workers {
				running.Go(func() {
					for request, _, shutdown := queue.GetWithPriority(); !shutdown; request, _, shutdown = queue.GetWithPriority() {
						if request.Name == fmt.Sprint(c.ahead) {
							last <- time.Since(began)
						}
						time.Sleep(c.each)
						queue.Done(request)
					}
				})
			}
			if got := <-last; got != c.want {
				t.Errorf("behind %d reconciles of %s each, the next began after %s, want %s", c.ahead, c.each, got, c.want)
			}
			queue.ShutDown()
			running.Wait()
		})
	}
}
