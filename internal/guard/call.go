package guard

import (
	"bytes"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/mcp"
)

// How long a record waits for its result.
const (
	callLife = time.Hour
	taskLife = 24 * time.Hour
)

// A call is what the answer to a request needs to know of it. When the answer
// can arrive on another exchange, the tagged fields are stored as a note.
type call struct {
	Method  mcp.Method `json:"method"`
	Tool    string     `json:"tool,omitempty"`
	TraceID string     `json:"trace_id"`
	// TaskID is the task whose result is asked for.
	TaskID   string     `json:"task_id,omitempty"`
	Restored []restored `json:"restored,omitempty"`
	// Masked and Dropped say how the arguments were changed.
	Masked  []string `json:"masked,omitempty"`
	Dropped int      `json:"dropped,omitzero"`
	// Refusal takes the place of the answer to the ping that went in its stead.
	Refusal []byte `json:"refusal,omitempty"`

	id                 []byte
	key                string
	answered, recorded bool
	// admitted is the call as it was confirmed or charged, for its later rounds.
	admitted *approval.Call
	echoSet  *echoSet
}

// echoes is built once, as a stream may hold many messages for one call.
func (c *call) echoes() *echoSet {
	if c.echoSet == nil {
		c.echoSet = newEchoSet(c.Restored)
	}
	return c.echoSet
}

func newCall(id []byte, method mcp.Method, traceID string) *call {
	return &call{Method: method, TraceID: traceID, id: bytes.Clone(id), key: mcp.IDKey(id)}
}

// awaited returns the calls of this exchange that have no answer yet.
func (x *exchange) awaited() []*call {
	return slices.DeleteFunc(slices.Clone(x.calls), func(c *call) bool { return c.answered })
}

// findCall returns the request that a response answers, or nil.
func (x *exchange) findCall(response *mcp.Message) (*call, error) {
	key := mcp.IDKey(response.ID.Raw())
	for _, answers := range []func(*call) bool{
		func(c *call) bool { return c.key == key },
		// Some clients take "7" for 7.
		func(c *call) bool { return bytes.Equal(bytes.Trim(c.id, `"`), response.ID.Text()) },
		// An error about the request as a whole has no id.
		func(*call) bool { return !response.HasID() && response.Error.Exists() && len(x.calls) == 1 },
	} {
		for _, c := range x.calls {
			if !c.answered && answers(c) {
				c.answered = true
				return c, nil
			}
		}
	}
	switch {
	case x.explaining != nil:
		return x.explaining.callFor(response), nil
	case response.HasID():
		return x.recordedCall(response.ID.Raw())
	}
	return nil, nil
}

// recordCalls stores what is needed of the calls that still wait.
func (x *exchange) recordCalls() error {
	for _, c := range x.calls {
		needed := x.legacy || c.Method == mcp.CallTool || c.Method == mcp.TaskResult || c.Refusal != nil || len(c.Restored) > 0
		if x.session == "" || c.answered || c.recorded || !needed {
			continue
		}
		if err := x.putNote(x.session, "call/"+c.key, c, callLife); err != nil {
			return err
		}
		c.recorded = true
	}
	return nil
}

func (x *exchange) recordedCall(id []byte) (*call, error) {
	if x.session == "" {
		return nil, nil
	}
	c, err := x.note(x.session, "call/"+mcp.IDKey(id))
	if c != nil {
		c.id = bytes.Clone(id)
	}
	return c, err
}

// recordTask lets a task's result find the call that started it.
func (x *exchange) recordTask(taskID []byte, origin *call) {
	_ = x.putNote(string(taskID), "task", origin, taskLife) // A result that finds no record gets the strictest rules.
}

func (x *exchange) taskOrigin(taskID string) *call {
	origin, _ := x.note(taskID, "task")
	return origin
}

func (x *exchange) putNote(scope, name string, c *call, life time.Duration) error {
	note, err := json.Marshal(c)
	if err != nil {
		return err
	}
	owner, key := x.noteAddress(scope, name)
	return x.guard.options.Vault.PutNote(x.ctx, owner, key, note, life)
}

func (x *exchange) note(scope, name string) (*call, error) {
	owner, key := x.noteAddress(scope, name)
	note, err := x.guard.options.Vault.Note(x.ctx, owner, key)
	if note == nil {
		return nil, err
	}
	c := new(call)
	if err := json.Unmarshal(note, c); err != nil {
		return nil, err
	}
	return c, nil
}

// noteAddress files a note under its caller's name. A caller with no name may
// come back with another token, so there the session or task is the owner.
func (x *exchange) noteAddress(scope, name string) (owner identity.Pseudonym, key string) {
	digest := x.ring.Digest("note-scope", []byte(x.server.Name), []byte(scope))
	owner = x.caller.Pseudonym
	if !x.caller.Named {
		owner = identity.Pseudonym("u_" + hex.EncodeToString(digest[16:]))
	}
	return owner, hex.EncodeToString(digest[:16]) + "/" + name
}

// findSession tells which transport a request belongs to.
//
// A POST of the legacy transport has a session in its query and does not accept
// events. With just one of those marks, the store knows whether its path was
// ever announced as an endpoint.
func (x *exchange) findSession(headers *extproc.Headers, bodiless bool) {
	if x.session = headers.Get(mcp.SessionHeader); x.session != "" || bodiless {
		return
	}
	_, query, _ := strings.Cut(x.request.path, "?")
	inQuery, streamable := strings.Contains(strings.ToLower(query), "session"), acceptsEvents(headers)
	if x.legacy = inQuery && !streamable; inQuery == streamable {
		announced, _ := x.note(x.request.path, "endpoint")
		x.legacy = announced != nil
	}
	if x.legacy {
		x.session = x.request.path
	}
}

// openLegacySession takes the URI of an endpoint event, and reports whether it is one.
func (x *exchange) openLegacySession(endpoint string) bool {
	base, err := url.ParseRequestURI(x.request.path)
	if err != nil || strings.ContainsAny(endpoint, " \n") {
		return false
	}
	resolved, err := base.Parse(endpoint)
	if err != nil {
		return false
	}
	x.session, x.legacy = resolved.RequestURI(), true
	if !x.dry {
		_ = x.putNote(x.session, "endpoint", &call{}, taskLife) // The SDKs' own endpoints are known without it.
	}
	return true
}
