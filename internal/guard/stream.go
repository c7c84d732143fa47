package guard

import (
	"bytes"
	"unicode/utf8"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// A stream is a response of server-sent events.
type stream struct {
	framer    mcp.Framer
	hadData   bool
	resumable bool
}

// streamChunk releases each event that the chunk completes.
func (x *exchange) streamChunk(chunk []byte, end bool) extproc.Step {
	r := &x.response
	var out []byte
	for piece, complete := range r.stream.framer.Pieces(chunk) {
		event := x.gather(&r.body, piece, complete)
		cause := r.body.fault
		if cause == nil && complete {
			out, cause = x.appendEvent(out, event, len(chunk))
		}
		switch {
		case cause == nil:
		case len(x.awaited()) > 0:
			// The event may be the result, and no client stops waiting for that by itself.
			head, _ := r.endsOfEvent(event)
			return x.withhold(cause, head, out)
		case complete:
			head, tail := r.endsOfEvent(event)
			out = x.refuseEvent(out, cause, head, tail)
		}
		if complete {
			x.lend(r.body.take())
		}
	}

	switch {
	case end:
		return x.endStream(out)
	case r.body.size > smallMessage:
		return extproc.Step{Body: out, Deadline: r.body.deadline()}
	}
	return extproc.Step{Body: out}
}

// endsOfEvent returns the start and the end of an event's data. event is nil if it was too large to hold.
func (r *response) endsOfEvent(event []byte) (head, tail []byte) {
	if event == nil {
		return mcp.ReadEvent(r.body.head).Data, r.body.tail
	}
	data := mcp.ReadEvent(event).Data
	return data, data
}

// endStream deals with a last event that has no blank line, which some clients deliver.
func (x *exchange) endStream(out []byte) extproc.Step {
	r := &x.response
	cause := r.body.fault
	switch rest := r.body.buffer.bytes; {
	case cause != nil || len(rest) == 0:
	case r.headers == nil && !r.stream.hadData && len(mcp.ReadEvent(rest).Data) == 0:
		// It was no stream after all, but a line of text such as an error's.
		var text []byte
		text, cause = x.wholeToModel(rest)
		out = append(out, text...)
	default:
		out, cause = x.appendEvent(out, rest, 0)
	}
	// A client that can resume will ask for the event again.
	if cause != nil && !r.stream.resumable {
		head, _ := r.endsOfEvent(r.body.buffer.bytes)
		return x.withhold(cause, head, out)
	}
	x.lend(r.body.take())
	x.responseEnded()
	return extproc.Step{Body: out}
}

// appendEvent guards one event. more is how many bytes may follow it in this step.
func (x *exchange) appendEvent(out, raw []byte, more int) ([]byte, *fault) {
	s := &x.response.stream
	event := mcp.ReadEvent(raw)
	data := event.Data
	var cause *fault
	if len(bytes.TrimSpace(data)) > 0 {
		x.adopt(x.guard.options.Policy())
		switch {
		case opensJSON(data):
			data, cause = x.toModel(data)
		case !utf8.Valid(data):
			cause = malformed(jsonedit.ErrEncoding)
		case string(event.Name) == "endpoint" && !s.hadData && x.request.isGET && x.openLegacySession(string(data)):
		default:
			data, cause = x.textToModel(data)
		}
		s.hadData = true
	}
	if cause != nil {
		return out, cause
	}
	if event.Resumable && !s.resumable {
		s.resumable = true
		_ = x.recordCalls() // A result that finds no record gets the strictest rules.
	}

	if out == nil {
		const fieldsRoom = 256
		sent := x.guard.budget.take(max(len(data), len(raw), more) + fieldsRoom)
		x.lend(sent)
		out = sent.bytes
	}
	return event.Append(out, data, x.harmlessRemark), nil
}

// harmlessRemark accepts a comment or an unknown field that has nothing to
// hide, and that no client could take for a message.
func (x *exchange) harmlessRemark(remark []byte) bool {
	return utf8.Valid(remark) && (remark[0] == ':' || !bytes.ContainsRune(remark, '{')) && x.isClean(remark)
}

// refuseEvent drops an unreadable event from a stream that carries other
// exchanges' answers. If it was one, its caller gets a refusal.
func (x *exchange) refuseEvent(out []byte, cause *fault, head, tail []byte) []byte {
	size := x.response.body.size
	id, method := mcp.Salvage(head, tail)
	if id == nil || method != "" {
		x.auditUnread(audit.Output, cause, &call{Method: method}, size)
		return out
	}
	waiting, _ := x.recordedCall(id)
	if waiting == nil {
		waiting = newCall(id, "", x.traceID())
	}
	return mcp.AppendEvent(out, x.refuseAnswer(waiting, cause, mcp.RanUnknown, size))
}
