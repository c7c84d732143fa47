// Package keyring holds the guard's keys, and derives from them all that is
// tokenized, sealed, signed or looked up. Each purpose has a key of its own.
//
// Tokens, digests and sealed values outlive a release, so the derivations here
// are fixed: internal/store/FORMAT.md states them.
package keyring

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hushproc/hushproc/internal/memo"
)

const (
	// KeySize is the length of every key, in bytes.
	KeySize = 32
	// MaxIDLength is the most characters that a key id has.
	MaxIDLength = 32
)

// A Purpose names one use of a key, such as "csrf". What is made for one
// purpose is worthless for another.
type Purpose string

// A Ring is a set of keys, of which one is active, and the index key. It never
// changes, and goroutines may share it.
type Ring struct {
	keys    []*key // the active key comes first
	index   *macPool
	lasting *key
}

// A Holder has the current ring, which a reload replaces.
type Holder struct{ atomic.Pointer[Ring] }

// NewHolder returns a holder of ring.
func NewHolder(ring *Ring) *Holder {
	holder := new(Holder)
	holder.Store(ring)
	return holder
}

type key struct {
	id        string
	secret    []byte
	seal, mac *macPool
	// made holds the latest tokens, since values recur and a MAC is slow.
	made func() *memo.Table[madeToken]
}

func newKey(id string, secret []byte) *key {
	return &key{id: id, secret: secret, seal: newMACPool(derive(secret, "seal")),
		mac: newMACPool(derive(secret, "mac")), made: sync.OnceValue(newMadeTokens)}
}

func newRing(keys []*key, index []byte) *Ring {
	return &Ring{keys: keys, index: newMACPool(derive(index, "index")),
		lasting: newKey("index", derive(index, "lasting"))}
}

// Ephemeral returns a ring of random keys, which are lost with the process.
func Ephemeral() *Ring {
	return newRing([]*key{newKey("temp", randomKey())}, randomKey())
}

func randomKey() []byte {
	secret := make([]byte, KeySize)
	_, _ = rand.Read(secret) // It never fails.
	return secret
}

// ActiveID returns the id of the key that makes new tokens, seals and MACs.
func (r *Ring) ActiveID() string { return r.keys[0].id }

// IDs returns the id of every key, the active one first.
func (r *Ring) IDs() []string {
	ids := make([]string, len(r.keys))
	for i, k := range r.keys {
		ids[i] = k.id
	}
	return ids
}

// Has reports whether the ring lists a key.
func (r *Ring) Has(id string) bool { return r.find(id) >= 0 }

func (r *Ring) find(id string) int {
	return slices.IndexFunc(r.keys, func(k *key) bool { return k.id == id })
}

// Each returns one ring for each key, in which that key is the active and only
// one. The active key's comes first.
func (r *Ring) Each() []*Ring {
	rings := make([]*Ring, len(r.keys))
	for i := range r.keys {
		rings[i] = r.only(r.keys[i])
	}
	return rings
}

// Lasting returns a ring whose one key comes from the index key, for state that
// must stay readable when an old key is dropped.
func (r *Ring) Lasting() *Ring { return r.only(r.lasting) }

func (r *Ring) only(k *key) *Ring { return &Ring{keys: []*key{k}, index: r.index, lasting: r.lasting} }

// Digest returns 32 bytes that stand for parts under the index key, so they
// stay the same through every rotation.
func (r *Ring) Digest(purpose Purpose, parts ...[]byte) []byte {
	return r.index.sum(purpose, parts)
}

// AppendDigest appends what [Ring.Digest] returns to dst.
func (r *Ring) AppendDigest(dst []byte, purpose Purpose, parts ...[]byte) []byte {
	return r.index.appendSum(dst, purpose, parts)
}

// MAC returns 32 bytes that authenticate parts under the active key.
func (r *Ring) MAC(purpose Purpose, parts ...[]byte) []byte {
	return r.keys[0].mac.sum(purpose, parts)
}

// Verify reports whether mac is the whole MAC of parts under any listed key.
func (r *Ring) Verify(purpose Purpose, mac []byte, parts ...[]byte) bool {
	return slices.ContainsFunc(r.keys, func(k *key) bool { return hmac.Equal(mac, k.mac.sum(purpose, parts)) })
}

func derive(secret []byte, use string) []byte {
	derived, err := hkdf.Key(sha256.New, secret, nil, "hushproc v1 "+use, KeySize)
	if err != nil {
		panic("keyring: HKDF refused a key of the fixed size")
	}
	return derived
}

// A macPool reuses keyed hashes, as keying one costs more than using it.
type macPool struct{ hashers sync.Pool }

func newMACPool(secret []byte) *macPool {
	return &macPool{hashers: sync.Pool{New: func() any { return newHasher(secret) }}}
}

func (p *macPool) sum(purpose Purpose, parts [][]byte) []byte {
	return p.appendSum(nil, purpose, parts)
}

func (p *macPool) appendSum(dst []byte, purpose Purpose, parts [][]byte) []byte {
	h, _ := p.hashers.Get().(*hasher)
	defer p.hashers.Put(h)
	addPart(h, purpose)
	for _, part := range parts {
		addPart(h, part)
	}
	return append(dst, h.sum()...)
}

// A hasher puts its length before each part, so that no two lists of parts
// hash alike. It gathers the parts, since each write to a MAC has a cost of its own.
type hasher struct {
	mac     hash.Hash
	scratch []byte
}

const scratchSize = 512

func newHasher(secret []byte) *hasher {
	return &hasher{mac: hmac.New(sha256.New, secret), scratch: make([]byte, 0, scratchSize)}
}

func addPart[Part ~string | []byte](h *hasher, part Part) {
	h.scratch = binary.BigEndian.AppendUint64(h.scratch, uint64(len(part)))
	for len(h.scratch)+len(part) > scratchSize-sha256.Size {
		taken := min(len(part), scratchSize-len(h.scratch))
		h.mac.Write(append(h.scratch, part[:taken]...))
		h.scratch, part = h.scratch[:0], part[taken:]
	}
	h.scratch = append(h.scratch, part...)
}

// sum ends a list of parts. Its result is valid until the next is added.
func (h *hasher) sum() []byte {
	h.mac.Write(h.scratch)
	h.scratch = h.scratch[:0]
	defer h.mac.Reset()
	return h.mac.Sum(h.scratch)
}
