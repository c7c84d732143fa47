package guard

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"sync"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/policy"
)

// An exchange is one HTTP request and its response.
type exchange struct {
	guard  *Guard
	ctx    context.Context
	info   extproc.Info
	policy *policy.Policy
	ring   *keyring.Ring
	server *policy.Server
	// unlisted says that the policy has no server for this route.
	unlisted bool
	// dry says that all of the exchange is in shadow mode.
	dry      bool
	bypassed bool
	caller   identity.Caller
	trace    trace

	// session is where a result may arrive apart from its call, or "".
	session string
	// legacy says that it is a session of the HTTP+SSE transport.
	legacy bool
	calls  []*call

	request  request
	response response

	// lent are the buffers that the current step's body may point into.
	lent []buffer
	// The gravest outcome so far, for Envoy's access log.
	outcome    audit.Outcome
	code       string
	unreported bool

	// explaining is set by Explain alone.
	explaining *explainer
}

type trace struct {
	id, parentSpan string
	sampled        bool
}

// unlistedServer guards Envoy's own replies on a route that the policy refuses.
var unlistedServer = sync.OnceValue(func() *policy.Server { return policy.Default().Servers[0] })

func (g *Guard) newExchange(ctx context.Context, info extproc.Info) *exchange {
	g.open.Add(1)
	x := &exchange{guard: g, ctx: ctx, info: info}
	x.adopt(g.options.Policy())
	x.dry = x.allShadow()
	return x
}

func (x *exchange) allShadow() bool {
	return x.info.Observing || x.unlisted && x.policy.Mode == policy.Shadow || x.server.AllShadow()
}

func (x *exchange) adopt(current *policy.Policy) {
	x.ring = x.guard.options.Keys.Load()
	if current == x.policy {
		return
	}
	server, listed := current.Server(x.info.Server, x.info.Route)
	if !listed && x.server != nil {
		return // A stream that is already open keeps the rules that it had.
	}
	if !listed {
		server = unlistedServer()
	}
	x.policy, x.server, x.unlisted = current, server, !listed
}

// Headers implements [extproc.Exchange].
func (x *exchange) Headers(direction extproc.Direction, headers *extproc.Headers, end bool) extproc.Step {
	if direction == extproc.Request {
		return x.finish(x.requestHeaders(headers, end))
	}
	return x.finish(x.responseHeaders(headers, end))
}

// Body implements [extproc.Exchange].
func (x *exchange) Body(direction extproc.Direction, chunk []byte, end bool) extproc.Step {
	if direction == extproc.Request {
		return x.finish(x.requestBody(chunk, end))
	}
	return x.finish(x.responseBody(chunk, end))
}

// Close implements [extproc.Exchange].
func (x *exchange) Close() {
	x.lend(x.request.body.take())
	x.lend(x.response.body.take())
	x.guard.budget.release(x.lent)
	if x.response.inflater != nil {
		x.response.inflater.close()
	}
	x.guard.open.Add(-1)
}

// lend keeps a buffer until the current step has been sent.
func (x *exchange) lend(b buffer) {
	if b.bytes != nil {
		x.lent = append(x.lent, b)
	}
}

func (x *exchange) finish(step extproc.Step) extproc.Step {
	if lent := x.lent; len(lent) > 0 {
		budget := &x.guard.budget
		x.lent, step.Done = nil, func() { budget.release(lent) }
	}
	if x.unreported {
		x.unreported = false
		step.Metadata = []extproc.Field{{Name: "outcome", Value: string(x.outcome)}, {Name: "trace_id", Value: x.traceID()}}
		if x.code != "" {
			step.Metadata = append(step.Metadata, extproc.Field{Name: "code", Value: x.code})
		}
	}
	return step
}

var gravity = map[audit.Outcome]int{audit.Passed: 1, audit.Changed: 2, audit.Pending: 3, audit.Refused: 4}

func (x *exchange) noteOutcome(outcome audit.Outcome, code string) {
	if outcome != x.outcome && gravity[outcome] > gravity[x.outcome] {
		x.outcome, x.code, x.unreported = outcome, code, true
	}
}

func (x *exchange) traceID() string {
	if x.trace.id == "" {
		var id [16]byte
		binary.LittleEndian.PutUint64(id[:8], rand.Uint64())
		binary.LittleEndian.PutUint64(id[8:], rand.Uint64())
		x.trace.id = hex.EncodeToString(id[:])
	}
	return x.trace.id
}

// warnNameless tells the operator why a caller was given nothing.
func (x *exchange) warnNameless() {
	if x.guard.namelessWarning.due() {
		x.guard.options.Log.Warn("a caller has no identity, so it can own no placeholder and confirm no call",
			"mend", "forward jwt_authn's metadata to the filter, or set identity.from to a source that callers have; "+
				"identity: {from: [anonymous]} makes them all one user")
	}
}
