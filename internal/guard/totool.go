package guard

import (
	"context"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/flow"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
)

// A Request is a message on its way to a server.
type Request struct {
	*mcp.Parsed
	// Call is filled in with what the answer will need to know.
	Call    *calls.Call
	Mirrors Mirrors
	// Objection is a reason to refuse it that only its transport can know.
	Objection *refusal.Refusal
	// Waits, unless nil, is told before the call is held for a person.
	Waits func()
}

// ToTool guards a message toward a server. If nothing goes on, the call holds the answer for the client.
func (g *Guard) ToTool(ctx context.Context, route *Route, r Request) Verdict {
	in := begin(route, audit.Input, r.Call, r.Method, len(r.Raw))
	defer in.close()
	in.inspectRequest(ctx, &r.Message, newArgumentRules(route, in.tool, &r.Message))
	mask(in.plan, numbersIn(in.plan), in.tokens)
	r.Call.Home = route.Home

	var (
		tool, plan = in.tool, in.plan
		arguments  = &arguments{params: r.Params}
		effect     policy.Effect
		asked      doubts
		charges    []approval.Charge
		mirrors    []Mirror
	)
	defer arguments.release()
	refused := firstRefusal(
		func() *refusal.Refusal { return deny(r.Call, tool, route.Server, g.options.Lock) },
		func() *refusal.Refusal { return r.Objection },
		func() *refusal.Refusal { return canaries(plan) },
		func() *refusal.Refusal { return in.unread },
		func() *refusal.Refusal { return misplaced(plan, route) },
		func() *refusal.Refusal { return goHome(ctx, g.listings, in, r.Call, &effect) },
		func() *refusal.Refusal { return restore(ctx, g.options.Vault.For(&route.Caller), in, r.Call, effect) },
		func() *refusal.Refusal { return applyToCall(plan, r.Call, arguments) },
		func() *refusal.Refusal { return requireName(route, tool) },
		func() *refusal.Refusal { return bind(tool, &route.Caller, arguments) },
		func() *refusal.Refusal { return fromUser(ctx, g.options.Vault, route, tool, r.Call, arguments) },
		func() *refusal.Refusal { return limits(tool, arguments, &charges) },
		func() *refusal.Refusal { return require(route, tool, r.Call.Tool, arguments, &asked) },
		func() *refusal.Refusal { return blocked(plan, route, r.Method == mcp.CallTool) },
		func() *refusal.Refusal { return undeclared(ctx, g.listings, in, r.Call) },
		func() *refusal.Refusal { return mirror(ctx, g.boundHeaders, route, tool, r, arguments, &mirrors) },
		func() *refusal.Refusal { return takeTurn(ctx, g.options.Vault, route, tool, r.Call) },
		func() *refusal.Refusal {
			return checkFlow(ctx, g.options.Vault, g.listings, in, r.Call, arguments, &asked)
		},
		// Last, so that a confirmation is not spent on a call that is then refused.
		func() *refusal.Refusal {
			return approve(ctx, g.options.Approvals, g.options.Vault, in, r, arguments, charges, &asked)
		},
	)
	if refused != nil && r.Call.Refund != nil {
		_, r.Call.Refund = r.Call.Refund(ctx), nil // The store logs a failure, which only leaves a turn spent.
	}
	if len(tool.Output.Trusted) > 0 && route.Policy.HasFlow && route.Caller.Pseudonym != "" {
		r.Call.Given = flow.GivenIn(arguments.current())
	}

	verdict := g.report(in, refused, r.Doc.Edited())
	switch {
	case in.shadow:
		r.Call.Restored, r.Call.Masked, r.Call.Dropped, verdict.Body = nil, nil, 0, r.Raw
	case refused == nil:
		verdict.Body, verdict.Mirrors = route.Render(r.Doc, r.Raw), mirrors
	case r.IsResponse() && r.HasID():
		// The server waits for this answer, so it is told instead.
		verdict.Body = refused.Worded(audit.Output, "", mcp.RanNo, r.Call.TraceID).Answer(r.ID.Raw(), "")
	default:
		r.Call.Restored, r.Call.Refusal = nil, answerRequest(refused, &r.Message, r.Call)
	}
	return verdict
}

func answerRequest(refused *refusal.Refusal, m *mcp.Message, c *calls.Call) []byte {
	worded := refused.Worded(audit.Input, m.Method, mcp.RanNo, c.TraceID)
	switch {
	case refused.AskToOpen != "":
		return worded.AskToOpen(c.ID, refused.AskToOpen)
	case m.Params.Get("task").Exists() || m.Method != mcp.CallTool || refused.Code == refusal.HeaderMismatch:
		// A client that expects a task could not read a tool's result.
		return worded.Answer(c.ID, "")
	}
	return worded.Answer(c.ID, m.Method)
}
