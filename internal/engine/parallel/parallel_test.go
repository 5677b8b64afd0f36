package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

func TestNestedLoopsRunEachCallOnceWithinTheBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads, outer, inner := rapid.IntRange(1, 6).Draw(t, "threads"), rapid.IntRange(0, 7).Draw(t, "outer"), rapid.IntRange(0, 7).Draw(t, "inner")
		ctx := parallel.WithThreads(context.Background(), threads)
		calls := make([]int, outer*inner)
		var running atomic.Int64
		err := parallel.For(ctx, outer, func(i int) error {
			return parallel.For(ctx, inner, func(j int) error {
				defer running.Add(-1)
				if now := running.Add(1); now > int64(threads) {
					return fmt.Errorf("%d calls ran at once", now)
				}
				runtime.Gosched()
				calls[i*inner+j]++
				return nil
			})
		})
		if err != nil {
			t.Fatal(err)
		}
		for i, count := range calls {
			if count != 1 {
				t.Fatalf("call %d ran %d times", i, count)
			}
		}
	})
}

func TestAnInnerLoopTakesUpIdleThreads(t *testing.T) {
	ctx := parallel.WithThreads(t.Context(), 3)
	var together sync.WaitGroup
	together.Add(3)
	err := parallel.For(ctx, 1, func(int) error {
		return parallel.For(ctx, 3, func(int) error {
			together.Done()
			together.Wait() // never returns unless all three run at once
			return nil
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLowestErrorWinsAndCancellationStops(t *testing.T) {
	ctx, cancel := context.WithCancel(parallel.WithThreads(t.Context(), 4))
	defer cancel()
	err := parallel.For(ctx, 100, func(i int) error {
		if i >= 7 {
			return fmt.Errorf("call %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "call 7" {
		t.Errorf("got %v, want the error of call 7", err)
	}
	cancel()
	if err := parallel.For(ctx, 1, func(int) error { return errors.New("ran") }); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation: %v", err)
	}
}
