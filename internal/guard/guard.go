// Package guard decides what may cross between a model and its tools.
//
// It has two pipelines over whole messages, [Guard.ToTool] and [Guard.ToModel].
// Each has package inspect find and decide, and then takes a list of steps in
// their order of precedence. Every rule has a file of its own, and is given
// what it needs as arguments.
package guard

import (
	"log/slog"

	"golang.org/x/time/rate"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/catalog"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
	"github.com/hushproc/hushproc/internal/toollock"
	"github.com/hushproc/hushproc/internal/vault"
)

// Options are what a Guard is made of. Vault and Approvals are required.
type Options struct {
	Vault     *vault.Vault
	Approvals *approval.Service
	Lock      *toollock.Watch
	Audit     audit.Recorder
	Log       *slog.Logger
	// Observe is told what was decided about each message. The report is valid only during the call.
	Observe func(*Report)
}

// A Guard runs the pipelines. Goroutines may share it.
type Guard struct {
	options      Options
	boundHeaders *catalog.BoundHeaders
	listings     *catalog.Listings
	causes       causeLog
}

// New returns a guard.
func New(options Options) *Guard {
	if options.Audit == nil {
		options.Audit = audit.Recorders{}
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	return &Guard{
		options: options, boundHeaders: catalog.NewBoundHeaders(options.Vault),
		listings: catalog.NewListings(options.Vault),
		causes:   causeLog{log: options.Log, throttles: map[refusal.Cause]*rate.Sometimes{}},
	}
}

// NewBurst returns a burst for [Route.Burst], which its user has to flush.
func (g *Guard) NewBurst() *audit.Burst { return &audit.Burst{Recorder: g.options.Audit} }

// A Route says who is talking to which server, and under which rules.
type Route struct {
	Policy *policy.Policy
	Server *policy.Server
	Home   vault.Home
	// Unlisted says that the policy has no server for this traffic, and Server is a stand-in.
	Unlisted bool
	// Shadow says that nothing on the route is enforced.
	Shadow bool
	Ring   *keyring.Ring
	Caller identity.Caller
	Trace  Trace
	// Buffer, unless nil, gives the memory for a message that was changed.
	Buffer func(size int) []byte
	// Burst, unless nil, takes the audit events of the messages toward the model that nobody waits for.
	Burst *audit.Burst
}

// A Trace is the W3C trace context of a message.
type Trace struct {
	ID, ParentSpan string
	Sampled        bool
}

// IsClean reports whether text that cannot be edited has nothing to hide.
func (r *Route) IsClean(text []byte) bool {
	inspector := inspect.Open(r.Policy.Detector, len(text))
	defer inspector.Close()
	return inspector.IsClean(text, r.Policy.Links.MaxLength)
}

func (r *Route) isCleanName(name []byte) bool {
	inspector := inspect.Open(r.Policy.Detector, len(name))
	defer inspector.Close()
	return inspector.IsCleanName(string(name))
}

// Render returns raw, the source of doc, with doc's edits.
func (r *Route) Render(doc *jsonedit.Doc, raw []byte) []byte {
	switch {
	case !doc.Edited():
		return raw
	case r.Buffer == nil:
		return doc.Render(nil)
	}
	return doc.Render(r.Buffer(doc.RenderedSize()))
}

// rulesFor returns the rules for a call's tool, or those for all else.
func (r *Route) rulesFor(c *calls.Call) *policy.Tool {
	if c.Tool == "" {
		return r.Server.Base()
	}
	return r.Server.Tool(c.Tool)
}

// A Verdict is what becomes of a message.
type Verdict struct {
	// Body goes on in the message's place. It is nil if nothing does.
	Body []byte
	// Outcome and Refusal say why. In shadow mode they are what would have happened.
	Outcome audit.Outcome
	Refusal *refusal.Refusal
	// Mirrors are the changes to the headers that mirror a request.
	Mirrors []Mirror
	// Task is the id of a task that the message says has begun.
	Task string
}

// A step is one rule of a pipeline. It returns nil to let the message go on.
type step func() *refusal.Refusal

// firstRefusal takes the steps in order until one refuses.
func firstRefusal(steps ...step) *refusal.Refusal {
	for _, step := range steps {
		if refused := step(); refused != nil {
			return refused
		}
	}
	return nil
}
