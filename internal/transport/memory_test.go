package transport

import (
	"runtime"
	"testing"
)

func TestABufferForcesNoCollectionOfAFarLargerHeap(t *testing.T) {
	const size = hugeBuffer + 1
	forced := func() uint32 {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		newBuffer(size)
		runtime.ReadMemStats(&after)
		return after.NumForcedGC - before.NumForcedGC
	}
	alone, pointers := forced(), make([]*int, size)
	if crowded := forced(); alone != 1 || crowded != 0 {
		t.Errorf("%d collections in a small heap and %d in a large one, want 1 and 0", alone, crowded)
	}
	runtime.KeepAlive(pointers)
}
