package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
)

const sealVersion, nonceSize = 1, 12

// The reasons why a sealed value does not open.
var (
	ErrUnknownKey = errors.New("the value was sealed under a key that is not listed")
	ErrNotGenuine = errors.New("the sealed value is damaged, or belongs elsewhere")
)

// Seal encrypts plaintext under the active key. The result names that key, and
// opens only for the same purpose and binding, such as an owner and a record's id.
func (r *Ring) Seal(purpose Purpose, plaintext []byte, binding ...string) []byte {
	return r.Sealer(purpose, binding...).Append(nil, plaintext, "")
}

// Open decrypts what [Ring.Seal] made under any listed key.
func (r *Ring) Open(purpose Purpose, sealed []byte, binding ...string) ([]byte, error) {
	return r.Sealer(purpose, binding...).Open(sealed, "")
}

// A Sealer seals and opens many values of one binding, and derives its keys only once. It serves one goroutine.
type Sealer struct {
	ring    *Ring
	purpose Purpose
	binding []string
	// ciphers are those of the ring's keys that have been needed.
	ciphers    []cipher.AEAD
	associated []byte
	// drawn holds random bytes, of which nonces are those that are still unused.
	drawn, nonces []byte
}

// Sealer returns the sealer of a purpose and a binding.
func (r *Ring) Sealer(purpose Purpose, binding ...string) *Sealer {
	return &Sealer{ring: r, purpose: purpose, binding: binding, ciphers: make([]cipher.AEAD, len(r.keys))}
}

// Append appends plaintext, sealed so that it opens only under the same label.
func (s *Sealer) Append(dst, plaintext []byte, label string) []byte {
	id, start := s.ring.keys[0].id, len(dst)
	dst = append(append(dst, sealVersion, byte(len(id)&0xff)), id...)
	s.associated = append(append(s.associated[:0], dst[start:]...), label...)
	nonce := s.nonce()
	return s.cipher(0).Seal(append(dst, nonce...), nonce, plaintext, s.associated)
}

// nonce draws several at a time, as each draw takes a third as long as sealing a short value.
func (s *Sealer) nonce() (nonce []byte) {
	const many = 64
	if len(s.nonces) == 0 {
		if s.drawn == nil {
			s.drawn = make([]byte, nonceSize)
		} else if len(s.drawn) == nonceSize {
			s.drawn = make([]byte, many*nonceSize)
		}
		_, _ = rand.Read(s.drawn) // It never fails.
		s.nonces = s.drawn
	}
	nonce, s.nonces = s.nonces[:nonceSize], s.nonces[nonceSize:]
	return nonce
}

// Open decrypts what was sealed under any listed key.
func (s *Sealer) Open(sealed []byte, label string) ([]byte, error) {
	id := SealedKeyID(sealed)
	if id == "" {
		return nil, ErrNotGenuine
	}
	i := s.ring.find(id)
	if i < 0 {
		return nil, ErrUnknownKey
	}
	header := sealed[:2+len(id)]
	s.associated = append(append(s.associated[:0], header...), label...)
	rest := sealed[len(header):]
	if len(rest) < nonceSize {
		return nil, ErrNotGenuine
	}
	plaintext, err := s.cipher(i).Open(nil, rest[:nonceSize], rest[nonceSize:], s.associated)
	if err != nil {
		return nil, ErrNotGenuine
	}
	return plaintext, nil
}

func (s *Sealer) cipher(key int) cipher.AEAD {
	if s.ciphers[key] == nil {
		s.ciphers[key] = s.ring.keys[key].cipher(s.purpose, s.binding)
	}
	return s.ciphers[key]
}

// SealedKeyID returns the key id that a sealed value names, or "" if it is not one.
func SealedKeyID(sealed []byte) string {
	if len(sealed) < 2 || sealed[0] != sealVersion || len(sealed) < 2+int(sealed[1]) {
		return ""
	}
	return string(sealed[2 : 2+int(sealed[1])])
}

// cipher derives a key for each binding. That binds the value, and keeps a busy
// deployment far from the 2^32 random nonces that one GCM key can bear.
func (k *key) cipher(purpose Purpose, binding []string) cipher.AEAD {
	parts := make([][]byte, len(binding))
	for i, part := range binding {
		parts[i] = []byte(part)
	}
	block, err := aes.NewCipher(k.seal.sum(purpose, parts))
	if err != nil {
		panic("keyring: AES refused a key of the fixed size")
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		panic("keyring: GCM refused AES")
	}
	return aead
}
