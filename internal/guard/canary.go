package guard

import (
	"github.com/hushproc/hushproc/internal/canary"
	"github.com/hushproc/hushproc/internal/identity"
)

var strayCanary = &fault{code: codeCanary, cause: "%s holds data that belongs to another user", next: "Do not try it again; tell the user."}

// watchCanaries withholds a message that holds another user's code.
func (in *inspection) watchCanaries(text []byte) {
	for code := range canary.Find(text) {
		owner, genuine := canary.Owner(in.ring, code)
		if !genuine || identity.Pseudonym(owner) == in.x.caller.Pseudonym || in.event.CanaryOwner != "" {
			continue
		}
		in.event.CanaryOwner = identity.Pseudonym(owner)
		in.fault = nil // An alarm outranks what the walk met before it.
		in.refuse(strayCanary, 0)
		in.x.guard.options.Log.Error("canary alarm: one user's data is in another's traffic",
			"owner", owner, "user", in.x.caller.Pseudonym, "server", in.event.Server, "trace_id", in.call.TraceID)
	}
}

func holdsCanary(text []byte) bool {
	for range canary.Find(text) {
		return true
	}
	return false
}
