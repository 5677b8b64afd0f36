package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// keepHeapTight stops a large heap from doubling between collections, as Go would let it. Nearly all of
// it is arrays of numbers, which cost a collection nothing. It never returns, unless GOGC is set.
func keepHeapTight() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 100
	for range time.Tick(100 * time.Millisecond) {
		metrics.Read(live)
		if next := growthPercent(live[0].Value.Uint64()); next != percent {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}

// growthPercent lets a heap grow by 64 MiB or a tenth, whichever is more, but no further than by default.
func growthPercent(live uint64) int {
	return int(min(max(100*(64<<20)/max(live, 1), 10), 100))
}
