package guard

import (
	"encoding/binary"

	"github.com/hushproc/hushproc/internal/injection"
)

// harmlessNames remembers member names in which a result's inspection found
// nothing, since a result repeats a few dozen names thousands of times.
type harmlessNames [1 << harmlessNameBits]namePair

// A namePair lets two names that hash alike both stay.
type namePair [2]nameKey

const harmlessNameBits, maxHarmlessName = 10, 32

// A nameKey holds every byte of a name, and so equals no other name's.
type nameKey struct {
	words  [4]uint64
	length int
}

// slot fills in a name's key, and returns where it would be remembered, or nil for a name that no key can hold.
func (h *harmlessNames) slot(name []byte, key *nameKey) *namePair {
	n, bytes := len(name), binary.LittleEndian
	switch {
	case n == 0 || n > maxHarmlessName:
		return nil
	case n > 16:
		key.words[2], key.words[3] = bytes.Uint64(name[8:]), bytes.Uint64(name[n-16:])
		fallthrough
	case n >= 8:
		key.words[0], key.words[1] = bytes.Uint64(name), bytes.Uint64(name[n-8:])
	case n >= 4:
		key.words[0], key.words[1] = uint64(bytes.Uint32(name)), uint64(bytes.Uint32(name[n-4:]))
	default:
		key.words[0] = uint64(name[0])<<16 | uint64(name[n/2])<<8 | uint64(name[n-1])
	}
	key.length = n
	const goldenRatio = 0x9E3779B97F4A7C15
	return &h[(key.words[0]*31+key.words[1]+uint64(n))*goldenRatio>>(64-harmlessNameBits)]
}

func (p *namePair) add(key *nameKey) { p[0], p[1] = *key, p[0] }

func (k *nameKey) equals(other *nameKey) bool {
	return (k.words[0]^other.words[0])|(k.words[1]^other.words[1])|(k.words[2]^other.words[2])|(k.words[3]^other.words[3]) == 0 && k.length == other.length
}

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
