package keyring

import (
	"encoding/hex"
	"hash/maphash"

	"github.com/hushproc/hushproc/internal/memo"
)

const (
	// TokenPrefix opens every token.
	TokenPrefix = "TOKEN:"
	// TokenDigits is the number of hex digits that end a token.
	TokenDigits = 20
)

// A Tokenizer makes tokens under one key. It serves one goroutine at a time,
// and is worth pooling.
type Tokenizer struct {
	key    *key
	hasher *hasher
	// kind is the latest type and scope, and the two hashes of that.
	kind               [2]string
	kindKey, kindCheck uint64
}

// A madeToken is remembered under one hash of its input, and checked by another. So no value is
// held, and with 128 secret bits no value can be chosen that passes for another.
type madeToken struct {
	check  uint64
	digest [TokenDigits / 2]byte
}

var keySeed, checkSeed = maphash.MakeSeed(), maphash.MakeSeed()

func newMadeTokens() *memo.Table[madeToken] { return new(memo.Table[madeToken]) }

// Tokenizer returns a new tokenizer for the active key.
func (r *Ring) Tokenizer() *Tokenizer {
	return &Tokenizer{key: r.keys[0], hasher: newHasher(derive(r.keys[0].secret, "token"))}
}

// Append appends the token for a value of a type to dst, and allocates nothing
// else. scope is empty for a token that is the same for every user, or else
// the user's pseudonym.
func (t *Tokenizer) Append(dst []byte, typ string, value []byte, scope string) []byte {
	if typ != t.kind[0] || scope != t.kind[1] {
		t.kind = [2]string{typ, scope}
		t.kindKey, t.kindCheck = maphash.Comparable(keySeed, t.kind), maphash.Comparable(checkSeed, t.kind)
	}
	table, key, check := t.key.made(), t.kindKey^maphash.Bytes(keySeed, value), t.kindCheck^maphash.Bytes(checkSeed, value)
	made := table.Get(key)
	if made.check != check {
		addPart(t.hasher, typ)
		addPart(t.hasher, scope)
		addPart(t.hasher, value)
		made = madeToken{check, [TokenDigits / 2]byte(t.hasher.sum())}
		table.Put(key, made)
	}
	dst = append(append(dst, TokenPrefix...), typ...)
	dst = append(append(append(dst, '/'), t.key.id...), ':')
	return hex.AppendEncode(dst, made.digest[:])
}
