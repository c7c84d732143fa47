package guard

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/hushproc/hushproc/internal/vault"
)

// An itemIndex finds a message's items by their placeholders. It is an open hash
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

// find returns the slot of a placeholder, or else the free one that it would take.
func (x *itemIndex) find(placeholder []byte, items []vault.Item) *itemSlot {
	hash := uint32(maphash.Bytes(itemSeed, placeholder))
	for i := int(hash >> 1); ; i++ {
		slot := &(*x)[i&(len(*x)-1)]
		if slot.position == 0 {
			slot.hash = hash
			return slot
		}
		if slot.hash == hash && items[slot.at()].Placeholder == string(placeholder) {
			return slot
		}
	}
}
