// Package offline puts samples through the guard's pipelines, with no Envoy and no
// Redis, and says what became of them and why.
package offline

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/flow"
	"github.com/hushproc/hushproc/internal/guard"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
	"github.com/hushproc/hushproc/internal/store"
	"github.com/hushproc/hushproc/internal/vault"
)

// A Sample is something to guard.
type Sample struct {
	// Server is a server's name in the policy.
	Server string
	// Tool is the tool that Body belongs to, unless Body names one itself.
	Tool string
	// User is the caller's name; "" is the anonymous user.
	User string
	// Claims are the user's verified claims besides sub. One that is a JSON array is a list.
	Claims map[string]string
	// Role, unless empty, takes the place of the one that the claims would give.
	Role string
	// Said is what the user has typed before.
	Said string
	// Direction may be "": requests then go to the tool, and all else to the model.
	Direction audit.Direction
	// Body is a JSON-RPC message or batch, server-sent events, a tool's bare
	// arguments or result, or text.
	Body []byte
}

// An Explanation is what became of a Sample, and why.
type Explanation struct {
	// Body is what the other side gets, in the sample's own form, or else the refusal.
	Body      []byte
	Direction audit.Direction
	Outcome   audit.Outcome
	Role      string
	// Refusal is the first, if there was any.
	Refusal  *refusal.Refusal
	Findings []Finding
	// Unlisted counts the findings that were too many to hold.
	Unlisted int
	// Shadow says that the policy has the tool in shadow mode, by ShadowLine, so
	// that a running guard would only audit all this.
	Shadow     bool
	ShadowLine int
}

// Code returns the refusal's code, or "".
func (e *Explanation) Code() string {
	if e.Refusal == nil {
		return ""
	}
	return string(e.Refusal.Code)
}

// A Finding is one decision.
type Finding struct {
	policy.Decision
	// Type is "" for what is dropped or wrapped.
	Type detectors.Type
	// Path starts with $ in a tool's data, and with "message" elsewhere.
	Path string
	// TextLine is its line in a text of several, or 0.
	TextLine int
}

// A Guard is the real guard, enforcing, on a store that ends with it. It serves one goroutine.
type Guard struct {
	written, enforcing *policy.Policy
	ring               *keyring.Ring
	vault              *vault.Vault
	guard              *guard.Guard
	// current is the explanation that is being made.
	current Explanation
}

// New returns a guard that remembers what it has issued from one sample to the next.
func New(p *policy.Policy, ring *keyring.Ring) *Guard {
	keys, memory := keyring.NewHolder(ring), store.NewMemory()
	g := &Guard{written: p, enforcing: p.Enforcing(), ring: ring, vault: vault.New(memory, keys)}
	approvals := approval.New(approval.Options{
		Store: memory, Keys: keys, Policy: func() *policy.Policy { return g.enforcing }, Audit: audit.Recorders{},
	})
	g.guard = guard.New(guard.Options{Vault: g.vault, Approvals: approvals, Observe: g.observe})
	return g
}

// Policy returns the policy as it was written.
func (g *Guard) Policy() *policy.Policy { return g.written }

// Explain guards a sample, also where the policy is in shadow mode.
func (g *Guard) Explain(ctx context.Context, sample Sample) (Explanation, error) {
	route, err := g.routeOf(ctx, sample)
	if err != nil {
		return Explanation{}, err
	}
	form, direction := formOf(sample.Body)
	if sample.Direction != "" {
		direction = sample.Direction
	}
	if form == formText && !utf8.Valid(sample.Body) {
		return Explanation{}, fmt.Errorf("the input is %w", jsonedit.ErrEncoding)
	}

	g.current = Explanation{Direction: direction, Outcome: audit.Passed}
	var guarded []byte
	if form == formEvents {
		guarded = g.guardEvents(ctx, route, sample.Tool, sample.Body)
	} else {
		guarded = unwrapSample(form, direction,
			g.guardBody(ctx, route, sample.Tool, wrapSample(form, direction, sample)))
	}
	if g.current.Body = guarded; g.current.Outcome == audit.Passed {
		g.current.Body = sample.Body
	}
	return g.current, nil
}

func (g *Guard) routeOf(ctx context.Context, sample Sample) (*guard.Route, error) {
	server, listed := g.enforcing.ServerNamed(sample.Server)
	if !listed {
		return nil, fmt.Errorf("the policy has no such server; it lists %q", g.enforcing.ServerNames())
	}
	route := &guard.Route{
		Policy: g.enforcing, Server: server, Home: vault.HomeOf(g.ring, server.Name),
		Ring: g.ring, Caller: identity.Everybody(g.ring),
	}
	if sample.User != "" {
		route.Caller = identity.Person(g.ring, "", sample.User)
		route.Caller.Claims = map[string]string{"sub": sample.User}
		maps.Copy(route.Caller.Claims, sample.Claims)
		route.Caller.Payload = payloadOf(route.Caller.Claims)
	}
	if route.Server = g.enforcing.Roles.For(server, route.Caller.Verified()); sample.Role != "" {
		if route.Server, listed = server.As(sample.Role); !listed {
			return nil, fmt.Errorf("the policy has no such role; it lists %q", g.enforcing.Roles.Names())
		}
	}
	if sample.Said == "" {
		return route, nil
	}
	return route, g.vault.AddWords(ctx, route.Caller.Pseudonym, sample.Said, g.enforcing.Console.WordsTTL)
}

