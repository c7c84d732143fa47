package guard

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/hushproc/hushproc/detectors"
)

// An itemKey is what an item's placeholder is made from.
type itemKey struct {
	typ         detectors.Type
	text        []byte
	isReference bool
	// nested says that a JSON document within the message has settled the item's escapes.
	nested bool
}

func (k *itemKey) equals(other *itemKey) bool {
	return bytes.Equal(k.text, other.text) && k.typ == other.typ && k.isReference == other.isReference
}

// An itemIndex finds a message's items by their keys. It is an open hash
// table, which hashes each once and takes a fifth of the memory that a map would.
type itemIndex []itemSlot

type itemSlot struct {
	hash uint32
	// position counts from 1, and is 0 in a free slot.
	position uint32
}

// at returns the item's index, or -1.
func (s *itemSlot) at() int { return int(s.position) - 1 }

var itemSeed = maphash.MakeSeed()

// reset empties the index, and makes room for so many items.
func (x *itemIndex) reset(most int) {
	size := 2 << bits.Len(uint(most))
	*x = slices.Grow((*x)[:0], size)[:size]
	clear(*x)
}

// find returns the slot of a key, or else the free one that it would take.
func (x *itemIndex) find(key *itemKey, keys []itemKey) *itemSlot {
	hash := uint32(maphash.Bytes(itemSeed, key.text))
	for i := int(hash >> 1); ; i++ {
		slot := &(*x)[i&(len(*x)-1)]
		if slot.position == 0 {
			slot.hash = hash
			return slot
		}
		if slot.hash == hash && keys[slot.at()].equals(key) {
			return slot
		}
	}
}
