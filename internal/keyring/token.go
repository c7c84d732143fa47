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
	// unknown counts the latest values that were not remembered.
	unknown int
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
	digest := t.recall(value)
	dst = append(append(dst, TokenPrefix...), typ...)
	dst = append(append(append(dst, '/'), t.key.id...), ':')
	return hex.AppendEncode(dst, digest[:])
}

// recall spares the table a flood of new values, which would cost as much to remember as to make, and drive out
// the others. It then looks only at a sample, until it knows one of those.
func (t *Tokenizer) recall(value []byte) [TokenDigits / 2]byte {
	const flood, sample = 256, 16
	key := t.kindKey ^ maphash.Bytes(keySeed, value)
	if t.unknown >= flood && key>>32%sample != 0 {
		return t.digest(value)
	}
	table, check := t.key.made(), t.kindCheck^maphash.Bytes(checkSeed, value)
	made := table.Get(key)
	if made.check == check {
		t.unknown = 0
		return made.digest
	}
	made, t.unknown = madeToken{check, t.digest(value)}, min(t.unknown+1, flood)
	table.Put(key, made)
	return made.digest
}

func (t *Tokenizer) digest(value []byte) [TokenDigits / 2]byte {
	addPart(t.hasher, t.kind[0])
	addPart(t.hasher, t.kind[1])
	addPart(t.hasher, value)
	return [TokenDigits / 2]byte(t.hasher.sum())
}
