package guard

import (
	"slices"

	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/policy"
)

// mask gives each value that the plan hides its token or marker, unless [keep] has given it one.
func mask(plan *inspect.Plan, numbers numbers, tokens *tokenizer) {
	tokens.share(len(plan.Decisions), func(tokens *tokenizer, from, to int) {
		for i := from; i < to; i++ {
			switch d := &plan.Decisions[i]; {
			case d.Replacement != nil || !d.Source.IsValue():
			case d.Source == inspect.Echo && d.Action == policy.Redact:
				// Its host is all that a model needs to explain a link's failure.
				d.Replacement = append([]byte{}, links.Host(string(d.Known.Value))...)
			case d.Source == inspect.Echo:
				d.Replacement = []byte(d.Known.Placeholder)
			case d.Action == policy.Tokenize:
				d.Replacement = tokens.token(d.Info.Type, numbers.tokenized(d))
			case d.Action == policy.Redact:
				d.Replacement = tokens.redaction(d.Info.Type)
			}
		}
	})
}

// numbers are the values that a message has as JSON numbers, which get tokens of their own. So a number
// and a string of the same digits each go home as they were, in whatever order they are read.
type numbers map[string]bool

func numbersIn(plan *inspect.Plan) (found numbers) {
	for i := range plan.Decisions {
		if d := &plan.Decisions[i]; d.Value.Form == inspect.Number && d.Action == policy.Tokenize {
			if found == nil {
				found = numbers{}
			}
			found[string(d.Text())] = true
		}
	}
	return found
}

// tokenized returns the text from which a value's token is made.
func (n numbers) tokenized(d *inspect.Decision) []byte {
	// Prose beside a number speaks of that number.
	if n != nil && n[string(d.Text())] && (d.Value.Form == inspect.Number || !d.Whole()) {
		return slices.Concat(d.Text(), []byte("\x00number"))
	}
	return d.Text()
}
