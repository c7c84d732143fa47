package guard

import (
	"slices"
	"sync"
	"time"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/placeholder"
	"github.com/hushproc/hushproc/internal/policy"
)

// mask gives each value that the plan hides its token or marker. A new reference has to wait for the store.
func mask(plan *inspect.Plan, tokens *tokenizer) {
	if len(plan.Decisions) == 0 {
		return
	}
	// A token that was made lately is only looked up, and a thousand of those take less than waking a core.
	const sample, part, worthSharing = 32, 128, time.Millisecond
	numbers, began := numbersIn(plan), time.Now()
	first := plan.Decisions[:min(sample, len(plan.Decisions))]
	rest := plan.Decisions[len(first):]
	if maskSome(first, numbers, tokens); time.Since(began)*time.Duration(len(rest)/sample) < worthSharing {
		maskSome(rest, numbers, tokens)
		return
	}
	cores.Share(len(rest), part, func(worker, from, to int) { maskSome(rest[from:to], numbers, tokens.of(worker)) })
}

func maskSome(decisions []inspect.Decision, numbers map[string]bool, tokens *tokenizer) {
	for i := range decisions {
		switch d := &decisions[i]; {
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
