// Package parallel runs nested loops on one shared budget of threads, so that an inner loop takes
// up the cores that an outer loop leaves idle.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

type budgetKey struct{}

// budget holds one token for each idle thread.
type budget chan struct{}

// WithThreads returns a context whose loops use at most n threads together, the caller's
// included. Zero means every core.
func WithThreads(ctx context.Context, n int) context.Context {
	if n <= 0 {
		n = runtime.GOMAXPROCS(0)
	}
	idle := make(budget, n)
	for range n - 1 {
		idle <- struct{}{}
	}
	return context.WithValue(ctx, budgetKey{}, idle)
}

// OrEveryCore returns ctx if it has a budget, and otherwise one with every core. It is for a
// function that users call directly, and that a run calls too.
func OrEveryCore(ctx context.Context) context.Context {
	if ctx.Value(budgetKey{}) != nil {
		return ctx
	}
	return WithThreads(ctx, 0)
}

// Idle reports whether a loop started now would get a second thread.
func Idle(ctx context.Context) bool {
	idle, _ := ctx.Value(budgetKey{}).(budget)
	return len(idle) > 0
}

// For calls body for 0 to n-1, starting the calls in that order. It stops at an error or at
// cancellation, and returns the error of the lowest index. Without [WithThreads] it is a plain loop.
func For(ctx context.Context, n int, body func(i int) error) error {
	idle, _ := ctx.Value(budgetKey{}).(budget)
	l := &loop{idle: idle, n: int64(n), body: body}
	l.working.Store(1)
	l.work(ctx)
	l.leave()
	l.helpers.Wait()
	if l.err != nil {
		return l.err
	}
	return ctx.Err()
}

type loop struct {
	idle    budget
	n       int64
	body    func(int) error
	next    atomic.Int64
	working atomic.Int64 // the caller and the helpers that have not left
	helpers sync.WaitGroup

	mu       sync.Mutex
	err      error
	errIndex int64
}

func (l *loop) work(ctx context.Context) {
	for ctx.Err() == nil {
		i := l.next.Add(1) - 1
		if i >= l.n {
			return
		}
		if i+1 < l.n {
			l.recruit(ctx)
		}
		if err := l.body(int(i)); err != nil {
			l.fail(i, err)
		}
	}
}

func (l *loop) recruit(ctx context.Context) {
	select {
	case <-l.idle:
		l.working.Add(1)
		l.helpers.Go(func() {
			l.work(ctx)
			l.leave()
		})
	default:
	}
}

// leave makes a thread idle, unless it is the loop's last: the caller goes on with that one. Were it
// to wait for an idle thread, all could be taken by bodies that wait for its result.
func (l *loop) leave() {
	if l.working.Add(-1) > 0 {
		l.idle <- struct{}{}
	}
}

func (l *loop) fail(i int64, err error) {
	l.next.Store(l.n)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil || i < l.errIndex {
		l.err, l.errIndex = err, i
	}
}
