// Package memo remembers what was lately worked out, in a table of a fixed size.
package memo

import (
	"slices"
	"sync"
)

// A key may stand in any way of its set. A set's lock and keys fill one line of the processor's cache.
const sets, ways = 1 << 13, 7

// A Table holds some 50,000 values under keys that are hashes other than 0. Goroutines may share it.
// A map of this size would cost more to read than the values do to make.
type Table[V any] struct {
	sets [sets]struct {
		sync.Mutex
		keys [ways]uint64
	}
	values [sets][ways]V
	// oldest is the way that each set gives up next.
	oldest [sets]uint8
}

// Get returns the value under a key, or else the zero value.
func (t *Table[V]) Get(key uint64) (value V) {
	set := &t.sets[key%sets]
	set.Lock()
	defer set.Unlock()
	if way := slices.Index(set.keys[:], key); way >= 0 {
		return t.values[key%sets][way]
	}
	return value
}

// Put remembers a value, and may forget an old one.
func (t *Table[V]) Put(key uint64, value V) {
	set, oldest := &t.sets[key%sets], &t.oldest[key%sets]
	set.Lock()
	defer set.Unlock()
	way := slices.Index(set.keys[:], key)
	if way < 0 {
		way, *oldest = int(*oldest), (*oldest+1)%ways
	}
	set.keys[way], t.values[key%sets][way] = key, value
}
