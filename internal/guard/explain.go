package guard

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// A Sample is something to guard offline.
type Sample struct {
	// Server is a server's name in the policy; "" means the default one.
	Server string
	// Tool is the tool that Body belongs to, unless Body names one itself.
	Tool string
	// User is the caller's name; "" is the anonymous user.
	User string
	// Claims are the user's verified claims besides sub.
	Claims map[string]string
	// Direction may be "": requests then go to the tool, and all else to the model.
	Direction audit.Direction
	// Body is a JSON-RPC message or batch, server-sent events, a tool's bare
	// arguments or result, or text.
	Body []byte
}

// An Explanation is what became of a Sample, and why.
type Explanation struct {
	// Body is what the other side gets, in the sample's own form, or else the
	// refusal.
	Body      []byte
	Direction audit.Direction
	Outcome   audit.Outcome
	// Code and Line are those of a refusal and of the rule behind it.
	Code     string
	Line     int
	Findings []Finding
}

// A Finding is one decision.
type Finding struct {
	// Type is "" for what only drops and untrusted wraps.
	Type detectors.Type
	// Action is a policy's action, or reference, restore, strip, drop, wrap or flag.
	Action string
	// Path starts with $ in a tool's data, and with "message" elsewhere.
	Path string
	// Line is that of the deciding rule, or 0 for a default.
	Line   int
	Reason string
}

type explainer struct {
	Explanation
	tool string
}

// callFor stands in for the request that a sample's response would answer.
func (e *explainer) callFor(response *mcp.Message) *call {
	c := &call{Method: mcp.MethodOf(response.Result)}
	if c.Method == "" || c.Method == mcp.CallTool {
		c.Tool = e.tool
	}
	return c
}

func (in *inspection) explain(typ detectors.Type, action string, line int, reason string, s scope) {
	in.explainAt(typ, action, line, reason, in.steps(s), s)
}

func (in *inspection) explainAt(typ detectors.Type, action string, line int, reason string, steps []jsonedit.Step, s scope) {
	path := jsonedit.FormatSteps(in.loggableSteps(steps))
	if !s.inToolData {
		path = "message" + path[1:]
	}
	e := in.x.explaining
	e.Findings = append(e.Findings, Finding{typ, action, path, line, reason})
}

// Explain guards a sample as an exchange would, also where the policy is in
// shadow mode. It uses the guard's vault, and records no audit event.
func (g *Guard) Explain(ctx context.Context, sample Sample) (Explanation, error) {
	x := g.newExchange(ctx, extproc.Info{Server: sample.Server})
	defer x.Close()
	if x.unlisted || sample.Server != "" && sample.Server != x.server.Name {
		return Explanation{}, fmt.Errorf("the policy has no such server; it lists %q", x.policy.ServerNames())
	}
	x.caller = identity.Everybody(x.ring)
	if sample.User != "" {
		x.caller = identity.Person(x.ring, "", sample.User)
		x.caller.Claims = map[string]string{"sub": sample.User}
		for name, value := range sample.Claims {
			x.caller.Claims[name] = value
		}
	}
	x.request.headers = extproc.NewHeaders()
	e := &explainer{tool: sample.Tool}
	x.explaining, x.dry = e, false

	form, direction := formOf(sample.Body)
	if e.Direction = sample.Direction; e.Direction == "" {
		e.Direction = direction
	}
	if form == formText && !utf8.Valid(sample.Body) {
		return Explanation{}, fmt.Errorf("the input is %w", jsonedit.ErrEncoding)
	}
	guarded := x.guardSample(form, e.Direction, wrapSample(form, e.Direction, sample))
	e.Outcome, e.Code = x.outcome, x.code
	switch e.Outcome {
	case "":
		e.Outcome, e.Body = audit.Passed, sample.Body
	case audit.Passed:
		e.Body = sample.Body
	default:
		e.Body = unwrapSample(form, e.Direction, guarded)
	}
	return e.Explanation, nil
}

func (x *exchange) guardSample(form sampleForm, direction audit.Direction, body []byte) []byte {
	var step extproc.Step
	switch {
	case form == formEvents:
		x.response.framing = events
		step = x.responseBody(body, true)
	case direction == audit.Input:
		step = x.requestBody(body, true)
	default:
		x.response.framing, x.response.contentType.json = whole, true
		step = x.responseBody(body, true)
	}
	if step.Reply != nil {
		return step.Reply.Body
	}
	return bytes.Clone(step.Body)
}

type sampleForm uint8

const (
	formText sampleForm = iota
	formData
	formMessage
	formEvents
)

func formOf(body []byte) (sampleForm, audit.Direction) {
	start := bytes.TrimLeft(body, jsonedit.BOM+" \t\r\n")
	if event := mcp.ReadEvent(start[:min(len(start), headSize)]); opensJSON(event.Data) && bytes.Contains(body, []byte(`"jsonrpc"`)) {
		return formEvents, audit.Output
	}
	doc, err := jsonedit.Parse(body)
	if err != nil {
		// A message that is broken should be seen to be refused.
		if _, method := mcp.Salvage(start, nil); opensJSON(body) && bytes.Contains(body, []byte(`"jsonrpc"`)) {
			return formMessage, directionOf(method)
		}
		return formText, audit.Output
	}
	defer doc.Release()
	first := doc.Root()
	for _, element := range first.Elements() {
		first = element
		break
	}
	switch {
	case first.Get("jsonrpc").Exists():
		return formMessage, directionOf(mcp.Method(first.Get("method").Text()))
	case doc.Root().Kind() >= jsonedit.Object:
		return formData, audit.Output
	}
	return formText, audit.Output
}

func directionOf(method mcp.Method) audit.Direction {
	fromServer := []mcp.Method{"", mcp.Sample, mcp.Elicit, mcp.NotifyTask, "notifications/message", "notifications/progress"}
	if slices.Contains(fromServer, method) {
		return audit.Output
	}
	return audit.Input
}

// wrapSample makes a message of bare data or text.
func wrapSample(form sampleForm, direction audit.Direction, sample Sample) []byte {
	id, data := []byte("1"), bytes.TrimPrefix(sample.Body, []byte(jsonedit.BOM))
	switch {
	case form == formMessage || form == formEvents:
		return sample.Body
	case direction == audit.Input:
		if form == formText {
			data = append(jsonedit.AppendString([]byte(`{"text":`), data), '}')
		}
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%s,"arguments":%s}}`,
			jsonedit.AppendString(nil, sample.Tool), data)
	case form == formText:
		return mcp.Response(id, fmt.Appendf(nil, `{"content":[%s]}`, mcp.TextBlock(string(data))))
	}
	return mcp.Response(id, fmt.Appendf(nil, `{"content":[],"structuredContent":%s}`, data))
}

// unwrapSample undoes wrapSample, unless the message is a refusal.
func unwrapSample(form sampleForm, direction audit.Direction, message []byte) []byte {
	doc, err := jsonedit.Parse(message)
	if err != nil {
		return message
	}
	defer doc.Release()
	result, arguments := doc.Root().Get("result"), doc.Root().Get("params").Get("arguments")
	switch {
	case form == formMessage || form == formEvents || mcp.IsError(result) || doc.Root().Get("error").Exists():
	case form == formData && direction == audit.Input:
		return arguments.Raw()
	case form == formData:
		return result.Get("structuredContent").Raw()
	case direction == audit.Input:
		return bytes.Clone(arguments.Get("text").Text())
	default:
		for _, block := range result.Get("content").Elements() {
			return bytes.Clone(block.Get("text").Text())
		}
	}
	return message
}
