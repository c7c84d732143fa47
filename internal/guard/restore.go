package guard

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
	"github.com/hushproc/hushproc/internal/vault"
)

var (
	// Missing, expired, another server's and somebody else's all get this, so that none can be told from another.
	unknownPlaceholder = &refusal.Refusal{
		Code:    refusal.UnknownPlaceholder,
		Problem: "a placeholder in the arguments is unknown here or has expired",
		Advice: "If a tool of this same server gave it to you, call that again and copy the new one exactly. " +
			"If not, or if that does not help, ask the user to type the value. Do not make one up.",
	}
	ownerless = &refusal.Refusal{
		Code: refusal.UnknownPlaceholder, Cause: refusal.NobodyCalls,
		Problem: "no placeholder can be restored here, as the guard cannot tell who is calling",
		Advice:  "Ask the user to type the value, or to tell the operator. Do not make one up.",
	}
	internalDestination = &refusal.Refusal{
		Code: refusal.InternalDestination, Problem: "a reference in the arguments leads to an internal address",
		Advice: refusal.GiveUp,
	}
)

// A use is a placeholder that is being restored, and the item behind it.
type use struct {
	*inspect.Decision
	item *vault.Item
}

// restore makes the call's one read of the vault, and gives each placeholder that may be restored its value.
func restore(ctx context.Context, v *vault.Vault, in *inspection, c *calls.Call,
	effect policy.Effect) *refusal.Refusal {
	route, wanted := in.route, placeholdersIn(in.plan)
	// Each is then looked for in all of the result.
	switch most := max(1000, route.Policy.Vault.MaxPerUser); {
	case len(wanted) == 0:
		return nil
	case len(wanted) > most:
		problem := fmt.Sprintf("%s holds more than %d different placeholders", refusal.TheMessage, most)
		return &refusal.Refusal{Code: refusal.TooLarge, Problem: problem, Advice: refusal.SendLess}
	case route.Caller.Pseudonym == "":
		return ownerless
	}
	items, err := v.Fetch(ctx, route.Caller.Pseudonym, wanted, route.Server.RestoreFrom, route.Policy.Vault.TTL)
	if err != nil {
		return refusal.StoreDown
	}
	uses, refused := pairUp(in, items)
	if refused == nil {
		refused = spell(uses, route)
	}
	if refused == nil && effect != policy.Send { // What a tool sends has been allowed by a rule, or flow judges it.
		refused = exposed(uses, in, effect)
	}
	if refused != nil {
		for _, u := range uses {
			u.Replacement = nil
		}
		return refused
	}

	listed := make(map[*vault.Item]bool, len(wanted))
	for _, u := range uses {
		item := u.item
		if u.Action, u.Info = inspect.Restore, infoOf(item.Type, route); listed[item] {
			continue
		}
		listed[item] = true
		noteKey(&in.event, item.KeyID)
		c.Restored = append(c.Restored, calls.Restored{
			Type: item.Type, Value: item.Value, Placeholder: string(item.Placeholder),
			Server: item.Server, Tool: item.Tool,
		})
	}
	return nil
}

func infoOf(typ detectors.Type, route *Route) *detectors.TypeInfo {
	if info, known := route.Policy.Detector.Info(typ); known {
		return info
	}
	return &detectors.TypeInfo{Type: typ}
}

func placeholdersIn(plan *inspect.Plan) (distinct []string) {
	for i := range plan.Decisions {
		if d := &plan.Decisions[i]; d.Restores() {
			distinct = append(distinct, string(d.Text()))
		}
	}
	slices.Sort(distinct)
	return slices.Compact(distinct)
}

// pairUp finds for each placeholder the item that this server may receive in its place.
func pairUp(in *inspection, items map[string][]vault.Item) ([]use, *refusal.Refusal) {
	var uses []use
	route, size := in.route, in.event.Bytes
	for i := range in.plan.Decisions {
		d := &in.plan.Decisions[i]
		if !d.Restores() {
			continue
		}
		issued := items[string(d.Text())]
		at := slices.IndexFunc(issued, func(item vault.Item) bool { return item.Home == route.Home })
		for _, server := range route.Server.RestoreFrom {
			if at < 0 && (d.Action == inspect.Restore || d.Reason == carriedByFlow && server != route.Server.Name) {
				at = slices.IndexFunc(issued, func(item vault.Item) bool { return item.Server == server })
			}
		}
		switch {
		case len(issued) == 0:
			d.Action, d.Reason = policy.Block, "this user has no such placeholder"
			return nil, unknownPlaceholder.Because(refusal.Expired)
		case at < 0:
			d.Action, d.Reason, in.event.Issuer = policy.Block, "another server issued it", issued[0].Server
			return nil, unknownPlaceholder.Because(refusal.OtherServer)
		}
		if size += len(issued[at].Value); size > route.Policy.MaxMessageSize {
			return nil, refusal.LargerThan(route.Policy.MaxMessageSize)
		}
		if refused := misdirected(d, &issued[at], route.Policy); refused != nil {
			return nil, refused
		}
		uses = append(uses, use{d, &issued[at]})
	}
	return uses, nil
}

// misdirected says why a link or a resource's URI may not stand in a placeholder's place.
func misdirected(d *inspect.Decision, item *vault.Item, p *policy.Policy) *refusal.Refusal {
	isURI := d.Value.Role == inspect.URI
	// A server may be sent back its own resources' URIs, wherever they point.
	isWebResource := item.Type == resourceInfo.Type && bytes.HasPrefix(item.Value, []byte("http")) &&
		links.Host(string(item.Value)) != ""
	switch isTemplate := item.Type == templateInfo.Type; {
	case isURI && !d.Whole() && !isTemplate, isTemplate && !isURI:
		return unknownPlaceholder
	case d.Action == inspect.Return && d.Reason != carriedByFlow: // Its tool fetches nothing.
	case (item.Type == policy.LinkType || isWebResource && !isURI) &&
		links.CheckDestination(string(item.Value), p.Links.AllowHosts) != nil:
		return internalDestination
	}
	return nil
}

// byValue yields the uses within each string.
func byValue(uses []use) func(func([]use) bool) {
	return func(yield func([]use) bool) {
		for len(uses) > 0 {
			count := 1
			for count < len(uses) && uses[count].Value == uses[0].Value {
				count++
			}
			if !yield(uses[:count]) {
				return
			}
			uses = uses[count:]
		}
	}
}
