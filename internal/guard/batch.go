package guard

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// maxBatch is the most messages in a JSON-RPC batch.
const maxBatch = 256

var batchTooLarge = &fault{
	code: codeTooLarge, cause: fmt.Sprintf("%%s is a batch of more than %d messages", maxBatch), next: sendLess,
	status: http.StatusRequestEntityTooLarge,
}

// A parsed is a message in a document of its own, so that its edits can be
// kept or thrown away apart from those of the others in its batch.
type parsed struct {
	doc *jsonedit.Doc
	raw []byte
	// element is its place in the batch, if it is in one.
	element jsonedit.Value
	mcp.Message
}

// A body is one message or a batch.
type body struct {
	doc      *jsonedit.Doc
	batch    bool
	messages []parsed
}

// parseBody reads every message before any is acted on.
func parseBody(raw []byte) (b body, cause *fault) {
	var err error
	if b.doc, err = jsonedit.Parse(raw); err != nil {
		return body{}, malformed(err)
	}
	for _, element := range b.doc.Root().Elements() {
		b.batch = b.batch || element.Kind() == jsonedit.Object
	}
	if !b.batch {
		b.messages = []parsed{{doc: b.doc, raw: raw}}
	} else if b.doc.Root().Len() > maxBatch {
		b.release()
		return body{}, batchTooLarge
	} else {
		for _, element := range b.doc.Root().Elements() {
			doc, _ := jsonedit.Parse(element.Raw()) // It has been parsed once.
			b.messages = append(b.messages, parsed{doc: doc, raw: element.Raw(), element: element})
		}
	}
	for i := range b.messages {
		if b.messages[i].Message, err = mcp.Read(b.messages[i].doc.Root()); err != nil {
			b.release()
			return body{}, malformed(err)
		}
	}
	return b, nil
}

func (b *body) release() {
	for _, m := range b.messages {
		if m.doc != b.doc {
			m.doc.Release()
		}
	}
	b.doc.Release()
}

// put sets what goes in a batched message's place; nil leaves it out.
func (p *parsed) put(guarded []byte) {
	if guarded == nil {
		p.element.Remove()
	} else if !bytes.Equal(guarded, p.raw) {
		p.element.Replace(guarded)
	}
}

// render returns raw, the source of doc, with doc's edits. The result is valid
// until the current step has been sent.
func (x *exchange) render(doc *jsonedit.Doc, raw []byte) []byte {
	if !doc.Edited() {
		return raw
	}
	out := x.guard.budget.take(doc.RenderedSize())
	x.lend(out)
	return doc.Render(out.bytes)
}

func joinBatch(messages [][]byte) []byte {
	return append(append([]byte{'['}, bytes.Join(messages, []byte{','})...), ']')
}
