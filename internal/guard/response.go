package guard

import (
	"bytes"
	"net/http"
	"strconv"
	"unicode/utf8"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

type framing uint8

const (
	// undecided is the framing of a response whose headers the route skips.
	undecided framing = iota
	whole
	events
)

type response struct {
	headers     *extproc.Headers
	failed      bool // the status is not 2xx
	contentType contentType
	framing     framing
	inflater    *inflater
	body        gatherer
	stream      stream
}

func (x *exchange) responseHeaders(headers *extproc.Headers, end bool) extproc.Step {
	if x.bypassed {
		return extproc.Step{}
	}
	r := &x.response
	status, _ := strconv.Atoi(headers.Get(":status"))
	r.headers, r.failed = headers, status/100 != 2
	if end {
		x.responseEnded()
		return extproc.Step{}
	}

	r.contentType, r.framing = readContentType(headers), whole
	encoding := contentEncoding(headers)
	headers.Remove("content-encoding")
	open, known := decoders[encoding]
	switch t := r.contentType; {
	case encoding != "" && !known:
		r.body.fault = badEncoding
	case t.charset == charsetOther || t.charset == charsetLatin && (t.json || t.events):
		r.body.fault = badCharset
	case known:
		r.inflater = newInflater(open)
	case !t.events:
		r.body.expected, _ = strconv.Atoi(headers.Get("content-length"))
	}
	if r.body.fault != nil {
		x.declareRefusal()
	} else if r.contentType.events {
		r.framing = events
	}
	return extproc.Step{Hold: r.framing == whole}
}

func (x *exchange) responseBody(chunk []byte, end bool) extproc.Step {
	r := &x.response
	if x.bypassed {
		return extproc.Step{Body: chunk}
	}
	if r.inflater != nil {
		var cause *fault
		if chunk, cause = x.inflate(chunk, end); cause != nil {
			return x.withhold(cause, nil, nil)
		}
	}
	if r.framing == undecided {
		start := bytes.TrimLeft(chunk, jsonedit.BOM+" \t\r\n")
		switch {
		case len(start) == 0:
			return extproc.Step{Body: chunk}
		case opensJSON(start) || start[0] == '<':
			r.framing, r.contentType.json = whole, opensJSON(start)
		default:
			// A client reads anything else as events, if at all.
			r.framing = events
		}
	}
	if r.framing != whole {
		return x.streamChunk(chunk, end)
	}

	message := x.gather(&r.body, chunk, end)
	switch {
	case r.body.fault != nil:
		return x.withhold(r.body.fault, r.body.head, nil)
	case !end && r.body.size > smallMessage:
		return extproc.Step{Hold: true, Deadline: r.body.deadline()}
	case !end:
		// A server may open its answer early and then work for long.
		return extproc.Step{Hold: true}
	}
	x.lend(r.body.take())
	guarded, cause := x.wholeToModel(message)
	if cause != nil {
		return x.withhold(cause, message, nil)
	}
	x.responseEnded()
	return extproc.Step{Body: guarded}
}

func (x *exchange) wholeToModel(body []byte) ([]byte, *fault) {
	r := &x.response
	if len(bytes.TrimSpace(body)) == 0 {
		return body, nil
	}
	if r.contentType.json || opensJSON(body) {
		guarded, cause := x.toModel(body)
		// An error page that only claims to be JSON is still worth reading.
		if cause == nil || !r.failed && len(x.awaited()) > 0 || r.contentType.json && opensJSON(body) {
			return guarded, cause
		}
	}
	if bytes.IndexByte(body, 0) >= 0 || r.contentType.charset == charsetUTF8 && !utf8.Valid(body) {
		return nil, malformed(jsonedit.ErrEncoding)
	}
	return x.textToModel(body)
}

func opensJSON(body []byte) bool {
	body = bytes.TrimLeft(body, jsonedit.BOM+" \t\r\n")
	return len(body) > 0 && (body[0] == '{' || body[0] == '[')
}

// withhold ends a response that cannot be read, and answers the calls that
// still wait. It replaces the body, as a reply of our own would lose the
// server's headers and the session with them. head is the start of the message,
// and sent the events of this step that were already guarded.
func (x *exchange) withhold(cause *fault, head, sent []byte) extproc.Step {
	r := &x.response
	ran := mcp.RanUnknown
	tooBig := r.framing == whole && (cause.code == codeTooLarge || cause.code == codeOverloaded)
	if !r.failed && (tooBig || len(x.awaited()) == 1 && mcp.OpensResult(head)) {
		ran = mcp.RanYes
	}
	var answers [][]byte
	for _, waiting := range x.awaited() {
		answers = append(answers, x.refuseAnswer(waiting, cause, ran, r.body.size))
	}
	if len(answers) == 0 {
		x.declareRefusal()
		x.auditUnread(audit.Output, cause, &call{}, r.body.size)
	}
	x.lend(r.body.take())

	if r.framing == events {
		for _, answer := range answers {
			sent = mcp.AppendEvent(sent, answer)
		}
		return extproc.Step{Body: sent, End: true}
	}
	x.declareJSON()
	switch {
	case len(answers) == 0:
		sent = cause.refusal(audit.Output, "", ran, x.traceID()).Answer(nil, "")
	case x.request.batch:
		sent = joinBatch(answers)
	default:
		sent = answers[0]
	}
	return extproc.Step{Body: sent, End: true}
}

// refuseAnswer answers a call whose own answer cannot be read.
func (x *exchange) refuseAnswer(waiting *call, cause *fault, ran mcp.ToolRan, size int) []byte {
	waiting.answered = true
	if waiting.Refusal != nil {
		return waiting.Refusal
	}
	x.auditUnread(audit.Output, cause, waiting, size)
	return cause.refusal(audit.Output, waiting.Method, ran, waiting.TraceID).Answer(waiting.id, waiting.Method)
}

// declareRefusal makes the headers fit a refusal, if they have not left.
func (x *exchange) declareRefusal() {
	x.declareJSON()
	if r := &x.response; r.headers != nil && !r.headers.Sent() && r.framing == whole && !r.failed && len(x.calls) == 0 {
		r.headers.Set(":status", strconv.Itoa(http.StatusBadGateway))
	}
}

func (x *exchange) declareJSON() {
	if r := &x.response; r.headers != nil && !r.headers.Sent() && r.framing == whole {
		r.headers.Set("content-type", jsonType)
	}
}

// responseEnded prepares for answers that may yet come on another stream.
func (x *exchange) responseEnded() {
	if !x.response.failed {
		_ = x.recordCalls() // A result that finds no record gets the strictest rules.
	}
}
