// Package mcp knows the Model Context Protocol as an intermediary must: the
// JSON-RPC envelope, which values are data and which are plumbing, SSE framing,
// mirrored headers, schema edits and the form of a refusal. It never decodes a
// message into types, so what it does not know survives.
package mcp

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

// A Method is a JSON-RPC method name. The set is open.
type Method string

// The methods that need more than the general treatment.
const (
	Initialize    Method = "initialize"
	Discover      Method = "server/discover"
	CallTool      Method = "tools/call"
	ListTools     Method = "tools/list"
	ListPrompts   Method = "prompts/list"
	GetPrompt     Method = "prompts/get"
	ListResources Method = "resources/list"
	ListTemplates Method = "resources/templates/list"
	ReadResource  Method = "resources/read"
	GetTask       Method = "tasks/get"
	TaskResult    Method = "tasks/result"
	CancelTask    Method = "tasks/cancel"
	ListTasks     Method = "tasks/list"
	NotifyTask    Method = "notifications/tasks"
	Sample        Method = "sampling/createMessage"
	Elicit        Method = "elicitation/create"
)

// IsListing reports whether refusing the method's result would lose a whole
// list or the session, where hiding one value in it would do.
func (m Method) IsListing() bool {
	switch m {
	case Initialize, Discover, ListTools, ListPrompts, ListResources, ListTemplates, ListTasks:
		return true
	default:
		return false
	}
}

// Why valid JSON is no acceptable message.
var (
	ErrKeyVariant = errors.New("a protocol key is written in another letter case")
	ErrEnvelope   = errors.New("the JSON-RPC envelope has a member of the wrong kind")
)

// A Message is a JSON-RPC message. JSON that is none, such as a health check's
// answer, is a Message with nothing but a Root.
type Message struct {
	Root                      jsonedit.Value
	Method                    Method
	ID, Params, Result, Error jsonedit.Value
}

var (
	envelopeKeys = []string{"jsonrpc", "id", "method", "params", "result", "error"}
	paramsKeys   = []string{"name", "arguments", "uri", "taskId", "requestState", "inputResponses", "_meta"}
	resultKeys   = []string{"content", "structuredContent", "isError", "tools", "result", "resultType", "_meta"}
)

// Read takes a message apart. It refuses one that two parsers could read in
// two ways.
func Read(root jsonedit.Value) (Message, error) {
	m := Message{Root: root}
	var method jsonedit.Value
	versioned := false
	for name, value := range root.Members() {
		switch string(name.Text()) {
		case "jsonrpc":
			versioned = true
		case "id":
			m.ID = value
		case "method":
			method = value
		case "params":
			m.Params = value
		case "result":
			m.Result = value
		case "error":
			m.Error = value
		}
	}
	if hasVariant(root, envelopeKeys) {
		return Message{}, ErrKeyVariant
	}
	if !versioned && !method.Exists() && !m.Result.Exists() && m.Error.Kind() != jsonedit.Object {
		return Message{Root: root}, nil
	}
	if hasVariant(m.Params, paramsKeys) || hasVariant(m.Result, resultKeys) {
		return Message{}, ErrKeyVariant
	}
	if m.ID.Kind() >= jsonedit.Object {
		return Message{}, ErrEnvelope
	}
	if !method.Exists() {
		return m, nil
	}
	m.Method = Method(method.Text())
	if method.Kind() != jsonedit.String || m.Method == "" || m.Result.Exists() || m.Error.Exists() ||
		m.Method == CallTool && m.Params.Get("name").Kind() != jsonedit.String {
		return Message{}, ErrEnvelope
	}
	return m, nil
}

func hasVariant(object jsonedit.Value, keys []string) bool {
	for name := range object.Members() {
		text := name.Text()
		for _, key := range keys {
			if len(text) >= len(key) && string(text) != key && bytes.EqualFold(text, []byte(key)) {
				return true
			}
		}
	}
	return false
}

// IsRequest reports whether the sender waits for an answer.
func (m *Message) IsRequest() bool { return m.Method != "" && m.HasID() }

// IsResponse reports whether the message answers a request.
func (m *Message) IsResponse() bool { return m.Result.Exists() || m.Error.Exists() }

// HasID reports whether there is an id that is not null.
func (m *Message) HasID() bool { return m.ID.Kind() > jsonedit.Null }

// IDKey names a request's raw id, however its response spells it. Numbers are
// compared as JavaScript reads them, since some servers round a large one.
func IDKey(raw []byte) string {
	const exactDigits = 15
	switch {
	case len(raw) > 0 && raw[0] == '"':
		text, _ := jsontext.AppendUnquote([]byte{'s'}, raw) // A lone surrogate still gives a name.
		return string(text)
	case len(raw) <= exactDigits && !bytes.ContainsAny(raw, ".eE"):
		return "n" + string(raw)
	}
	number, _ := strconv.ParseFloat(string(raw), 64) // Out of range gives an infinity, which will do.
	return "n" + strconv.FormatFloat(number, 'f', -1, 64)
}

// Members that tell which method a result answers, most telling first.
var resultShapes = []struct {
	member string
	method Method
}{
	{"structuredContent", CallTool}, {"content", CallTool}, {"tools", ListTools},
	{"contents", ReadResource}, {"messages", GetPrompt}, {"prompts", ListPrompts},
	{"resources", ListResources}, {"resourceTemplates", ListTemplates},
	{"protocolVersion", Initialize}, {"supportedVersions", Discover},
	{"task", CallTool}, {"taskId", GetTask}, {"tasks", ListTasks},
}

// MethodOf tells from its shape which method a server's result answers, or "".
func MethodOf(result jsonedit.Value) Method {
	for _, shape := range resultShapes {
		if result.Get(shape.member).Exists() {
			return shape.method
		}
	}
	return ""
}

// CreatedTask returns the id of the task that a tool's result stands in for.
func CreatedTask(result jsonedit.Value) jsonedit.Value {
	if result.Get("resultType").Is("task") && result.Get("taskId").Exists() {
		return result.Get("taskId")
	}
	return result.Get("task").Get("taskId")
}

// NeedsInput reports whether a result asks the client for another round.
func NeedsInput(result jsonedit.Value) bool { return result.Get("resultType").Is("input_required") }

// IsError reports whether a tool's result says that the tool failed.
func IsError(result jsonedit.Value) bool { return string(result.Get("isError").Raw()) == "true" }
