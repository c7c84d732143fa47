// Package guard decides what may cross between a model and its tools.
//
// An exchange gathers HTTP bodies into messages (request.go, response.go,
// stream.go) and gives each to one of two pipelines, input.go toward the tool
// and output.go toward the model. Both run one inspection, whose walk is in
// walk.go and whose steps have a file each.
package guard

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/toollock"
	"github.com/hushproc/hushproc/internal/vault"
)

// DefaultMaxInFlight is the default of [Options.MaxInFlight].
const DefaultMaxInFlight = 128 << 20

// Options are what a Guard is made of. Policy, Keys, Vault and Approvals are required.
type Options struct {
	// Policy returns the current policy. An exchange keeps the one it began
	// with, except that a stream takes the current one for each event.
	Policy    func() *policy.Policy
	Keys      *keyring.Holder
	Vault     *vault.Vault
	Approvals *approval.Service
	Signer    *identity.Signer
	Audit     audit.Recorder
	Log       *slog.Logger
	Lock      *toollock.Watch
	// Learn is told where each finding was.
	Learn func(Shape)
	// Probe answers a request that has ProbeHeader, or returns nil.
	Probe func(Probe) *extproc.Reply
	// MaxInFlight bounds the bytes of all messages being held.
	MaxInFlight int64
}

// A Shape is where a value of some type was found.
type Shape struct {
	Server, Tool string
	User         identity.Pseudonym
	Direction    audit.Direction
	Type         detectors.Type
	// Action is what the policy decided; for a placeholder, Allow if it may be
	// restored there and Block otherwise.
	Action policy.Action
	// Placeholder says that a placeholder was found in a call, not a value.
	Placeholder bool
	// Whole says that it is all of its string or number.
	Whole bool
	// Steps lead from $ if InToolData, and otherwise from the message's root. A
	// name in which a detector finds something is replaced by AnyMember.
	Steps      []jsonedit.Step
	InToolData bool
}

// ProbeHeader marks a request that asks whether the guard is on a route.
const ProbeHeader = "x-hushproc-doctor"

// A Probe is what the guard saw of a request with ProbeHeader.
type Probe struct {
	Header string
	Info   extproc.Info
	Policy *policy.Policy
	// Server is nil if the policy has none for the route.
	Server   *policy.Server
	Caller   identity.Caller
	Bypassed bool
	BodySeen bool
}

// A Guard is an [extproc.Processor]. Goroutines may share it.
type Guard struct {
	options Options
	budget  budget
	open    atomic.Int64

	boundHeaders knownBoundHeaders

	namelessWarning, unlistedWarning, bufferedWarning throttle
}

// New returns a guard.
func New(options Options) *Guard {
	if options.Audit == nil {
		options.Audit = audit.Recorders{}
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	if options.MaxInFlight <= 0 {
		options.MaxInFlight = DefaultMaxInFlight
	}
	return &Guard{options: options, budget: budget{limit: options.MaxInFlight}}
}

// Open implements [extproc.Processor].
func (g *Guard) Open(ctx context.Context, info extproc.Info) extproc.Exchange {
	x := g.newExchange(ctx, info)
	if x.dry {
		return &shadow{inner: x}
	}
	return x
}

// BytesInFlight returns the bytes of all messages being held.
func (g *Guard) BytesInFlight() int64 { return g.budget.used.Load() }

// OpenExchanges counts the exchanges under way.
func (g *Guard) OpenExchanges() int64 { return g.open.Load() }

// A throttle lets a warning through once a minute.
type throttle struct{ next atomic.Int64 }

func (t *throttle) due() bool {
	now, next := time.Now(), t.next.Load()
	return now.Unix() >= next && t.next.CompareAndSwap(next, now.Add(time.Minute).Unix())
}
