package guard

import (
	"slices"
	"strings"
	"time"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
)

// What can happen to a value besides the policy's four actions.
const (
	actionReference = "reference"
	actionRestore   = "restore"
	actionStrip     = "strip"
	actionDrop      = "drop"
	actionWrap      = "wrap"
)

// unloggable stands for a name that a client chose and that may hold anything.
const unloggable = "(masked)"

func (in *inspection) beginEvent(direction audit.Direction, size int) {
	x := in.x
	in.event = audit.Event{
		TraceID: in.call.TraceID, ParentSpanID: x.trace.parentSpan, Sampled: x.trace.sampled,
		Direction: direction, Server: x.server.Name, Method: in.loggable(string(in.call.Method)),
		Tool: in.call.Tool, ToolNamed: in.tool.Named, User: x.caller.Pseudonym, Policy: x.policy.Digest, Bytes: size,
		Findings: in.event.Findings[:0], KeyIDs: in.event.KeyIDs[:0],
	}
	if in.event.TraceID == "" {
		in.event.TraceID = x.traceID()
	}
	if !in.tool.Named {
		in.event.Tool = in.loggable(in.call.Tool)
	}
	if x.unlisted {
		in.event.Server = "(unlisted)"
	}
}

// loggable returns the name of a method or a tool, unless it could be a value.
func (in *inspection) loggable(name string) string {
	const maxName = 128
	odd := func(r rune) bool { return r < ' ' || r == '@' }
	if len(name) > maxName || strings.ContainsFunc(name, odd) || len(in.scanner.ScanName([]byte(name))) > 0 || holdsCanary([]byte(name)) {
		return unloggable
	}
	return name
}

// loggableSteps returns steps without the member names that are data.
func (in *inspection) loggableSteps(steps []jsonedit.Step) []jsonedit.Step {
	safe := slices.Clone(steps)
	for i, step := range safe {
		// The workspace's own scanner is in the middle of a string.
		if !step.IsElement() && !in.x.isClean(step.Name) {
			safe[i] = jsonedit.AnyMember
		}
	}
	return safe
}

// tally counts a value. The result is valid until the next call.
func (in *inspection) tally(typ detectors.Type, action string) *audit.Finding {
	findings := in.event.Findings
	for i := range findings {
		if findings[i].Type == string(typ) && findings[i].Action == action {
			findings[i].Count++
			return &findings[i]
		}
	}
	in.event.Findings = append(findings, audit.Finding{Type: string(typ), Action: action, Count: 1})
	return &in.event.Findings[len(findings)]
}

// listToken lets the audit log answer who saw a value that was not tokenized.
func (in *inspection) listToken(tally *audit.Finding, info *detectors.TypeInfo, value []byte) {
	if info.Severity == detectors.High && !info.Guessable && len(tally.Tokens) < audit.MaxTokens {
		personal := in.personal
		addToken(tally, in.token(info.Type, value))
		in.personal = personal
	}
}

func addToken(tally *audit.Finding, token []byte) {
	if len(tally.Tokens) < audit.MaxTokens && !slices.ContainsFunc(tally.Tokens, func(listed string) bool { return listed == string(token) }) {
		tally.Tokens = append(tally.Tokens, string(token))
	}
}

func (in *inspection) noteKey(id string) {
	if id != "" && !slices.Contains(in.event.KeyIDs, id) {
		in.event.KeyIDs = append(in.event.KeyIDs, id)
	}
}

// observe tells those who asked where a finding was. The audit log never learns that.
func (in *inspection) observe(typ detectors.Type, whole bool, decision policy.Decision, steps []jsonedit.Step, s scope) {
	if in.x.explaining != nil {
		action := string(decision.Action)
		if typ == policy.LinkType && decision.Action == policy.Tokenize {
			action = actionReference
		}
		in.explainAt(typ, action, decision.Line, decision.Reason, steps, s)
	}
	in.teach(Shape{Type: typ, Whole: whole, Action: decision.Action}, steps, s)
}

func (in *inspection) observePlaceholder(typ detectors.Type, whole bool, decision policy.Decision, s scope) {
	if in.x.explaining != nil {
		action := string(decision.Action)
		if decision.Action == policy.Allow {
			action = actionRestore
		}
		in.explain(typ, action, decision.Line, decision.Reason, s)
	}
	in.teach(Shape{Type: typ, Whole: whole, Action: decision.Action, Placeholder: true}, in.steps(s), s)
}

func (in *inspection) teach(shape Shape, steps []jsonedit.Step, s scope) {
	if learn := in.x.guard.options.Learn; learn != nil {
		shape.Server, shape.Tool, shape.User, shape.Direction = in.event.Server, in.event.Tool, in.event.User, in.event.Direction
		shape.Steps, shape.InToolData = in.loggableSteps(steps), s.inToolData
		learn(shape)
	}
}

// report records the message's audit event.
func (in *inspection) report(edited bool) {
	event := &in.event
	event.Time = time.Now()
	event.Duration, event.Mode, event.Outcome = event.Time.Sub(in.began), string(policy.Enforce), audit.Passed
	if in.dry {
		event.Mode = string(policy.Shadow)
	}
	switch {
	case in.fault != nil && in.fault.code == codeApprovalPending:
		event.Outcome, event.Code = audit.Pending, string(in.fault.code)
	case in.fault != nil:
		event.Outcome, event.Code = audit.Refused, string(in.fault.code)
	case edited:
		event.Outcome = audit.Changed
	}
	in.x.noteOutcome(event.Outcome, event.Code)
	if in.x.explaining == nil {
		in.x.guard.options.Audit.Record(event)
	}
}

// auditUnread records the refusal of a message that could not be inspected.
func (x *exchange) auditUnread(direction audit.Direction, cause *fault, c *call, size int) {
	in := x.inspect(direction, c, size)
	defer in.close()
	in.dry = x.dry // Nobody can tell whose message it was, so it is refused unless all are in shadow.
	in.refuse(cause, 0)
	in.report(false)
}
