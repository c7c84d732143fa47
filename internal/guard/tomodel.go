package guard

import (
	"context"

	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/catalog"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/refusal"
	"github.com/hushproc/hushproc/internal/vault"
)

// An Answer is a message on its way from a server.
type Answer struct {
	*mcp.Parsed
	Origin calls.Origin
	// Failed says that its transport reports a failure.
	Failed bool
	// Unprompted says that it came on a stream which no request of its own opened.
	Unprompted bool
}

// ToModel guards a message from a server.
func (g *Guard) ToModel(ctx context.Context, route *Route, a Answer) Verdict {
	o := &a.Origin
	if o.Call.Refusal != nil && a.IsResponse() {
		return Verdict{Body: o.Call.Refusal} // The server was sent a ping in that call's place.
	}
	g.noteOutcome(ctx, route, &a)
	if o.Call.Home != "" && o.Call.Home != route.Home {
		apart := *route // The call went another way than its answer comes.
		route, apart.Home = &apart, o.Call.Home
	}
	in := begin(route, audit.Output, o.Call, o.Method, len(a.Raw))
	defer in.close()
	if !a.HasID() && !a.IsResponse() {
		in.burst = route.Burst
	}
	if refused := unknownCall(&a, route.Server); refused != nil {
		in.shadow = route.Shadow // Its tool may be one that is enforced.
		return answerInstead(g.report(in, refused, false), in, &a)
	}
	v := g.options.Vault
	if a.IsResponse() {
		v = v.Expecting(ctx, route.Caller.Pseudonym, route.Home, in.event.Tool)
	}
	in.results = newResultRules(route, in.tool, &a)
	rules := &in.results
	trusted := newTrustedValues(in, &a, rules.failed)
	in.inspectAnswer(ctx, a.Root, a.Layout(o.Method, false), o, rules, trusted)

	if refused := refuseAnswer(in); refused != nil {
		return answerInstead(g.report(in, refused, false), in, &a)
	}
	trusted.vouch(ctx, g.options.Vault, route)
	stored := g.hide(ctx, v, in)
	annotate(&a, notices(in.plan, &a, rules.failed, stored))
	if stored.personal {
		mcp.MakePrivate(a.Result, route.Policy.Vault.TTL)
	}
	if o.Method == mcp.ListTools && !a.Error.Exists() {
		return g.listTools(ctx, in, &a)
	}

	verdict := g.report(in, nil, a.Doc.Edited())
	in.dropPlan()
	if verdict.Body, verdict.Task = a.Raw, startedTask(o); !in.shadow {
		verdict.Body = route.Render(a.Doc, a.Raw)
		allowNextRound(ctx, g.options.Approvals, o)
	}
	return verdict
}

// TextToModel guards what is no JSON, such as a proxy's error page. around is the call whose rules apply.
func (g *Guard) TextToModel(ctx context.Context, route *Route, text []byte, around *calls.Call, failed bool) Verdict {
	doc := jsonedit.Plain(text)
	defer doc.Release()
	in := begin(route, audit.Output, around, around.Method, len(text))
	defer in.close()
	in.burst = route.Burst
	rules := &resultRules{route: route, tool: in.tool, unanswerable: true, failed: failed}
	in.inspectAnswer(ctx, doc.Root(), nil, &calls.Origin{Call: around}, rules, nil)

	refused := refuseAnswer(in)
	if refused == nil {
		g.hide(ctx, g.options.Vault, in)
	} else if !in.shadow {
		return Verdict{Refusal: refused} // Its transport answers, and audits, for each call that waits.
	}
	verdict := g.report(in, refused, doc.Edited())
	in.dropPlan()
	if verdict.Body = text; !in.shadow {
		verdict.Body = route.Render(doc, text)
	}
	return verdict
}

// refuseAnswer takes the steps that can withhold a message from the model.
func refuseAnswer(in *inspection) *refusal.Refusal {
	return firstRefusal(
		func() *refusal.Refusal { return canaries(in.plan) },
		func() *refusal.Refusal { return in.unread },
		func() *refusal.Refusal { return instructions(in.plan) },
		func() *refusal.Refusal { return blocked(in.plan, in.route, false) },
	)
}

// hide carries the plan out.
func (g *Guard) hide(ctx context.Context, v *vault.Vault, in *inspection) kept {
	warnOfInstructions(in.plan)
	stripBinary(in.plan)
	numbers := numbersIn(in.plan)
	stored := keep(ctx, v, &g.causes, in, numbers)
	mask(in.plan, numbers, in.tokens)
	stored.redacted += in.flood.redacted
	in.plan.Apply()
	return stored
}

// listTools makes a list of tools fit the policy. The tools that are enforced
// need that even where the rest of their server is in shadow mode.
func (g *Guard) listTools(ctx context.Context, in *inspection, a *Answer) Verdict {
	route, doc := in.route, a.Doc
	if in.shadow && !route.Shadow {
		doc, _ = jsonedit.Parse(a.Raw) // It has been parsed once.
		defer doc.Release()
	}
	tools := doc.Root().Get("result").Get("tools")
	catalog.Edit(tools, route.Policy, route.Server, g.options.Lock)
	if len(route.Policy.Roles) > 0 {
		mcp.MakePrivate(doc.Root().Get("result"), route.Policy.Vault.TTL)
	}
	verdict := g.report(in, nil, a.Doc.Edited())
	g.listings.Learn(ctx, route.Server.Name, route.Home, tools)
	if verdict.Body = a.Raw; !route.Shadow {
		g.boundHeaders.Learn(ctx, route.Server, tools)
		verdict.Body = route.Render(doc, a.Raw)
	}
	return verdict
}

func startedTask(o *calls.Origin) string {
	if o.Method != mcp.CallTool || o.Lost {
		return ""
	}
	return string(mcp.CreatedTask(o.ToolResult).Text())
}

// answerInstead gives a refused message's verdict what the client gets in its place, if anything.
func answerInstead(verdict Verdict, in *inspection, a *Answer) Verdict {
	o, ran := &a.Origin, mcp.RanYes
	if !o.ToolResult.Exists() || mcp.NeedsInput(o.ToolResult) {
		ran = mcp.RanUnknown
	}
	worded := verdict.Refusal.Worded(audit.Output, o.Method, ran, in.event.TraceID)
	switch inTask := o.Task.Exists() && o.ToolResult.Exists(); {
	case in.shadow:
		verdict.Body = a.Raw
	case inTask && a.IsResponse():
		verdict.Body = mcp.Response(a.ID.Raw(), worded.InTask(o.Task))
	case inTask:
		verdict.Body = mcp.Notification(a.Method, worded.InTask(o.Task))
	case a.Method != "":
	case a.HasID():
		verdict.Body = worded.Answer(a.ID.Raw(), o.Method)
	default:
		verdict.Body = worded.Answer(nil, "")
	}
	return verdict
}
