package guard

import (
	"bytes"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/placeholder"
	"github.com/hushproc/hushproc/internal/policy"
)

// mask gives each value that the plan hides its token or marker. A new reference has to wait for the store.
func mask(plan *inspect.Plan, tokens *tokenizer) {
	numbers := numbersIn(plan)
	for i := range plan.Decisions {
		switch d := &plan.Decisions[i]; {
		case !d.Source.IsValue():
		case d.Source == inspect.Echo && d.Action == policy.Redact:
			// Its host is all that a model needs to explain a link's failure.
			d.Replacement = append([]byte{}, links.Host(string(d.Known.Value))...)
		case d.Source == inspect.Echo:
			d.Replacement = []byte(d.Known.Placeholder)
		case d.Action == policy.Tokenize && numbers[string(d.Text())] && (d.Value.Form == inspect.Number || !d.Whole()):
			// Prose beside a number speaks of that number.
			d.Replacement = tokens.token(d.Info.Type, slices.Concat(d.Text(), []byte("\x00number")))
		case d.Action == policy.Tokenize:
			d.Replacement = tokens.token(d.Info.Type, d.Text())
		case d.Action == policy.Redact:
			d.Replacement = tokens.redaction(d.Info.Type)
		}
	}
}

// numbersIn returns the values that a message has as JSON numbers, which get tokens of their own. So a number
// and a string of the same digits each go home as they were, in whatever order they are read.
func numbersIn(plan *inspect.Plan) (numbers map[string]bool) {
	for i := range plan.Decisions {
		if d := &plan.Decisions[i]; d.Action == policy.Tokenize && d.Value.Form == inspect.Number {
			if numbers == nil {
				numbers = map[string]bool{}
			}
			numbers[string(d.Text())] = true
		}
	}
	return numbers
}

// A tokenizer writes the placeholders of one message, which are valid until it is closed.
type tokenizer struct {
	ring  *keyring.Ring
	keyed *keyring.Tokenizer
	// scope is the user whose own tokens these are, or "".
	scope string
	// used says that the active key has made a placeholder.
	used    bool
	written []byte
	// made holds some of the message's tokens, since values repeat.
	made [64]madeToken
}

type madeToken struct {
	typ          detectors.Type
	value, token []byte
}

var madeSeed = maphash.MakeSeed()

var tokenizers = sync.Pool{New: func() any { return new(tokenizer) }}

func openTokenizer(route *Route) *tokenizer {
	t := tokenizers.Get().(*tokenizer)
	if t.ring != route.Ring {
		t.ring, t.keyed = route.Ring, route.Ring.Tokenizer()
	}
	if route.Policy.TokensPerUser {
		t.scope = string(route.Caller.Pseudonym)
	}
	return t
}

func (t *tokenizer) close() {
	if t.used {
		clear(t.made[:])
	}
	t.scope, t.used, t.written = "", false, t.written[:0]
	tokenizers.Put(t)
}

func (t *tokenizer) token(typ detectors.Type, value []byte) []byte {
	made := &t.made[maphash.Bytes(madeSeed, value)%uint64(len(t.made))]
	if t.used = true; made.typ != typ || !bytes.Equal(made.value, value) {
		*made = madeToken{typ, value, t.take(t.keyed.Append(t.room(), string(typ), value, t.scope))}
	}
	return made.token
}

func (t *tokenizer) redaction(typ detectors.Type) []byte {
	return t.take(placeholder.AppendRedaction(t.room(), string(typ)))
}

// room returns an empty slice with room for any placeholder. Memory that is full
// is replaced, never copied, as placeholders in it are still in use.
func (t *tokenizer) room() []byte {
	const longest, largestChunk = 256, 128 << 10
	if cap(t.written)-len(t.written) < longest {
		t.written = make([]byte, 0, min(2*cap(t.written)+4*longest, largestChunk))
	}
	return t.written[len(t.written):]
}

func (t *tokenizer) take(appended []byte) []byte {
	t.written = t.written[:len(t.written)+len(appended)]
	return appended[:len(appended):len(appended)]
}
