// Package canary makes codes to plant in a user's data, and recognises them without a lookup.
//
// A code is "mark-" and 48 consonants, which spell an 8-byte keyed digest of the owner's pseudonym
// and then the pseudonym's 16 bytes, encrypted with that digest as the nonce. Both come from the
// index key, so a code outlives every rotation. With no digit and one letter case, it resembles
// neither a secret nor an identifier, and a change of case loses nothing.
package canary

import (
	"bytes"
	"crypto/subtle"
	"encoding/hex"
	"iter"
	"strings"

	"github.com/hushproc/hushproc/internal/keyring"
)

const (
	prefix   = "mark-"
	alphabet = "bcdfghjkmnpqrstv"

	pseudonymPrefix = "u_"
	ownerSize       = 16
	tagSize         = 8
	bodyLength      = 2 * (tagSize + ownerSize)
	codeLength      = len(prefix) + bodyLength

	tagPurpose keyring.Purpose = "canary tag"
	padPurpose keyring.Purpose = "canary pad"
)

// digits maps a letter of the alphabet, in either case, to its value plus one.
var digits = func() (values [256]byte) {
	for value := range byte(len(alphabet)) {
		letter := alphabet[value]
		values[letter], values[letter-'a'+'A'] = value+1, value+1
	}
	return values
}()

// New returns the code of the user with a pseudonym. It panics if owner is not a pseudonym.
func New(ring *keyring.Ring, owner string) string {
	id, err := hex.DecodeString(strings.TrimPrefix(owner, pseudonymPrefix))
	if err != nil || len(id) != ownerSize {
		panic("canary: the owner is not a pseudonym")
	}
	tag := ring.Digest(tagPurpose, id)[:tagSize]
	subtle.XORBytes(id, id, ring.Digest(padPurpose, tag))
	code := []byte(prefix)
	for _, octet := range append(tag, id...) {
		code = append(code, alphabet[octet>>4], alphabet[octet&0xf])
	}
	return string(code)
}

// Find yields each part of text that has the form of a code. Owner tells whether it is one.
func Find(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := text; len(rest) >= codeLength; {
			var code []byte
			if code, rest = next(rest); code != nil && !yield(code) {
				return
			}
		}
	}
}

// next reads each place where a code could stand from its end. A byte outside the alphabet rules
// out every place that overlaps it, so clean text costs about one look in 48 bytes.
func next(text []byte) (code, rest []byte) {
	for len(text) >= codeLength {
		body := codeLength
		for body > len(prefix) && digits[text[body-1]] != 0 {
			body--
		}
		switch {
		case body > len(prefix):
			text = text[body-len(prefix):]
		case bytes.EqualFold(text[:body], []byte(prefix)):
			return text[:codeLength], text[codeLength:]
		case digits[text[body-1]] != 0:
			text = text[bodyLength:]
		default:
			text = text[1:]
		}
	}
	return nil, nil
}

// Owner returns the pseudonym that a code carries, if New made the code under this ring's index key.
func Owner(ring *keyring.Ring, code []byte) (pseudonym string, genuine bool) {
	if found, _ := next(code); found == nil || len(code) != codeLength {
		return "", false
	}
	raw := make([]byte, tagSize+ownerSize)
	for i, letter := range code[len(prefix):] {
		raw[i/2] = raw[i/2]<<4 | (digits[letter] - 1)
	}
	tag, id := raw[:tagSize], raw[tagSize:]
	subtle.XORBytes(id, id, ring.Digest(padPurpose, tag))
	if subtle.ConstantTimeCompare(tag, ring.Digest(tagPurpose, id)[:tagSize]) != 1 {
		return "", false
	}
	return pseudonymPrefix + hex.EncodeToString(id), true
}
