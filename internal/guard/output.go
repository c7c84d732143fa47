package guard

import (
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

// toModel guards a JSON body or event. It returns nil if nothing is left of
// it, and a fault only if it cannot be read.
func (x *exchange) toModel(raw []byte) ([]byte, *fault) {
	b, cause := parseBody(raw)
	if cause != nil {
		return nil, cause
	}
	defer b.release()
	if !b.batch {
		return x.messageToModel(&b.messages[0]), nil
	}
	left := false
	for i := range b.messages {
		guarded := x.messageToModel(&b.messages[i])
		left = left || guarded != nil
		b.messages[i].put(guarded)
	}
	if !left {
		return nil, nil
	}
	return x.render(b.doc, raw), nil
}

// textToModel guards what is no JSON, such as a proxy's error page.
func (x *exchange) textToModel(text []byte) ([]byte, *fault) {
	doc := jsonedit.Plain(text)
	defer doc.Release()
	in := x.inspect(audit.Output, x.surroundingCall(), len(text))
	defer in.close()
	in.unanswerable, in.failed = true, x.response.failed
	in.walkMessage(doc.Root(), nil)
	in.finishEdits()
	if in.fault != nil && !in.dry {
		return nil, in.fault
	}
	in.report(doc.Edited())
	if in.dry {
		return text, nil
	}
	return x.render(doc, text), nil
}

// surroundingCall is the call whose rules apply to what is no answer: this
// exchange's only call, or else one that has just the values restored for all.
func (x *exchange) surroundingCall() *call {
	if len(x.calls) == 1 {
		return x.calls[0]
	}
	if x.explaining != nil {
		return x.explaining.callFor(&mcp.Message{})
	}
	all := &call{TraceID: x.traceID()}
	for _, c := range x.calls {
		all.Restored = append(all.Restored, c.Restored...)
	}
	return all
}

// An origin is what is known of why a message comes.
type origin struct {
	// call gives the rules.
	call *call
	// method is the message's own, or that of the request which it answers.
	method mcp.Method
	// toolResult is the result of a tool, wherever the message holds it.
	toolResult jsonedit.Value
	// task is the state of a task, if toolResult is in one.
	task jsonedit.Value
	// lost says that toolResult's call could not be found.
	lost bool
	// storeErr is why not, if the store is to blame.
	storeErr error
	// ambiguous says that the message may answer more than one request.
	ambiguous bool
}

func (x *exchange) originOf(m *parsed) (o origin) {
	if o.method = m.Method; !m.IsResponse() {
		o.call = x.surroundingCall()
	} else if o.call, o.storeErr = x.findCall(&m.Message); o.call != nil && !o.call.Ambiguous {
		o.method = o.call.Method
	} else {
		o.ambiguous = o.call != nil
		o.call, o.method, o.lost = x.surroundingCall(), mcp.MethodOf(m.Result), true
		o.call = &call{Method: o.method, TraceID: o.call.TraceID, Restored: o.call.Restored}
	}

	taskID := o.call.TaskID
	switch o.method {
	case mcp.CallTool, mcp.TaskResult:
		o.toolResult = m.Result
	case mcp.GetTask, mcp.CancelTask:
		o.task = m.Result
	case mcp.NotifyTask:
		o.task = m.Params
	default:
	}
	if o.task.Exists() {
		o.toolResult, taskID = o.task.Get("result"), string(o.task.Get("taskId").Text())
	}
	if taskID != "" || o.task.Exists() {
		started := x.taskOrigin(taskID)
		if o.lost = started == nil; !o.lost {
			started.Refusal, o.call = o.call.Refusal, started
		}
	}
	return o
}

// messageToModel takes the steps toward the model. It returns nil to drop the message.
func (x *exchange) messageToModel(m *parsed) []byte {
	o := x.originOf(m)
	if o.call.Refusal != nil && m.IsResponse() {
		return o.call.Refusal
	}
	in := x.inspect(audit.Output, o.call, len(m.raw))
	defer in.close()
	in.event.Method = in.loggable(string(o.method))
	in.unanswerable = !m.IsResponse() || !m.HasID() || o.method.IsListing()
	in.failed = m.Error.Exists() || mcp.IsError(o.toolResult) || x.response.failed
	in.errorMessage = m.Error.Get("message")

	// An error that comes apart from its call may be a tool's, and quote what was restored for it.
	errorApart := m.Error.Exists() && m.HasID() && x.request.isGET && x.response.framing == events
	switch {
	case o.ambiguous, o.lost && (o.toolResult.Exists() || errorApart) && x.server.HasStricterTool():
		in.dry = x.dry // Its tool may be one that is enforced.
		in.refuse(unknownCall, 0)
	case o.lost && x.legacy && m.Result.Kind() == jsonedit.Object && m.Result.Len() == 0:
		// It may answer a ping that stood in for a refused call, which must not look like a success.
		if in.dry = x.dry; o.storeErr != nil {
			in.refuse(storeDown, 0)
		}
		in.refuse(unknownCall, 0)
	default:
		in.lost = o.lost
		in.checkAnswer(m, &o)
	}
	in.report(m.doc.Edited())

	switch {
	case in.dry && !x.dry && o.method == mcp.ListTools:
		return x.listEnforcedTools(m.raw)
	case in.dry:
		return m.raw
	case in.fault == nil:
		return x.render(m.doc, m.raw)
	}
	return in.refuseAnswer(m, &o)
}

func (in *inspection) checkAnswer(m *parsed, o *origin) {
	x := in.x
	in.walkMessage(m.Root, m.Layout(o.method, false))
	in.finishEdits()
	if in.fault != nil {
		return
	}

	switch {
	case o.toolResult.Exists():
		mcp.Annotate(o.toolResult, mcp.CallTool, in.notices(o.toolResult))
		in.allowNextRound(o.toolResult)
		if task := mcp.CreatedTask(o.toolResult); task.Exists() && o.method == mcp.CallTool && !o.lost {
			x.recordTask(task.Text(), in.call)
		}
	case m.Error.Exists():
		mcp.AnnotateError(m.Error, in.notices(m.Error))
	case o.method == mcp.ListTools && (!in.dry || x.dry):
		x.editTools(m.Result)
	default:
		mcp.Annotate(m.Result, o.method, in.notices(m.Result))
	}
	if in.personal {
		mcp.MakePrivate(m.Result, x.policy.Vault.TTL)
	}
}

// finishEdits takes the steps that need the whole message to have been walked.
func (in *inspection) finishEdits() {
	in.actOnRepeats()
	in.refuseBlocked()
	if in.fault == nil {
		in.keepForRestoring()
		in.encodeBlobs()
	}
}

func (x *exchange) editTools(result jsonedit.Value) {
	tools := result.Get("tools")
	editToolList(tools, x.policy, x.server, x.guard.options.Lock, false)
	if !x.dry {
		x.learnBoundHeaders(tools)
	}
}

// listEnforcedTools is for a server in shadow mode: those of its tools that are
// enforced still need their schemas edited.
func (x *exchange) listEnforcedTools(raw []byte) []byte {
	doc, _ := jsonedit.Parse(raw) // It has been parsed once.
	defer doc.Release()
	x.editTools(doc.Root().Get("result"))
	return x.render(doc, raw)
}

func (in *inspection) refuseAnswer(m *parsed, o *origin) []byte {
	ran := mcp.RanYes
	if !o.toolResult.Exists() || mcp.NeedsInput(o.toolResult) {
		ran = mcp.RanUnknown
	}
	refusal := in.fault.refusal(audit.Output, o.method, ran, in.call.TraceID)
	switch {
	case o.task.Exists() && o.toolResult.Exists() && m.IsResponse():
		return mcp.Response(m.ID.Raw(), refusal.InTask(o.task))
	case o.task.Exists() && o.toolResult.Exists():
		return mcp.Notification(m.Method, refusal.InTask(o.task))
	case m.Method != "":
		return nil
	case m.HasID():
		return refusal.Answer(m.ID.Raw(), o.method)
	}
	return refusal.Answer(nil, "")
}

// rulesFor returns the rules for a call's tool, or those for all else.
func (x *exchange) rulesFor(c *call) *policy.Tool {
	if c.Tool == "" {
		return x.server.Base()
	}
	return x.server.Tool(c.Tool)
}
