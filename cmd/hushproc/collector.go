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
)

// growthPercent returns how far the heap may grow before the next collection. Go lets it double, which pays
// for scanning it. But most of a large message holds no pointers and is never scanned, so it earns no room.
func growthPercent(inFlight int64, live, scanned uint64) int {
	if inFlight < heavyLoad {
		return usualGrowth
	}
	return int(max(min(usualGrowth*scanned/2/max(live, 1), usualGrowth), leastGrowth))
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
