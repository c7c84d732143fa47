package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	usualGrowth, leastGrowth = 100, 10 // percent
	// heavyLoad is the bytes in flight from which memory counts for more than the collector's time.
	heavyLoad = 8 << 20
	// Inspecting records needs some times their size, nearly all of it until the end. A collection before the heap
	// has that size would free little. Large messages are inspected one at a time, so more of them need no more.
	neededTimes, mostNeeded = 6, 88 << 20
)

// growthPercent returns how far the heap may grow before the next collection. Go lets it double, which pays
// for scanning it. But most of a large message holds no pointers and is never scanned, so it earns no room.
func growthPercent(inFlight int64, live, scanned uint64) int {
	if inFlight < heavyLoad {
		return usualGrowth
	}
	needed := uint64(min(neededTimes*inFlight, mostNeeded))
	room := max(min(scanned/2, live), needed-min(needed, live))
	return int(max(100*room/max(live, 1), leastGrowth))
}

// paceCollector sets the growth anew after every collection.
func paceCollector(inFlight func() int64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}}
	var pace func(percent int)
	pace = func(percent int) {
		metrics.Read(samples)
		if wanted := growthPercent(inFlight(), samples[0].Value.Uint64(), samples[1].Value.Uint64()); wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
		runtime.AddCleanup(new(*int), pace, percent)
	}
	pace(usualGrowth)
}
