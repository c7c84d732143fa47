package keyring

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"testing"
)

func TestPartsOfAnyLengthHashAsTheFormatSays(t *testing.T) {
	secret := []byte("a secret")
	h := newHasher(secret)
	for length := range 3 * scratchSize {
		want := hmac.New(sha256.New, secret)
		for _, part := range [][]byte{bytes.Repeat([]byte("a"), length), nil, bytes.Repeat([]byte("b"), length/3)} {
			addPart(h, part)
			want.Write(append(binary.BigEndian.AppendUint64(nil, uint64(len(part))), part...))
		}
		if !bytes.Equal(h.sum(), want.Sum(nil)) {
			t.Fatalf("a part of %d bytes has another digest", length)
		}
	}
}
