// Package memo remembers what was lately worked out, in a table of a fixed size.
package memo

import "sync"

const (
	shards, sets, ways = 16, 512, 8
	// A slot holds some bits of a key, above its position in the ring.
	ringSize = sets * ways
)

// A Table holds some 50,000 values under keys that are hashes other than 0. Goroutines may share it.
//
// Values lie in the order in which they came, which is mostly that in which they are wanted again, and only
// a small index is read at random. A map of this size would cost more to read than the values do to make.
type Table[V any] [shards]shard[V]

type shard[V any] struct {
	sync.Mutex
	// oldest is the position that the ring gives up next.
	oldest uint32
	// index has the latest slot of each set first.
	index [sets][ways]uint32
	ring  [ringSize]entry[V]
}

type entry[V any] struct {
	key   uint64
	value V
}

func tagOf(key uint64) uint32 { return uint32(key>>32) &^ (ringSize - 1) }

func (s *shard[V]) setOf(key uint64) *[ways]uint32 { return &s.index[key/shards%sets] }

func (s *shard[V]) find(key uint64) *entry[V] {
	for _, slot := range s.setOf(key) {
		if position := slot ^ tagOf(key); position < ringSize && s.ring[position].key == key {
			return &s.ring[position]
		}
	}
	return nil
}

// Get returns the value under a key, or else the zero value.
func (t *Table[V]) Get(key uint64) (value V) {
	s := &t[key%shards]
	s.Lock()
	defer s.Unlock()
	if found := s.find(key); found != nil {
		return found.value
	}
	return value
}

// Put remembers a value, and may forget an old one.
func (t *Table[V]) Put(key uint64, value V) {
	s := &t[key%shards]
	s.Lock()
	defer s.Unlock()
	if found := s.find(key); found != nil {
		found.value = value
		return
	}
	set := s.setOf(key)
	copy(set[1:], set[:])
	set[0], s.ring[s.oldest] = tagOf(key)|s.oldest, entry[V]{key, value}
	s.oldest = (s.oldest + 1) % ringSize
}
