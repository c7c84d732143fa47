package guard

import (
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/placeholder"
	"github.com/hushproc/hushproc/internal/policy"
)

// argumentRules decide the findings in a message toward a server.
type argumentRules struct {
	route *Route
	tool  *policy.Tool
	// unanswerable says that a refusal would reach nobody, so that what would be blocked is redacted.
	unanswerable bool
	placements   placements
	steps        []jsonedit.Step
}

func newArgumentRules(route *Route, tool *policy.Tool, m *mcp.Message) *argumentRules {
	// A call without an id may still run the tool.
	unanswerable := !m.IsRequest() && m.Method != mcp.CallTool
	return &argumentRules{route: route, tool: tool, unanswerable: unanswerable, placements: placements{tool: tool}}
}

// Decide implements [inspect.Rules].
func (r *argumentRules) Decide(f *inspect.Finding) policy.Decision {
	v := f.Value
	r.steps = v.Steps(r.steps)
	switch {
	case f.Source == inspect.Canary:
		return decideCanary(f, r.route)
	case f.Source == inspect.Dropped:
		return policy.Decision{Action: inspect.Drop, Line: r.tool.Input.OnlyLine, Reason: "only"}
	case f.Source == inspect.Binary:
		return policy.Decision{}
	case f.Source == inspect.Placeholder && r.unanswerable:
		return policy.Decision{}
	case f.Source == inspect.Placeholder:
		return r.placements.decide(f, r.steps)
	case v.Role == inspect.Typed:
		return policy.Decision{Action: policy.Allow, Reason: "typed into the server's own form"}
	case isSignature(f, r.tool, r.steps):
		return policy.Decision{}
	}
	decision := decideValue(f, &r.tool.Input.Side, r.steps, v.InData)
	blocksSecret := decision.Action == policy.Block && f.Info.Kind == detectors.Secret
	if v.InData && !blocksSecret && isOwnValue(r.tool, r.steps) {
		return policy.Decision{Action: policy.Allow, Line: r.tool.Lines.FromUser, Reason: "the user's own value"}
	}
	return soften(decision, f, r.unanswerable)
}

// isOwnValue reports whether a position holds a value that the user or their
// identity vouches for, which is never masked.
func isOwnValue(tool *policy.Tool, steps []jsonedit.Step) bool {
	return tool.Input.FromUser.Cover(steps) ||
		slices.ContainsFunc(
			tool.Input.Bind, func(rule policy.Bind) bool { return rule.Path.Match(steps) == jsonedit.At })
}

// resultRules decide the findings in a message toward the model.
type resultRules struct {
	route *Route
	tool  *policy.Tool
	// unanswerable says that a refusal would reach nobody or lose too much.
	unanswerable bool
	// lost says that the message's call is unknown, so that no path is allowed.
	lost bool
	// failed says that the message reports an error.
	failed bool
	steps  []jsonedit.Step
	// usual is the decision on the latest type, where the type is all that counts.
	usualFor *detectors.TypeInfo
	usual    policy.Decision
}

func newResultRules(route *Route, tool *policy.Tool, a *Answer) resultRules {
	return resultRules{
		route: route, tool: tool, lost: a.Origin.Lost,
		unanswerable: !a.IsResponse() || !a.HasID() || a.Origin.Method.IsListing(),
		failed:       a.Failed || a.Error.Exists() || mcp.IsError(a.Origin.ToolResult),
	}
}

// Decide implements [inspect.Rules].
func (r *resultRules) Decide(f *inspect.Finding) policy.Decision {
	side := &r.tool.Output.Side
	switch f.Source {
	case inspect.Dropped:
		return policy.Decision{Action: inspect.Drop, Line: side.OnlyLine, Reason: "only"}
	case inspect.Binary:
		return decideBinary(r.tool)
	case inspect.Untrusted:
		return policy.Decision{Action: inspect.Wrap, Line: r.tool.Lines.Untrusted, Reason: "untrusted"}
	case inspect.Closer:
		return policy.Decision{Action: inspect.Defuse, Line: r.tool.Lines.Untrusted, Reason: "untrusted"}
	case inspect.Canary:
		return decideCanary(f, r.route)
	case inspect.Instruction:
		return decideInstruction(f, r.unanswerable)
	case inspect.Echo:
		return decideEcho(f, r.failed)
	default:
	}
	byPath := f.Value.InData && !r.lost && side.HasPaths()
	if byPath {
		r.steps = f.Value.Steps(r.steps)
	}
	if byPath || side.HasExceptions() {
		r.usualFor, r.usual = nil, decideValue(f, side, r.steps, byPath)
	} else if f.Info != r.usualFor {
		r.usualFor, r.usual = f.Info, side.Action(f.Info)
	}
	decision := soften(r.usual, f, r.unanswerable)
	if f.Source == inspect.Link && decision.Action == policy.Tokenize && !isRedactedName(f, side) {
		decision.Action = inspect.Reference
	}
	return decision
}

func isRedactedName(f *inspect.Finding, side *policy.Side) bool {
	return f.Value.Form == inspect.Name && side.Action(f.Info).Action != policy.Tokenize
}

// decideValue asks the policy about a protected value. steps count only byPath.
func decideValue(f *inspect.Finding, side *policy.Side, steps []jsonedit.Step, byPath bool) policy.Decision {
	if decision, excepted := side.Excepts(f.Info.Type, f.Plain(), f.Value.Place.Name(0)); excepted {
		return decision
	}
	if byPath {
		return side.ActionAt(f.Info, steps)
	}
	return side.Action(f.Info)
}

// soften changes an action that cannot be carried out into the nearest that can.
func soften(decision policy.Decision, f *inspect.Finding, unanswerable bool) policy.Decision {
	if decision.Action == policy.Block && unanswerable {
		decision.Action = policy.Redact
	}
	if decision.Action == policy.Redact && f.Value.Form == inspect.Name {
		decision.Action = policy.Tokenize // Names must stay distinct.
	}
	return decision
}

func decideEcho(f *inspect.Finding, failed bool) policy.Decision {
	decision := policy.Decision{Action: policy.Tokenize, Reason: "it was restored for this call"}
	switch v := f.Value; {
	case f.Info.Type == policy.LinkType && failed && v.Form != inspect.Name && shieldOf(v) == 0:
		decision.Action = policy.Redact
	case placeholder.IsReference([]byte(f.Known.Placeholder)):
		decision.Action = inspect.Reference
	}
	return decision
}
