package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections the heap may grow by leastGarbage, or by leastPercent if that is more. Go's
// own 100% collects a small run very often, and doubles the memory of a large one.
const (
	leastGarbage = 12 << 20
	leastPercent = 25
	smallestHeap = 4 << 20 // the runtime scales this by the percentage, as its least goal
)

// paceCollector sets the pace for the heap that is live now, and does so again after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*leastGarbage/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
