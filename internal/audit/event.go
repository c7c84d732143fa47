// Package audit tells what the guard did, without the values that it protects:
// as JSON lines, and as hourly counters in the store.
package audit

import (
	"time"

	"github.com/hushproc/hushproc/internal/identity"
)

// A Recorder takes events. Record never blocks, and is called from many
// goroutines. It keeps nothing that the event points to but its strings, so the
// caller may reuse the event and its slices.
type Recorder interface {
	Record(event *Event)
}

// Recorders gives each event to every recorder in it. An empty one discards.
type Recorders []Recorder

// Record implements [Recorder].
func (r Recorders) Record(event *Event) {
	for _, recorder := range r {
		recorder.Record(event)
	}
}

// Direction says which way a message was going.
type Direction string

// Input goes to the tool, and Output to the model.
const (
	Input  Direction = "input"
	Output Direction = "output"
)

// An Outcome is what became of a message or, in shadow mode, what would have.
type Outcome string

// The outcomes of a message, the two of a person's decision on a request, and that of their reading a text.
const (
	Passed    Outcome = "passed"
	Changed   Outcome = "changed"
	Refused   Outcome = "refused"
	Pending   Outcome = "pending"
	Confirmed Outcome = "confirmed"
	Cancelled Outcome = "cancelled"
	Revealed  Outcome = "revealed"
)

var gravity = map[Outcome]int{Passed: 1, Changed: 2, Pending: 3, Refused: 4}

// Graver reports whether o says more than other of a group of messages.
func (o Outcome) Graver(other Outcome) bool { return o != other && gravity[o] > gravity[other] }

// MaxTokens is the most tokens that a finding lists.
const MaxTokens = 20

// An Event is one inspected message, or one confirmation, cancellation or reveal.
// No field may hold a protected value, or a path to one. The tags give the
// names in the log.
type Event struct {
	// Time is when the inspection ended.
	Time time.Time `json:"time"`
	// TraceID is 32 hex digits, which a call and its result share.
	TraceID string `json:"trace_id,omitempty"`
	// ParentSpanID is the 16 hex digits of the request's traceparent, if it had
	// one, and Sampled its flag. They serve spans, and are not logged.
	ParentSpanID string `json:"-"`
	Sampled      bool   `json:"-"`

	Direction Direction `json:"direction,omitempty"`
	Server    string    `json:"server,omitempty"`
	// Method and Tool are the client's own words, so the guard masks them first.
	Method string `json:"method,omitempty"`
	Tool   string `json:"tool,omitempty"`
	// ToolNamed says that the policy lists the tool by name. Counters and
	// metrics keep only a bounded number of other tools apart.
	ToolNamed bool               `json:"-"`
	User      identity.Pseudonym `json:"user,omitempty"`
	Role      string             `json:"role,omitempty"`

	// Mode is enforce or shadow.
	Mode    string  `json:"mode,omitempty"`
	Outcome Outcome `json:"outcome,omitempty"`
	// Code is the refusal's code.
	Code string `json:"code,omitempty"`
	// Cause says more of why a call did not run, and Issuer which other server a value in it is from.
	Cause  string `json:"cause,omitempty"`
	Issuer string `json:"issuer,omitempty"`
	// RequestID names the approval request that the event is about.
	RequestID string `json:"request_id,omitempty"`
	// Approver is who decided on that request, if that was not User.
	Approver identity.Pseudonym `json:"approver,omitempty"`
	// Injection says that instruction-like text was flagged.
	Injection bool `json:"injection,omitzero"`
	// CanaryOwner is whose canary showed up in User's traffic.
	CanaryOwner identity.Pseudonym `json:"canary_owner,omitempty"`
	// KeyIDs names each key that made or read a placeholder.
	KeyIDs []string `json:"key_ids,omitempty"`
	// Policy is the digest of the policy in force.
	Policy string `json:"policy,omitempty"`
	// Messages is set for an event that stands for part of a [Burst]. Bytes and Duration are then sums.
	Messages int `json:"messages,omitzero"`
	// Bytes is the size of the message as it arrived.
	Bytes int `json:"bytes,omitzero"`
	// Duration is logged in microseconds.
	Duration time.Duration `json:"duration_us"`
	Findings []Finding     `json:"findings,omitempty"`
}

// Count returns how many messages or decisions the event stands for.
func (e *Event) Count() int { return max(e.Messages, 1) }

// A Finding counts the values of one type that got one action.
type Finding struct {
	Type string `json:"type"`
	// Action is allow, redact, tokenize, block, restore, reference or reveal.
	Action string `json:"action,omitempty"`
	Count  int    `json:"count"`
	// Tokens stand for the distinct values. Only [MaxTokens] are logged.
	Tokens []string `json:"tokens,omitempty"`
}
