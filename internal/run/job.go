package run

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const progressInterval = 2 * time.Second

// Job carries out the operator's order: one shard of it or, when shard is nil, all that remains.
// It publishes nothing, so a Job that outlives its term cannot replace a newer list.
func Job(ctx context.Context, bucket storage.Store, order dispatch.Order, shard *ledger.Shard, log *slog.Logger) error {
	book := ledger.New(bucket, order.Prefix)
	run, err := book.Manifest(ctx, order.ID)
	if run == nil && err == nil {
		report, stop := relayProgress(func(progress ledger.Progress) {
			log.Info("progress", "stage", progress.Stage, "done", progress.Done, "total", progress.Total)
			if err := book.ReportProgress(ctx, order.ID, shard, progress); err != nil {
				log.Warn("progress not recorded", "error", err)
			}
		})
		run, err = attempt{
			source: bucket, ledger: book, id: order.ID, offer: order.Offer(), needNew: true,
			policy: order.Policy, shard: shard, progress: report,
		}.make(ctx)
		stop()
	}
	if run == nil || err != nil {
		return err
	}
	log.Info("run written", "uri", book.URI(run.ID, ""), "listed", run.List.Size, "holds", len(run.Holds()))
	// The run stands even if the credentials may not delete.
	if err := book.Clear(ctx, order.ID); err != nil {
		log.Warn("scratch objects left behind", "error", err)
	}
	return nil
}

// relayProgress passes the newest progress on at intervals and at the stop, so that the engine
// never waits for the bucket.
func relayProgress(record func(ledger.Progress)) (report func(engine.Progress), stop func()) {
	var (
		newest  atomic.Pointer[ledger.Progress]
		relay   sync.WaitGroup
		stopped = make(chan struct{})
	)
	relay.Go(func() {
		for last := false; !last; {
			select {
			case <-time.After(progressInterval):
			case <-stopped:
				last = true
			}
			if progress := newest.Swap(nil); progress != nil {
				record(*progress)
			}
		}
	})
	report = func(p engine.Progress) {
		newest.Store(&ledger.Progress{Stage: string(p.Stage), Done: p.Done, Total: p.Total})
	}
	return report, func() { close(stopped); relay.Wait() }
}
