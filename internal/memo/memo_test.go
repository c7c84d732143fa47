package memo

import (
	"math/rand/v2"
	"testing"
)

func TestAFullSetForgetsOnlyItsOldest(t *testing.T) {
	const sameSet = shards * sets
	var table Table[uint64]
	for n := uint64(1); n <= ways+1; n++ {
		table.Put(n*sameSet, 0)
		table.Put(n*sameSet, n)
	}
	for n := uint64(2); n <= ways+1; n++ {
		if got := table.Get(n * sameSet); got != n {
			t.Errorf("key %d holds %d", n, got)
		}
	}
	if table.Get(sameSet) != 0 || table.Get(sameSet+1) != 0 {
		t.Error("a key that is gone, or was never put, holds a value")
	}
}

func TestATableThatOverflowsKeepsTheLatestAndMixesUpNone(t *testing.T) {
	const latest = 10_000
	var table Table[uint64]
	random, keys := rand.New(rand.NewPCG(1, 2)), make([]uint64, 200_000)
	for i := range keys {
		keys[i] = random.Uint64()
		table.Put(keys[i], keys[i])
	}
	held := 0
	for i, key := range keys {
		switch got := table.Get(key); {
		case got == key:
			held++
		case got != 0 || i >= len(keys)-latest:
			t.Fatalf("key %d of %d holds %#x, want %#x", i, len(keys), got, key)
		}
	}
	if held < 50_000 {
		t.Errorf("it holds %d values", held)
	}
}
