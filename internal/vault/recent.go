package vault

import (
	"hash/maphash"
	"sync"
	"time"

	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/quoting"
	"github.com/hushproc/hushproc/internal/store"
)

const (
	// An item is written again once this part of its life has passed.
	freshPart = 10
	// An item may stand in any way of its set. The places of a set fill one line of the processor's cache.
	recentSets, recentWays = 1 << 13, 8
)

// recentItems remembers what this replica has lately stored, as hashes. Goroutines may share it.
// It is a fixed table without pointers, as a map of this size cost more than sealing the items.
type recentItems struct {
	began time.Time

	mutex  sync.Mutex
	places [recentSets][recentWays]uint64
	items  [recentSets][recentWays]recentItem
	// next is the way that each set gives up next.
	next [recentSets]uint8
}

type recentItem struct {
	content uint64
	write
}

// A write is one that the store took.
type write struct {
	stretch store.Stretch
	// stale is on the clock of [recentItems.now].
	stale time.Duration
}

// A fingerprint tells an item's place in the store, and what it holds.
type fingerprint struct{ place, content uint64 }

var fingerprintSeed = maphash.MakeSeed()

func fingerprintsOf(owner identity.Pseudonym, keyID string, ttl time.Duration, items []Item) []fingerprint {
	type issuer struct {
		keyID, server, role string
		ttl                 time.Duration
	}
	type spelling struct {
		value, written, escaped uint64
		stood                   quoting.Enclosure
		number, repeated        bool
	}
	hash := func(text []byte) uint64 { return maphash.Bytes(fingerprintSeed, text) }
	first, prints := &items[0], make([]fingerprint, len(items))
	collection := maphash.Comparable(fingerprintSeed, [2]string{string(owner), string(first.Home)})
	issued := maphash.Comparable(fingerprintSeed, issuer{keyID, first.Server, first.Role, ttl})
	for i := range items {
		item := &items[i]
		content := hash(item.Value)
		if !item.isPlain() {
			content = maphash.Comparable(fingerprintSeed,
				spelling{content, hash(item.Written), hash(item.Escaped), item.Stood, item.Number, item.Repeated})
		}
		prints[i] = fingerprint{collection ^ maphash.String(fingerprintSeed, item.Placeholder), issued ^ content}
	}
	return prints
}

func (r *recentItems) now() time.Duration { return time.Since(r.began) }

// find returns where a place is remembered. The way is -1 if it is not.
func (r *recentItems) find(place uint64) (set uint64, way int) {
	set = place % recentSets
	for way, held := range &r.places[set] {
		if held == place {
			return set, way
		}
	}
	return set, -1
}

// missing returns the positions of the items that have to be written, and the stretch that holds the others.
func (r *recentItems) missing(prints []fingerprint) (positions []int, relied store.Stretch) {
	now := r.now()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for i, print := range prints {
		if set, way := r.find(print.place); way >= 0 {
			if known := &r.items[set][way]; known.content == print.content && now < known.stale {
				relied = relied.With(known.stretch)
				continue
			}
		}
		positions = append(positions, i)
	}
	return positions, relied
}

func (r *recentItems) remember(prints []fingerprint, positions []int, stored write) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, i := range positions {
		set, way := r.find(prints[i].place)
		if way < 0 {
			way, r.next[set] = int(r.next[set]), (r.next[set]+1)%recentWays
		}
		r.places[set][way], r.items[set][way] = prints[i].place, recentItem{prints[i].content, stored}
	}
}
