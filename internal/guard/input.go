package guard

import (
	"errors"
	"net/http"
	"slices"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

var (
	denied      = &fault{code: codeDenied, cause: "the policy does not allow this tool", next: "Do not try it again; tell the user."}
	toolChanged = &fault{code: codeToolChanged, cause: "this tool is new or has changed since the operator reviewed it", next: tellOperator}
	repeatedID  = malformed(errors.New("two requests in a batch have the same id"))
)

// toTool guards a request's body.
func (x *exchange) toTool(raw []byte) extproc.Step {
	b, cause := parseBody(raw)
	if cause != nil {
		id, method := mcp.Salvage(raw, raw)
		return x.refuseUnread(cause, id, method, len(raw))
	}
	defer b.release()
	if b.batch {
		return x.batchToTool(&b, raw)
	}

	guarded, c, cause := x.messageToTool(&b.messages[0])
	if guarded == nil {
		return x.answer(c, cause)
	}
	if c.id != nil {
		x.calls = append(x.calls, c)
	}
	return x.forward(guarded)
}

// batchToTool sends a ping in place of each refused request, so that the
// answers still come back together.
func (x *exchange) batchToTool(b *body, raw []byte) extproc.Step {
	x.request.batch = true
	removeMirrors(x.request.headers)
	seen := map[string]bool{}
	for i := range b.messages {
		if m := &b.messages[i]; m.IsRequest() {
			key := mcp.IDKey(m.ID.Raw())
			if seen[key] {
				return x.refuseUnread(repeatedID, nil, "", len(raw))
			}
			seen[key] = true
		}
	}

	var refusals [][]byte
	forwarded := false
	for i := range b.messages {
		guarded, c, _ := x.messageToTool(&b.messages[i])
		forwarded = forwarded || guarded != nil
		if c.id != nil {
			x.calls = append(x.calls, c)
			if guarded == nil {
				refusals, guarded = append(refusals, c.Refusal), mcp.Ping(c.id)
			}
		}
		b.messages[i].put(guarded)
	}
	switch {
	case forwarded || x.legacy && len(refusals) > 0:
		return x.forward(x.render(b.doc, raw))
	case len(refusals) > 0:
		return jsonReply(http.StatusOK, joinBatch(refusals))
	}
	return extproc.Step{Reply: &extproc.Reply{Status: http.StatusAccepted}}
}

func (x *exchange) forward(guarded []byte) extproc.Step {
	if !x.legacy {
		return extproc.Step{Body: guarded}
	}
	switch err := x.recordCalls(); {
	case errors.Is(err, errIDInUse):
		return x.refuseUnread(malformed(err), nil, "", len(guarded))
	case err != nil && slices.ContainsFunc(x.calls, func(c *call) bool { return c.Refusal != nil || len(c.Restored) > 0 }):
		// Without its record, a refusal would be lost and a restored value could come back unseen.
		return x.refuseUnread(storeDown, nil, "", len(guarded))
	}
	return extproc.Step{Body: guarded}
}

// messageToTool returns what goes to the server. If that is nil, the call holds
// the refusal. The call has an id only if the message is a request.
func (x *exchange) messageToTool(m *parsed) ([]byte, *call, *fault) {
	if own := traceOf(string(m.Params.Get("_meta").Get("traceparent").Text())); own.id != "" {
		x.trace = own
	}
	c := &call{Method: m.Method, TraceID: x.traceID()}
	if m.IsRequest() {
		c = newCall(m.ID.Raw(), m.Method, x.traceID())
	}
	switch m.Method {
	case mcp.CallTool:
		c.Tool = string(m.Params.Get("name").Text())
	case mcp.TaskResult:
		c.TaskID = string(m.Params.Get("taskId").Text())
	default:
	}

	in := x.inspect(audit.Input, c, len(m.raw))
	defer in.close()
	// A call without an id may still run the tool.
	in.unanswerable = !m.IsRequest() && m.Method != mcp.CallTool
	in.checkRequest(m)
	in.report(m.doc.Edited())

	switch cause := in.fault; {
	case in.dry:
		*c = call{Method: c.Method, Tool: c.Tool, TraceID: c.TraceID, TaskID: c.TaskID, id: c.id, key: c.key}
		return m.raw, c, nil
	case cause == nil:
		return x.render(m.doc, m.raw), c, nil
	case m.IsResponse() && m.HasID():
		// The server waits for this answer, so it is told instead.
		return cause.refusal(audit.Output, "", mcp.RanNo, c.TraceID).Answer(m.ID.Raw(), ""), c, cause
	default:
		c.Restored, c.Refusal = nil, in.refuseRequest(m)
		return nil, c, cause
	}
}

// checkRequest takes the steps toward the tool, in their order of precedence.
func (in *inspection) checkRequest(m *parsed) {
	x := in.x
	switch {
	case m.Method == mcp.CallTool && in.tool.Deny:
		in.refuse(denied, in.tool.Lines.Deny)
	case m.Method == mcp.CallTool && x.guard.options.Lock.Refuses(x.server.Name, in.call.Tool):
		in.refuse(toolChanged, 0)
	case m.Method == "subscriptions/listen" && x.info.ResponseBuffered:
		in.refuse(x.refuseEndlessStream(), 0)
	case x.request.mirrorsRemoved:
		in.refuse(mirrorsUnread, 0)
	}
	if in.fault != nil {
		return
	}

	in.walkMessage(m.Root, m.Layout("", true))
	in.restorePlaceholders()
	in.actOnRepeats()
	in.encodeBlobs()
	if in.fault != nil {
		return
	}

	arguments := lazyArguments{params: m.Params}
	defer arguments.release()
	if m.Method == mcp.CallTool {
		in.checkArguments(&arguments)
	}
	in.refuseBlocked()
	if in.fault == nil && !x.request.batch {
		in.followMirrors(m, &arguments)
	}
	// Last, so that a confirmation is not spent on a call that is then refused.
	if in.fault == nil && m.Method == mcp.CallTool {
		in.seekApproval(m, &arguments)
	}
}

func (in *inspection) checkArguments(arguments *lazyArguments) {
	tool := in.tool
	// A caller who is known only by a token would get a new day with each new token.
	daily := in.x.caller.Source != identity.Anonymous && slices.ContainsFunc(tool.Limits, func(l policy.Limit) bool { return l.PerDay != nil })
	if len(tool.Bind) > 0 || len(tool.FromUser) > 0 || tool.Approval != nil || daily {
		in.requireName()
	}
	if in.renamed && in.fault == nil && !arguments.current().Exists() {
		in.refuse(malformed(jsonedit.ErrDuplicate), 0)
	}
	for _, step := range []func(*lazyArguments){in.bind, in.checkProvenance, in.checkLimits} {
		if in.fault == nil {
			step(arguments)
		}
	}
}

func (in *inspection) refuseRequest(m *parsed) []byte {
	refusal := in.fault.refusal(audit.Input, m.Method, mcp.RanNo, in.call.TraceID)
	switch {
	case in.elicitation != "":
		return refusal.AskToOpen(in.call.id, in.elicitation)
	case m.Params.Get("task").Exists() || m.Method != mcp.CallTool || in.fault.code == codeHeaderMismatch:
		// A client that expects a task could not read a tool's result.
		return refusal.Answer(in.call.id, "")
	}
	return refusal.Answer(in.call.id, m.Method)
}