func payloadOf(claims map[string]string) *structpb.Struct {
	payload := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for name, text := range claims {
		if list := new(structpb.ListValue); list.UnmarshalJSON([]byte(text)) == nil {
			payload.Fields[name] = structpb.NewListValue(list)
		} else {
			payload.Fields[name] = structpb.NewStringValue(text)
		}
	}
	return payload
}

func (g *Guard) guardEvents(ctx context.Context, route *guard.Route, tool string, stream []byte) (out []byte) {
	var framer mcp.Framer
	for piece := range framer.Pieces(stream) {
		event := mcp.ReadEvent(piece)
		data := event.Data
		if mcp.OpensJSON(data) {
			data = g.guardBody(ctx, route, tool, data)
		} else if len(bytes.TrimSpace(data)) > 0 {
			data = g.guard.TextToModel(ctx, route, data, callFor(tool, &mcp.Message{}), false).Body
		}
		out = event.Append(out, data, route.IsClean)
	}
	return out
}

// guardBody returns what goes on in the place of a message or a batch, or else the refusal.
func (g *Guard) guardBody(ctx context.Context, route *guard.Route, tool string, raw []byte) []byte {
	body, err := mcp.ParseBody(raw)
	if err != nil {
		return g.refuseUnread(route, raw, refusal.Unreadable(err))
	}
	defer body.Release()
	if limit := route.Policy.MaxMessageSize; len(raw) > limit {
		return g.refuseUnread(route, raw, refusal.LargerThan(limit))
	}
	if !body.IsBatch {
		return g.guardMessage(ctx, route, tool, &body.Messages[0])
	}
	for i := range body.Messages {
		body.Messages[i].Put(g.guardMessage(ctx, route, tool, &body.Messages[i]))
	}
	return route.Render(body.Doc, raw)
}

func (g *Guard) guardMessage(ctx context.Context, route *guard.Route, tool string, m *mcp.Parsed) []byte {
	if g.current.Direction == audit.Output {
		origin := calls.OriginIn(callFor(tool, &m.Message), &m.Message)
		return g.guard.ToModel(ctx, route, guard.Answer{Parsed: m, Origin: origin}).Body
	}
	c := calls.Of(&m.Message, "")
	if verdict := g.guard.ToTool(ctx, route, guard.Request{Parsed: m, Call: c}); verdict.Body != nil {
		return verdict.Body
	}
	return c.Refusal
}

// callFor stands in for the request that a sample's response would answer.
func callFor(tool string, response *mcp.Message) *calls.Call {
	c := calls.New(nil, mcp.MethodOf(response.Result), "")
	if c.Method == "" || c.Method == mcp.CallTool || c.Method == mcp.GetTask {
		c.Tool, c.Given = tool, flow.GivenIn(jsonedit.Value{})
	}
	return c
}

func (g *Guard) refuseUnread(route *guard.Route, raw []byte, refused *refusal.Refusal) []byte {
	id, method := mcp.Salvage(raw, raw)
	ran := mcp.RanUnknown
	if g.current.Direction == audit.Input {
		ran = mcp.RanNo
	}
	g.guard.Unread(route, g.current.Direction, calls.New(id, method, ""), len(raw), refused)
	return refused.Worded(g.current.Direction, method, ran, "").Answer(id, method)
}

func (g *Guard) observe(report *guard.Report) {
	e, event := &g.current, report.Event
	if event.Outcome.Graver(e.Outcome) {
		e.Outcome, e.Refusal = event.Outcome, report.Refusal
	}
	written, _ := g.written.ServerNamed(event.Server)
	if e.Role = event.Role; e.Role != "" {
		written, _ = written.As(e.Role)
	}
	rules := written.Base()
	if event.Tool != "" {
		rules = written.Tool(event.Tool)
	}
	if rules.Mode == policy.Shadow && event.Outcome != audit.Passed {
		e.Shadow, e.ShadowLine = true, rules.Lines.Mode
	}
	e.Unlisted += report.Unlisted
	for finding := range report.Findings {
		path := jsonedit.FormatSteps(finding.Steps)
		if !finding.InData {
			path = "message" + path[1:]
		}
		e.Findings = append(e.Findings, Finding{finding.Decision, finding.Type, path, finding.TextLine})
	}
}
