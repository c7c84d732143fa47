package guard

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/mcp"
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
	// Ambiguous marks an id that may stand for more than one request.
	Ambiguous bool `json:"ambiguous,omitzero"`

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
				if c.answered = true; c.recorded && x.legacy {
					_, _ = x.recordedCall(c.id) // That frees its id.
				}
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
