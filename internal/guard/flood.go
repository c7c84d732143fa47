package guard

import (
	"strconv"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/placeholder"
	"github.com/hushproc/hushproc/internal/policy"
)

// maxFindings is how many of a message's findings get a placeholder at most, unless vault.max_per_user is higher.
const maxFindings = 60_000

// A flood settles the findings past maxFindings. In a result they are redacted, as those past the vault's cap are.
type flood struct {
	inspect.Flood
	in *inspection
	// redacted counts the values that would have got a placeholder.
	redacted int
	// tallied counts all values that it has settled.
	tallied int
	blocked bool
	markers map[detectors.Type][]byte
}

func (f *flood) start(in *inspection, rules inspect.Rules) *inspect.Flood {
	f.in, f.Rules, f.Settler, f.Limit = in, rules, f, max(maxFindings, in.route.Policy.Vault.MaxPerUser)
	return &f.Flood
}

// Settle is the flood's settler.
func (f *flood) Settle(d *inspect.Decision) bool {
	hides := d.Action == policy.Tokenize || d.Action == inspect.Reference || d.Action == policy.Redact
	switch {
	case d.Action == policy.Block && d.Source >= inspect.Link && !f.blocked: // One refuses the message.
		f.blocked = true
		return false
	case d.Action == policy.Block && d.Source >= inspect.Link, d.Action == policy.Allow:
	case f.in.event.Direction == audit.Input: // Whatever changes a call has to be told of.
		return false
	case d.Action == inspect.Drop, d.Action == inspect.Wrap, d.Action == inspect.Defuse:
		return true
	case !hides || !d.Source.IsValue():
		return false
	default:
		f.redact(d)
	}
	f.tallied++
	tallyFor(&f.in.event, string(d.Info.Type), string(d.Action)).Count++
	return true
}

func (f *flood) redact(d *inspect.Decision) {
	if f.markers == nil {
		f.markers = map[detectors.Type][]byte{}
	}
	if f.markers[d.Info.Type] == nil {
		f.markers[d.Info.Type] = placeholder.AppendRedaction(nil, string(d.Info.Type))
	}
	if d.Action != policy.Redact {
		f.redacted++
	}
	d.Action, d.Replacement = policy.Redact, f.markers[d.Info.Type]
	switch {
	case d.Value.Form == inspect.Name: // Names must stay distinct.
		d.Replacement = []byte(string(d.Replacement) + "#+" + strconv.Itoa(f.redacted))
	case shieldOf(d.Value) > 0:
		d.Replacement, d.Span = []byte(uriNotStored), d.Value.All()
	}
}
