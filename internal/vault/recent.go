package vault

import (
	"hash/maphash"
	"slices"
	"time"

	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/memo"
	"github.com/hushproc/hushproc/internal/quoting"
	"github.com/hushproc/hushproc/internal/store"
)

// An item is written again once this part of its life has passed.
const freshPart = 10

// recentItems remembers what this replica has lately stored, as hashes. Goroutines may share it.
type recentItems struct {
	began   time.Time
	byPlace memo.Table[recentItem]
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

// fingerprintsOf reuses the memory of prints.
func fingerprintsOf(
	prints []fingerprint, owner identity.Pseudonym, keyID string, ttl time.Duration, items []Item,
) []fingerprint {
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
	first, prints := &items[0], slices.Grow(prints[:0], len(items))[:len(items)]
	collection := maphash.Comparable(fingerprintSeed, [2]string{string(owner), string(first.Home)})
	issued := maphash.Comparable(fingerprintSeed, issuer{keyID, first.Server, first.Role, ttl})
	for i := range items {
		item := &items[i]
		content := hash(item.Value)
		if !item.isPlain() {
			content = maphash.Comparable(fingerprintSeed,
				spelling{content, hash(item.Written), hash(item.Escaped), item.Stood, item.Number, item.Repeated})
		}
		prints[i] = fingerprint{collection ^ hash(item.Placeholder), issued ^ content}
	}
	return prints
}

func (r *recentItems) now() time.Duration { return time.Since(r.began) }

// missing appends the positions of the items that have to be written, and returns the stretch that holds the others.
func (r *recentItems) missing(positions []int, prints []fingerprint) (_ []int, relied store.Stretch) {
	now := r.now()
	for i, print := range prints {
		if known := r.byPlace.Get(print.place); known.content == print.content && now < known.stale {
			relied = relied.With(known.stretch)
		} else {
			positions = append(positions, i)
		}
	}
	return positions, relied
}

func (r *recentItems) remember(prints []fingerprint, positions []int, stored write) {
	for _, i := range positions {
		r.byPlace.Put(prints[i].place, recentItem{prints[i].content, stored})
	}
}
