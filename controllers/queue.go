package controllers

import (
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// turns is how many reconciles are at work at once. It bounds the operator's memory, and is well
	// above the cores, since a reconcile mostly waits for a bucket.
	turns = 8
	// longestTurn is the time after which a reconcile is taken to be waiting for a server that hangs.
	longestTurn = time.Second
	// workers bounds all reconciles, those that hang included.
	workers = 256
)

// pacedQueue hands out a request only when a turn is free. A reconcile that outlasts its turn goes
// on without one, so a server that hangs delays no resource but its own.
type pacedQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	taken chan struct{}
	// endTurn holds a func() for each request that is being reconciled.
	endTurn sync.Map
}

func newPacedQueue(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	return &pacedQueue{
		PriorityQueue: priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter }),
		taken:         make(chan struct{}, turns),
	}
}

func (q *pacedQueue) GetWithPriority() (request reconcile.Request, priority int, shutdown bool) {
	q.taken <- struct{}{}
	end := sync.OnceFunc(func() { <-q.taken })
	request, priority, shutdown = q.PriorityQueue.GetWithPriority()
	if shutdown {
		end()
	} else {
		q.endTurn.Store(request, end)
		time.AfterFunc(longestTurn, end)
	}
	return request, priority, shutdown
}

func (q *pacedQueue) Done(request reconcile.Request) {
	stored, _ := q.endTurn.LoadAndDelete(request)
	if end, held := stored.(func()); held {
		end()
	}
	q.PriorityQueue.Done(request)
}
