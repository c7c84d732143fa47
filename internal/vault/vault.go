// Package vault is the guard's sealed memory of each user: the values behind
// placeholders, notes on calls in progress, and what the user typed.
//
// The store sees only pseudonyms, keyed digests and sealed bytes. What is
// missing, has expired, is somebody else's or no longer opens is simply absent.
package vault

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"time"

	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/store"
)

const (
	// MaxValueSize is the size of the largest value that is kept, in bytes.
	MaxValueSize = 64 << 10

	idBytes = 16
	// An item's id is shorter than others, as Redis holds it twice for each value.
	itemIDLength = 20
)

// The errors that callers tell apart.
var (
	ErrNoOwner  = errors.New("a caller with no identity owns nothing")
	ErrTooLarge = errors.New("a value is larger than the vault keeps")
	// ErrFull says that all users together have reached the policy's vault.max_total, or Redis's maxmemory.
	ErrFull error = store.Full
)

// A Vault seals what it stores with the holder's current ring. Goroutines may share it.
type Vault struct {
	store     store.Store
	keys      *keyring.Holder
	recent    *recentItems
	repeaters *repeaters
	// outlook is set by [Vault.Expecting].
	outlook *outlook
	// unverified says that its owners are callers whom nobody verified.
	unverified bool
}

// New returns a vault on a store.
func New(s store.Store, keys *keyring.Holder) *Vault {
	return &Vault{store: s, keys: keys, recent: &recentItems{began: time.Now()}, repeaters: new(repeaters)}
}

// unverifiedPart is how much of a total the callers whom nobody verified share. One client can be any number of them.
const unverifiedPart = 10

// For returns the vault as it serves a caller.
func (v *Vault) For(caller *identity.Caller) *Vault {
	if caller.IsVerified() {
		return v
	}
	shared := *v
	shared.unverified = true
	return &shared
}

func (v *Vault) limits(ttl time.Duration, perOwner, total int) store.Limits {
	if v.unverified {
		return store.Limits{TTL: ttl, PerOwner: perOwner, Total: max(total/unverifiedPart, perOwner),
			Pool: "unverified"}
	}
	return store.Limits{TTL: ttl, PerOwner: perOwner, Total: total}
}

// A sealedCollection binds each entry to its kind, its owner and its id, so an entry
// that is copied elsewhere in the store does not open.
type sealedCollection struct {
	store.Collection
	ring *keyring.Ring
}

func (v *Vault) collection(owner identity.Pseudonym, kind string) sealedCollection {
	return sealedCollection{store.Collection{Owner: string(owner), Kind: kind}, v.keys.Load()}
}

// id differs between owners, so a dump does not show that two hold the same value.
func (s sealedCollection) id(names ...string) string {
	parts := append(make([][]byte, 0, 3), []byte(s.Owner))
	for _, name := range names {
		parts = append(parts, []byte(name))
	}
	return hex.EncodeToString(s.ring.Digest(keyring.Purpose(s.Kind), parts...)[:idBytes])
}

// An itemNamer is the secret from which one owner's items get their ids. A result can have thousands. Part of the
// SHA-256 of a secret and a name cannot be extended, so it is a sound MAC, and mostly takes one round of the hash.
type itemNamer struct {
	hash hash.Hash
	// scratch opens with the secret.
	scratch []byte
}

const namerSecret = 16

func (s sealedCollection) itemNamer() itemNamer {
	secret := s.ring.Digest("item ids", []byte(s.Owner))[:namerSecret]
	return itemNamer{sha256.New(), append(make([]byte, 0, 2*sha256.BlockSize), secret...)}
}

// id returns bytes that are valid until the next call.
func (n itemNamer) id(placeholder []byte) []byte {
	n.hash.Reset()
	n.hash.Write(append(n.scratch, placeholder...))
	digest := n.hash.Sum(n.scratch[namerSecret:])
	return base64.RawURLEncoding.AppendEncode(digest[len(digest):], digest[:itemIDLength/4*3])
}

func (s sealedCollection) seal(id string, plaintext []byte) store.Entry {
	return store.Entry{ID: id, Sealed: s.ring.Seal(keyring.Purpose(s.Kind), plaintext, s.Owner, id)}
}

// open returns nil for what does not open.
func (s sealedCollection) open(id string, sealed []byte) []byte {
	plaintext, _ := s.ring.Open(keyring.Purpose(s.Kind), sealed, s.Owner, id)
	return plaintext
}
