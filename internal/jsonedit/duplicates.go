package jsonedit

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
)

// A nameCheck holds the memory for finding a name that an object has twice.
type nameCheck struct {
	names []name
	slots []uint32
}

// A name's hash is at first only a sketch.
type name struct{ hash, node uint32 }

var nameSeed = maphash.MakeSeed()

// sketchOf tells most names of one record apart.
func sketchOf(text []byte) uint32 {
	n := len(text)
	if n == 0 {
		return 0
	}
	return uint32(n)<<24 | uint32(text[0])<<16 | uint32(text[n/2])<<8 | uint32(text[n-1])
}

// sketchesDiffer spares a small object the hashing.
func sketchesDiffer(names []name) bool {
	const small = 16
	for i := 1; i < len(names) && len(names) <= small; i++ {
		for _, earlier := range names[:i] {
			if earlier.hash == names[i].hash {
				return false
			}
		}
	}
	return len(names) <= small
}

// holdsDuplicate takes the node of an object that has just ended.
func (x *nameCheck) holdsDuplicate(object int, src []byte, nodes []node) bool {
	textOf := func(n name) []byte {
		if at := nodes[n.node]; at.end&escapedBit == 0 {
			return src[at.start+1 : at.end-1]
		}
		return unquote(nil, src[nodes[n.node].start:nodes[n.node].end&^escapedBit])
	}
	names := x.names[:0]
	for i := object + 1; i < len(nodes); {
		n := name{node: uint32(i)}
		n.hash = sketchOf(textOf(n))
		if names, i = append(names, n), i+2; kinds[src[nodes[i-1].start]] >= Object {
			i = int(nodes[i-1].end)
		}
	}
	if x.names = names; sketchesDiffer(names) {
		return false
	}
	for i := range names {
		names[i].hash = uint32(maphash.Bytes(nameSeed, textOf(names[i])))
	}
	// An open hash table of positions in names, counted from 1.
	size := uint32(2) << bits.Len(uint(len(names)))
	x.slots = slices.Grow(x.slots[:0], int(size))[:size]
	clear(x.slots)
	for i, n := range names {
		slot := n.hash & (size - 1)
		for ; x.slots[slot] != 0; slot = (slot + 1) & (size - 1) {
			if other := names[x.slots[slot]-1]; other.hash == n.hash && bytes.Equal(textOf(other), textOf(n)) {
				return true
			}
		}
		x.slots[slot] = uint32(i + 1)
	}
	return false
}
