package transport

import (
	"bytes"
	"unicode/utf8"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/refusal"
)

// A stream is the state of a response of server-sent events.
type stream struct {
	framer    mcp.Framer
	hadData   bool
	hadEvent  bool
	resumable bool
	// began says that it has had more than white space, and isJSON that this opened a bare message.
	began, isJSON bool
}

// onChunk releases each event that the chunk completes.
func (s *stream) onChunk(r *response, chunk []byte, end bool) extproc.Step {
	if start := bytes.TrimLeft(chunk, jsonedit.BOM+" \t\r\n"); !s.began && len(start) > 0 {
		s.began, s.isJSON = true, mcp.OpensJSON(start)
	}
	if s.isJSON {
		return onMislabelled(r, chunk, end)
	}
	r.route.Burst = r.guard().NewBurst()
	defer func() {
		r.route.Burst.Flush()
		r.route.Burst = nil
	}()
	var out []byte
	for piece, complete := range s.framer.Pieces(chunk) {
		event := r.body.add(&r.memory, piece, complete)
		refused := r.body.refused
		if refused == nil && complete {
			out, refused = s.appendEvent(r, out, event, len(chunk))
		}
		switch {
		case refused == nil:
		case len(r.calls.Awaited()) > 0:
			// The event may be the result, and no client stops waiting for that by itself.
			head, _ := endsOfEvent(&r.body, event)
			return r.withhold(refused, head, out)
		case complete:
			out = refuseEvent(r, out, refused, event)
		}
		if complete {
			r.memory.lend(r.body.take())
		}
	}

	switch {
	case end:
		return s.end(r, out)
	case r.body.size > smallMessage:
		return r.watched(extproc.Step{Body: out})
	}
	return extproc.Step{Body: out}
}

// onMislabelled makes an event, which its client has been told to expect, of a body that is plain JSON.
func onMislabelled(r *response, chunk []byte, end bool) extproc.Step {
	message := r.body.add(&r.memory, chunk, end)
	refused := r.body.refused
	if refused == nil && !end {
		return r.watched(extproc.Step{})
	}
	var guarded []byte
	if refused == nil {
		guarded, refused = r.jsonToModel(message)
	}
	if refused != nil {
		return r.withhold(refused, message, nil)
	}
	r.memory.lend(r.body.take())
	r.ended()
	return extproc.Step{Body: mcp.AppendEvent(nil, bytes.TrimSpace(guarded))}
}

// endsOfEvent returns the start and the end of an event's data. event is nil if it was too large to hold.
func endsOfEvent(body *gatherer, event []byte) (head, tail []byte) {
	if event == nil {
		return mcp.ReadEvent(body.head).Data, body.tail
	}
	data := mcp.ReadEvent(event).Data
	return data, data
}

// end deals with a last event that has no blank line, which some clients deliver.
func (s *stream) end(r *response, out []byte) extproc.Step {
	refused := r.body.refused
	switch rest := r.body.buffer.bytes; {
	case refused != nil || len(rest) == 0:
	case r.headers == nil && !s.hadData && len(mcp.ReadEvent(rest).Data) == 0:
		// It was no stream after all, but a line of text such as an error's.
		var text []byte
		text, refused = r.wholeToModel(rest)
		out = append(out, text...)
	default:
		out, refused = s.appendEvent(r, out, rest, 0)
	}
	if refused == nil && r.headers != nil && s.began && !s.hadEvent && len(r.calls.Awaited()) > 0 {
		refused = noEvents
	}
	// A client that can resume will ask for the event again.
	if refused != nil && !s.resumable {
		head, _ := endsOfEvent(&r.body, r.body.buffer.bytes)
		return r.withhold(refused, head, out)
	}
	r.memory.lend(r.body.take())
	r.ended()
	return extproc.Step{Body: out}
}

// appendEvent guards one event. more is how many bytes may follow it in this step.
func (s *stream) appendEvent(r *response, out, raw []byte, more int) ([]byte, *refusal.Refusal) {
	event := mcp.ReadEvent(raw)
	data := event.Data
	s.hadEvent = s.hadEvent || event.Framed
	var refused *refusal.Refusal
	if len(bytes.TrimSpace(data)) > 0 {
		r.adoptPolicy()
		mayBeEndpoint := string(event.Name) == "endpoint" && !s.hadData && r.asked.isGET
		switch s.hadData = true; {
		case mcp.OpensJSON(data):
			data, refused = r.jsonToModel(data)
		case !utf8.Valid(data):
			refused = refusal.Unreadable(jsonedit.ErrEncoding)
		case !mayBeEndpoint || !openHTTPSSESession(r.exchange, string(data)):
			data, refused = r.textToModel(data)
		}
	}
	if refused != nil {
		return out, refused
	}
	if event.Resumable && !s.resumable {
		s.resumable = true
		_ = r.recordCalls() // A result that finds no record gets the strictest rules.
	}

	if out == nil {
		const fieldsRoom = 256
		out = r.memory.output(max(len(data), len(raw), more) + fieldsRoom)
	}
	// A comment or an unknown field stays if it has nothing to hide, and no client could take it for a message.
	return event.Append(out, data, func(remark []byte) bool {
		return utf8.Valid(remark) && (remark[0] == ':' || !bytes.ContainsRune(remark, '{')) && r.route.IsClean(remark)
	}), nil
}

// refuseEvent drops an unreadable event from a stream that carries other
// exchanges' answers. If it was one, its caller gets a refusal.
func refuseEvent(r *response, out []byte, refused *refusal.Refusal, event []byte) []byte {
	id, method := mcp.Salvage(endsOfEvent(&r.body, event))
	if id == nil || method != "" {
		r.auditUnread(audit.Output, calls.New(nil, method, ""), r.body.size, refused)
		return out
	}
	waiting, _ := r.calls.Recorded(r.ctx, id)
	if waiting == nil {
		waiting = calls.New(id, "", r.route.Trace.ID)
	}
	return mcp.AppendEvent(out, r.refuseAnswer(waiting, refused, mcp.RanUnknown))
}
