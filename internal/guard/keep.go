package guard

import (
	"errors"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/vault"
)

// What the model gets for a link that was not stored.
const (
	linkNotStored = "[REDACTED:link] (this link could not be stored just now: call the tool again to get it)"
	linkTooLarge  = "[REDACTED:link] (too many or too long links to store: call the tool again and ask for less)"
	linkNotOwned  = "[REDACTED:link] (a link is given only to a signed-in user: tell the user)"
	// Some clients reject a whole result over a URI that is none.
	uriNotStored = "hushproc:link-unavailable-call-the-tool-again"
)

// keptItems are the values of one message that may be restored later, each once.
type keptItems struct {
	items []vault.Item
	index map[string]int
}

func (k *keptItems) add(key string, item vault.Item) int {
	if k.index == nil {
		k.index = map[string]int{}
	}
	k.index[key] = len(k.items)
	k.items = append(k.items, item)
	return len(k.items) - 1
}

// A reference is a place that waits to learn whether its item was stored.
type reference struct {
	at    spot
	part  span
	item  int
	isURI bool
}

// offerToken keeps the value behind a token, if some rule could take it back.
func (in *inspection) offerToken(typ detectors.Type, token, value []byte, isNumber bool) {
	if !in.output || in.dry || !in.x.server.Restorable(typ) {
		return
	}
	index, offered := in.kept.index[string(token)]
	if !offered {
		item := in.item(typ, value)
		item.Placeholder = string(token)
		index = in.kept.add(item.Placeholder, item)
	}
	// Prose may have shown the number first.
	in.kept.items[index].Number = in.kept.items[index].Number || isNumber
}

// refer has a part of a string replaced by a reference, once that is stored.
func (in *inspection) refer(at spot, part span, typ detectors.Type, url []byte, s scope) {
	if part.end <= at.shield && (!at.is(part) || s.role == mcp.URITemplate) {
		in.shielded = true
		return
	}
	at.shield = 0
	key := string(typ) + " " + string(url)
	index, known := in.kept.index[key]
	if !known {
		item := in.item(typ, url)
		if typ != policy.LinkType {
			item.Placeholder = in.x.guard.options.Vault.Reference(in.x.caller.Pseudonym, []byte(key))
		}
		index = in.kept.add(key, item)
	}
	in.pins++
	in.references = append(in.references, reference{at, part, index, s.role == mcp.URI || s.role == mcp.URITemplate})
}

func (in *inspection) item(typ detectors.Type, value []byte) vault.Item {
	in.pins++
	return vault.Item{Type: string(typ), Value: value, Server: in.x.server.Name, Tool: in.event.Tool}
}

// keepForRestoring makes the message's one write to the store. A token that
// was not stored still hides its value; a link becomes a notice.
func (in *inspection) keepForRestoring() {
	items, x := in.kept.items, in.x
	if len(items) == 0 {
		return
	}
	in.personal = true
	var err error
	if !in.dry {
		in.noteKey(in.ring.ActiveID())
		limits := vault.Limits{TTL: x.policy.Vault.TTL, MaxPerUser: x.policy.Vault.MaxPerUser, MaxTotal: x.policy.Vault.MaxTotal}
		err = x.guard.options.Vault.Keep(x.ctx, x.caller.Pseudonym, limits, items)
	}
	notice := linkNotStored
	switch {
	case errors.Is(err, vault.ErrNoOwner):
		x.warnNameless()
		notice = linkNotOwned
	case errors.Is(err, vault.ErrTooLarge), errors.Is(err, vault.ErrTooMany):
		notice = linkTooLarge
	}

	for _, r := range in.references {
		item := &items[r.item]
		switch {
		case item.Placeholder != "" && (err == nil || item.Type == vault.LinkType):
			in.replace(r.at, r.part, []byte(item.Placeholder))
		case r.at.isName:
			in.replace(r.at, r.part, in.token(policy.LinkType, item.Value))
		case r.isURI:
			in.replace(r.at, r.part, []byte(uriNotStored))
		default:
			in.replace(r.at, r.part, []byte(notice))
		}
	}
}
