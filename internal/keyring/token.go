package keyring

import "encoding/hex"

const (
	// TokenPrefix opens every token.
	TokenPrefix = "TOKEN:"
	// TokenDigits is the number of hex digits that end a token.
	TokenDigits = 20
)

// A Tokenizer makes tokens under one key. It serves one goroutine at a time,
// and is worth pooling.
type Tokenizer struct {
	id     string
	hasher *hasher
}

// Tokenizer returns a new tokenizer for the active key.
func (r *Ring) Tokenizer() *Tokenizer {
	return &Tokenizer{id: r.keys[0].id, hasher: newHasher(derive(r.keys[0].secret, "token"))}
}

// Append appends the token for a value of a type to dst, and allocates nothing
// else. scope is empty for a token that is the same for every user, or else
// the user's pseudonym.
func (t *Tokenizer) Append(dst []byte, typ string, value []byte, scope string) []byte {
	h := t.hasher
	addPart(h, typ)
	addPart(h, scope)
	addPart(h, value)
	dst = append(append(dst, TokenPrefix...), typ...)
	dst = append(append(append(dst, '/'), t.id...), ':')
	return hex.AppendEncode(dst, h.sum()[:TokenDigits/2])
}
