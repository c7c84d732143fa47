// Package memo remembers what was lately worked out, in a table of a fixed size.
package memo

import (
	"slices"
	"sync"
)

// A key may stand in any way of its set. A set lies together in memory, so reading it waits for memory once.
const sets, ways = 1 << 13, 7

// A Table holds some 50,000 values under keys that are hashes other than 0. Goroutines may share it.
// A map of this size would cost more to read than the values do to make.
type Table[V any] struct {
	sets [sets]struct {
		sync.Mutex
		keys   [ways]uint64
		values [ways]V
		// oldest is the way that the set gives up next.
		oldest uint8
	}
}

// Get returns the value under a key, or else the zero value.
func (t *Table[V]) Get(key uint64) (value V) {
	set := &t.sets[key%sets]
	set.Lock()
	defer set.Unlock()
	if way := slices.Index(set.keys[:], key); way >= 0 {
		return set.values[way]
	}
	return value
}

// Put remembers a value, and may forget an old one.
func (t *Table[V]) Put(key uint64, value V) {
	set := &t.sets[key%sets]
	set.Lock()
	defer set.Unlock()
	way := slices.Index(set.keys[:], key)
	if way < 0 {
		way, set.oldest = int(set.oldest), (set.oldest+1)%ways
	}
	set.keys[way], set.values[way] = key, value
}
