package inspect

import (
	"hash/maphash"
	"math/bits"

	"github.com/hushproc/hushproc/internal/injection"
)

// A digest is a 64-bit hash under a secret seed, so a sender cannot choose a text that passes for another.
type digest uint64

var (
	digestSeed = maphash.MakeSeed()
	digestMask = maphash.String(digestSeed, "mask")
)

func digestOf(text []byte) digest { return digest(maphash.Bytes(digestSeed, text)) }

// then returns the digest of two in a row.
func (d digest) then(next digest) digest {
	high, low := bits.Mul64(uint64(d)^digestMask, uint64(next)+digestMask)
	return digest(high ^ low)
}

// digests is a set that forgets.
type digests [1 << 11][2]digest

func (set *digests) has(d digest) bool {
	pair := &set[d%digest(len(set))]
	return min(pair[0]^d, pair[1]^d) == 0
}

func (set *digests) add(d digest) {
	if pair := &set[d%digest(len(set))]; pair[0] != d {
		pair[0], pair[1] = d, pair[0]
	}
}

// harmless remembers what the finders found nothing in, since records repeat their names and many of their values.
type harmless struct {
	// names hold for one detector, in every message.
	names digests
	// values hold for one way of names from one root of one message.
	values digests
}

// longestRecurring bounds the values that are worth looking up.
const longestRecurring = 96

// note takes a value in which nothing was found.
func (h *harmless) note(v *Value) {
	switch {
	case v.harmless:
	case v.Form == Name && v.Role != Choice && mayRecur(v.Text):
		if name := digestOf(v.Text); !h.names.has(name) && holdsNoSignal(v.Text) {
			h.names.add(name)
		}
	case v.digest != 0 && !v.Place.ReadNeighbours(): // The same text may mean more beside other values.
		h.values.add(v.digest)
	}
}

// mayRecur leaves out the ids that some results use as names.
func mayRecur(name []byte) bool { return len(name) > 0 && name[0] > '9' }

// holdsNoSignal reports whether no policy could make anything of a name,
// which with only these bytes is no link.
func holdsNoSignal(name []byte) bool {
	for _, b := range name {
		if letter := b | 0x20; (letter < 'a' || letter > 'z') && (b < '0' || b > '9') && b != '_' {
			return false
		}
	}
	for range injection.Closers(name) {
		return false
	}
	return !holdsCanary(name) && !injection.Suspect(name)
}
