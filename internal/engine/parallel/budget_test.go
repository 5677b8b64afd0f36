package parallel

import (
	"testing"
	"testing/synctest"
)

// Other loops may take each idle thread for a body that waits for this loop's result, as under
// dataset.Derive. A loop that then waits for an idle thread is a deadlock, which fails the test.
func TestALoopEndsWhileOthersTakeEveryIdleThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := WithThreads(t.Context(), 2)
		idle, _ := ctx.Value(budgetKey{}).(budget)
		defer close(idle)
		helping := make(chan struct{})
		err := For(ctx, 2, func(i int) error {
			if i == 0 {
				<-helping
				return nil
			}
			close(helping)
			go func() {
				for range idle {
					continue
				}
			}()
			synctest.Wait() // until the caller has lent its thread, and that is taken
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
