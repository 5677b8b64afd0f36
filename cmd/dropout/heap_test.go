package main

import "testing"

func TestOnlyALargeHeapIsKeptTight(t *testing.T) {
	for live, want := range map[uint64]int{0: 100, 64 << 20: 100, 256 << 20: 25, 8 << 30: 10} {
		if got := growthPercent(live); got != want {
			t.Errorf("%d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
