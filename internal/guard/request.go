package guard

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/mcp"
)

// A request that is too large is read on for its id, up to this many times the limit.
const drainFactor = 4

type request struct {
	headers *extproc.Headers
	path    string
	isGET   bool
	batch   bool
	body    gatherer
	// mirrorsRemoved says that mirrored headers had to be taken off unread.
	mirrorsRemoved bool
	// probe is set once a probe has proved genuine.
	probe *Probe
}

func (x *exchange) requestHeaders(headers *extproc.Headers, end bool) extproc.Step {
	r := &x.request
	r.headers, r.path, r.isGET = headers, headers.Get(":path"), headers.Get(":method") == http.MethodGet
	x.bypassed = x.policy.Bypassed(r.path)
	x.identify(headers)
	if reply := x.answerProbe(headers); reply != nil {
		if end {
			return extproc.Step{Reply: reply}
		}
		return extproc.Step{Hold: true, Deadline: r.body.deadline()}
	}
	if x.bypassed {
		return extproc.Step{}
	}

	x.trace = traceOf(headers.Get("traceparent"))
	x.findSession(headers, end)
	headers.Set("accept-encoding", "identity")
	if signer := x.guard.options.Signer; signer != nil && x.caller.Named && !x.unlisted {
		headers.Set(identity.Header, signer.Assertion(x.caller, x.server.Name))
	}

	cause, now := x.headerFault(headers, end)
	switch {
	case cause != nil && (now || end):
		return x.refuseUnread(cause, nil, "", 0)
	case end:
		removeMirrors(headers)
		return extproc.Step{}
	case x.info.RequestStreamed:
		r.mirrorsRemoved = x.removeUnreadMirrors(headers)
	}
	r.body.fault = cause
	r.body.expected, _ = strconv.Atoi(headers.Get("content-length"))
	return extproc.Step{Hold: true, Deadline: r.body.deadline()}
}

func (x *exchange) identify(headers *extproc.Headers) {
	headers.Remove(identity.Header)
	x.caller = identity.Resolve(x.ring, x.policy.Identity.From, x.policy.Identity.Claim, identity.Evidence{
		Claims: x.info.Claims, Peer: x.info.Peer, Header: headers.Get, Issuer: x.policy.Console.Issuer,
	})
}

func traceOf(traceparent string) trace {
	if traceparent == "" {
		return trace{}
	}
	id, parentSpan, sampled := mcp.Traceparent(traceparent)
	return trace{id, parentSpan, sampled}
}

func (x *exchange) answerProbe(headers *extproc.Headers) *extproc.Reply {
	header := headers.Get(ProbeHeader)
	if header == "" || x.guard.options.Probe == nil {
		return nil
	}
	headers.Remove(ProbeHeader)
	probe := Probe{Header: header, Info: x.info, Policy: x.policy, Caller: x.caller, Bypassed: x.bypassed}
	if !x.unlisted {
		probe.Server = x.server
	}
	reply := x.guard.options.Probe(probe)
	if reply != nil && !x.info.Observing {
		x.request.probe = &probe
		return reply
	}
	return nil
}

// headerFault says what the headers alone rule out, and whether waiting for
// the body, to answer under its id, would be of no use.
func (x *exchange) headerFault(headers *extproc.Headers, end bool) (cause *fault, now bool) {
	switch {
	case headers.Get("upgrade") != "" || headers.Get(":method") == http.MethodConnect:
		return upgrade, true
	case x.unlisted:
		if x.guard.unlistedWarning.due() {
			x.guard.options.Log.Warn("refusing a route that the policy lists no server for",
				"route", x.info.Route, "server", x.info.Server, "mend", "add it under servers, or list a server named default")
		}
		return unknownServer, false
	case x.info.ResponseBuffered && x.request.isGET && acceptsEvents(headers):
		return x.refuseEndlessStream(), true
	case end:
		return nil, false
	case contentEncoding(headers) != "":
		return badEncoding, false
	case readContentType(headers).charset != charsetUTF8:
		return badCharset, false
	}
	return nil, false
}

func (x *exchange) refuseEndlessStream() *fault {
	if x.guard.bufferedWarning.due() {
		x.guard.options.Log.Warn("refusing a stream that Envoy would hold for ever",
			"route", x.info.Route, "mend", "set response_body_mode to FULL_DUPLEX_STREAMED")
	}
	return endlessStream
}

func acceptsEvents(headers *extproc.Headers) bool {
	return strings.Contains(joinedHeader(headers, "accept"), eventStreamType)
}

func (x *exchange) requestBody(chunk []byte, end bool) extproc.Step {
	r := &x.request
	switch {
	case r.probe != nil && end:
		r.probe.BodySeen = true
		if reply := x.guard.options.Probe(*r.probe); reply != nil {
			return extproc.Step{Reply: reply}
		}
		return extproc.Step{Reply: &extproc.Reply{Status: http.StatusRequestTimeout}}
	case r.probe != nil:
		return extproc.Step{Hold: true, Deadline: r.body.deadline()}
	case x.bypassed:
		return extproc.Step{Body: chunk}
	}

	message := x.gather(&r.body, chunk, end)
	if cause := r.body.fault; cause != nil {
		tail := r.body.tail
		if !end {
			tail = nil
		}
		id, method := mcp.Salvage(r.body.head, tail)
		// A legacy client is answered through the server, which needs the body to end.
		answerable := id != nil && method != "" && !x.legacy
		if end || answerable || r.body.size > drainFactor*x.policy.MaxMessageSize {
			if !end && !answerable {
				id = nil
			}
			return x.refuseUnread(cause, id, method, r.body.size)
		}
	}
	if !end {
		return extproc.Step{Hold: true, Deadline: r.body.deadline()}
	}

	x.lend(r.body.take())
	if len(message) == 0 {
		removeMirrors(r.headers)
		return extproc.Step{}
	}
	return x.toTool(message)
}

// refuseUnread answers a request that could not be inspected.
func (x *exchange) refuseUnread(cause *fault, id []byte, method mcp.Method, size int) extproc.Step {
	if method == "" {
		id = nil // It may be the client's answer to a request of the server's.
	}
	x.auditUnread(audit.Input, cause, &call{Method: method}, size)
	refusal := cause.refusal(audit.Input, method, mcp.RanNo, x.traceID())
	if id == nil && cause.code == codeMalformed {
		refusal.ErrorCode = mcp.ErrorParse
	}
	refused := newCall(id, method, x.traceID())
	refused.Refusal = refusal.Answer(id, method)
	return x.answer(refused, cause)
}

// answer gives a client the refusal of the one message that it sent.
func (x *exchange) answer(refused *call, cause *fault) extproc.Step {
	status := http.StatusOK
	switch {
	case refused.id == nil || cause.code == codeHeaderMismatch:
		status = max(cause.status, http.StatusBadRequest)
	case x.legacy && !x.dry:
		x.calls = []*call{refused}
		switch err := x.recordCalls(); {
		case err == nil:
			removeMirrors(x.request.headers)
			return extproc.Step{Body: mcp.Ping(refused.id)}
		case errors.Is(err, errIDInUse):
			status = http.StatusBadRequest
		default:
			status = http.StatusServiceUnavailable
		}
	}
	return jsonReply(status, refused.Refusal)
}

func jsonReply(status int, body []byte) extproc.Step {
	headers := []extproc.Field{{Name: "content-type", Value: jsonType}}
	if status == http.StatusServiceUnavailable {
		headers = append(headers, extproc.Field{Name: "retry-after", Value: "1"})
	}
	return extproc.Step{Reply: &extproc.Reply{Status: status, Headers: headers, Body: body}}
}
