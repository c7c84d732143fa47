package guard

import (
	"slices"
	"sync"
	"time"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/placeholder"
)

// A tokenizer writes the placeholders of one message, which are valid until it is closed.
type tokenizer struct {
	ring  *keyring.Ring
	keyed *keyring.Tokenizer
	// scope is the user whose own tokens these are, or "".
	scope   string
	used    bool
	written []byte
	// helpers write for the other cores.
	helpers [cores.Most - 1]*tokenizer
}

var tokenizers = sync.Pool{New: func() any { return new(tokenizer) }}

func openTokenizer(route *Route) *tokenizer {
	if route.Policy.TokensPerUser {
		return tokenizerFor(route.Ring, string(route.Caller.Pseudonym))
	}
	return tokenizerFor(route.Ring, "")
}

func tokenizerFor(ring *keyring.Ring, scope string) *tokenizer {
	t := tokenizers.Get().(*tokenizer)
	if t.scope = scope; t.ring != ring {
		t.ring, t.keyed = ring, ring.Tokenizer()
	}
	return t
}

// share has the placeholders from 0 to n written, on several cores if the first few show that it pays.
func (t *tokenizer) share(n int, write func(t *tokenizer, from, to int)) {
	// A token that was made lately is only looked up, and a thousand of those take less than waking a core.
	const sample, part, worthSharing = 32, 256, time.Millisecond
	if n <= part {
		write(t, 0, n)
		return
	}
	began := time.Now()
	if write(t, 0, sample); time.Since(began)*time.Duration(n/sample) < worthSharing {
		write(t, sample, n)
		return
	}
	cores.Share(n-sample, part, func(worker, from, to int) { write(t.of(worker), sample+from, sample+to) })
}

// of returns the tokenizer of one of [cores.Share]'s workers.
func (t *tokenizer) of(worker int) *tokenizer {
	if worker == 0 {
		return t
	}
	if t.helpers[worker-1] == nil {
		t.helpers[worker-1] = tokenizerFor(t.ring, t.scope)
	}
	return t.helpers[worker-1]
}

// usedKey reports whether the active key has made a placeholder.
func (t *tokenizer) usedKey() bool {
	return t != nil && (t.used || slices.ContainsFunc(t.helpers[:], (*tokenizer).usedKey))
}

func (t *tokenizer) close() {
	for _, helper := range t.helpers {
		if helper != nil {
			helper.close()
		}
	}
	*t = tokenizer{ring: t.ring, keyed: t.keyed, written: t.written[:0]}
	tokenizers.Put(t)
}

func (t *tokenizer) token(typ detectors.Type, value []byte) []byte {
	t.used = true
	return t.take(t.keyed.Append(t.room(), string(typ), value, t.scope))
}

func (t *tokenizer) redaction(typ detectors.Type) []byte {
	return t.take(placeholder.AppendRedaction(t.room(), string(typ)))
}

// room returns an empty slice with room for any placeholder. Memory that is full
// is replaced, never copied, as placeholders in it are still in use.
func (t *tokenizer) room() []byte {
	const longest, largestChunk = 256, 512 << 10
	if cap(t.written)-len(t.written) < longest {
		t.written = make([]byte, 0, min(2*cap(t.written)+4*longest, largestChunk))
	}
	return t.written[len(t.written):]
}

func (t *tokenizer) take(appended []byte) []byte {
	t.written = t.written[:len(t.written)+len(appended)]
	return appended[:len(appended):len(appended)]
}
