package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"errors"
)

const sealVersion = 1

// The reasons why a sealed value does not open.
var (
	ErrUnknownKey = errors.New("the value was sealed under a key that is not listed")
	ErrNotGenuine = errors.New("the sealed value is damaged, or belongs elsewhere")
)

// Seal encrypts plaintext under the active key. The result names that key, and
// opens only for the same purpose and binding, such as an owner and a record's id.
func (r *Ring) Seal(purpose Purpose, plaintext []byte, binding ...string) []byte {
	k := r.keys[0]
	aead := k.cipher(purpose, binding)
	header := append([]byte{sealVersion, byte(len(k.id) & 0xff)}, k.id...)
	sealed := append(make([]byte, 0, len(header)+len(plaintext)+aead.Overhead()), header...)
	return aead.Seal(sealed, nil, plaintext, header)
}

// Open decrypts what [Ring.Seal] made under any listed key.
func (r *Ring) Open(purpose Purpose, sealed []byte, binding ...string) ([]byte, error) {
	id := SealedKeyID(sealed)
	if id == "" {
		return nil, ErrNotGenuine
	}
	i := r.find(id)
	if i < 0 {
		return nil, ErrUnknownKey
	}
	header := sealed[:2+len(id)]
	plaintext, err := r.keys[i].cipher(purpose, binding).Open(nil, nil, sealed[len(header):], header)
	if err != nil {
		return nil, ErrNotGenuine
	}
	return plaintext, nil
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
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		panic("keyring: GCM refused AES")
	}
	return aead
}
