package guard

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/hushproc/hushproc/internal/analyzer"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
)

// An inspection is what a pipeline holds while it works on one message.
type inspection struct {
	route *Route
	tool  *policy.Tool
	// shadow says that it decides and audits, but changes and stores nothing.
	shadow bool

	inspector *inspect.Inspector
	tokens    *tokenizer
	// plan is empty until the message has been inspected.
	plan  *inspect.Plan
	flood flood
	// results and finders stand here so that a stream of small messages does not allocate them for each.
	results resultRules
	finders [6]inspect.Finder
	// unread is why not all of the message could be inspected.
	unread *refusal.Refusal

	began time.Time
	event audit.Event
	// burst, unless nil, records the event.
	burst *audit.Burst
}

// unloggable stands for a name that a client chose and that may hold anything.
const unloggable = "(masked)"

var inspections = sync.Pool{New: func() any { return new(inspection) }}

func begin(route *Route, direction audit.Direction, c *calls.Call, method mcp.Method, size int) *inspection {
	tool := route.rulesFor(c)
	in := inspections.Get().(*inspection)
	in.route, in.tool, in.shadow, in.began = route, tool, route.Shadow || tool.Mode == policy.Shadow, time.Now()
	in.inspector, in.tokens = inspect.Open(route.Policy.Detector, size), openTokenizer(route)
	in.plan = in.inspector.Plan()
	in.event = audit.Event{
		TraceID: cmp.Or(c.TraceID, route.Trace.ID), ParentSpanID: route.Trace.ParentSpan, Sampled: route.Trace.Sampled,
		Direction: direction, Server: route.Server.Name, Method: in.loggable(string(method)),
		Tool: c.Tool, ToolNamed: tool.Named, User: route.Caller.Pseudonym, Role: route.Server.Role,
		Policy: route.Policy.Digest, Bytes: size,
	}
	if !tool.Named {
		in.event.Tool = in.loggable(c.Tool)
	}
	if route.Unlisted {
		in.event.Server = "(unlisted)"
	}
	return in
}

// dropPlan frees what was found, once that has been applied and reported.
func (in *inspection) dropPlan() {
	if in.inspector != nil {
		in.inspector.Close()
		in.tokens.close()
		in.inspector, in.tokens, in.plan, in.flood = nil, nil, nil, flood{}
	}
}

func (in *inspection) close() {
	in.dropPlan()
	*in = inspection{}
	inspections.Put(in)
}

// loggable returns the name of a method or a tool, unless it could be a value.
func (in *inspection) loggable(name string) string {
	const maxName = 128
	odd := func(r rune) bool { return r < ' ' || r == '@' }
	if len(name) > maxName || strings.ContainsFunc(name, odd) || !in.inspector.IsCleanName(name) {
		return unloggable
	}
	return name
}

// inspectRequest makes the plan for a message toward a server.
func (in *inspection) inspectRequest(ctx context.Context, m *mcp.Message, rules *argumentRules) {
	side := &in.tool.Input.Side
	walk := layoutWalk{root: m.Root, layout: m.Layout("", true), tool: in.tool}
	options := inspect.Options{Keep: side.Only, Binary: policy.PassBinary, Bulk: in.event.Bytes >= inspect.LargeMessage}
	in.inspect(ctx, options, walk, rules,
		inspect.Canaries{}, inspect.Placeholders{Detector: in.route.Policy.Detector}, in.inspector.CallDetectors(side))
}

// inspectAnswer makes the plan for what a server sends. layout is nil for what is no message.
func (in *inspection) inspectAnswer(
	ctx context.Context, root jsonedit.Value, layout *mcp.Position, o *calls.Origin, rules *resultRules,
	trusted *trustedValues,
) {
	side, echoes := &in.tool.Output.Side, o.Call.Echoes()
	walk := layoutWalk{root: root, layout: layout, tool: in.tool, toModel: true}
	if o.Method == mcp.ListTools {
		walk.listed = in.route.Server
	}
	finders := append(in.finders[:0],
		inspect.Canaries{}, inspect.Instructions{}, inspect.Links(in.route.Policy.Links.MaxLength),
		in.inspector.Detectors(side))
	if echoes != nil {
		finders = append(finders, echoes)
	}
	bulk := in.event.Bytes >= inspect.LargeMessage
	if trusted != nil {
		finders, bulk = append(finders, trusted), false
	}
	// A client must still connect and list its tools while an analyzer is down.
	if output := &in.tool.Output; len(output.Analyzers) > 0 && !describesServer(o.Method) {
		finders, bulk = append(finders, analyzer.NewFinder(output)), false
	}
	options := inspect.Options{
		Keep: side.Only, Untrusted: in.tool.Output.Untrusted, Binary: in.tool.Output.Binary,
		SkipHarmlessNames: echoes == nil, Bulk: bulk, Sheets: true,
	}
	in.inspect(ctx, options, walk, rules, finders...)
	shieldURIs(in.plan)
}

func (in *inspection) inspect(
	ctx context.Context, options inspect.Options, walk layoutWalk, rules inspect.Rules, finders ...inspect.Finder,
) {
	options.Flood = in.flood.start(in, rules)
	if err := in.inspector.Find(ctx, options, walk.collect, finders...); err != nil {
		in.unread = whyUnread(err, in.tool)
	}
	in.plan = in.inspector.Decide(rules)
}

func describesServer(method mcp.Method) bool {
	return method == mcp.Initialize || method == mcp.Discover || method == mcp.ListTools
}

func whyUnread(err error, tool *policy.Tool) *refusal.Refusal {
	if failure, ok := errors.AsType[*analyzer.Error](err); ok {
		return &refusal.Refusal{Code: refusal.AnalyzerUnavailable, Problem: failure.Error(), Line: tool.Lines.Analyzers}
	}
	if errors.Is(err, inspect.ErrTooManyFindings) {
		problem := refusal.TheMessage + " holds more values to hide or restore than the guard can handle at once"
		return &refusal.Refusal{Code: refusal.TooLarge, Problem: problem, Advice: refusal.SendLess}
	}
	return refusal.Unreadable(err)
}
