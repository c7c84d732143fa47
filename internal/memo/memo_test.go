package memo

import "testing"

func TestAFullSetForgetsOnlyItsOldest(t *testing.T) {
	var table Table[uint64]
	for n := uint64(1); n <= ways+1; n++ {
		table.Put(n*sets, 0)
		table.Put(n*sets, n)
	}
	for n := uint64(2); n <= ways+1; n++ {
		if got := table.Get(n * sets); got != n {
			t.Errorf("key %d holds %d", n, got)
		}
	}
	if table.Get(sets) != 0 || table.Get(sets+1) != 0 {
		t.Error("a key that is gone, or was never put, holds a value")
	}
}
