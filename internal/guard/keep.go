package guard

import (
	"context"
	"errors"
	"strconv"

	"github.com/hushproc/hushproc/internal/inspect"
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

// kept says what became of a message's hidden values.
type kept struct {
	// personal says that its placeholders are this user's alone.
	personal bool
	// linkPage is where the user can open the links that it holds, or "".
	linkPage string
	// redacted counts the values for which the vault had no room.
	redacted int
	// full says that all users together have used that room up.
	full bool
	// unstored says that it has tokens which the store failed to take.
	unstored bool
}

// keep stores the message's hidden values. What finds no room there is redacted, so that no token is dead.
func keep(ctx context.Context, v *vault.Vault, causes *causeLog, in *inspection, numbers numbers) (outcome kept) {
	if len(in.plan.Decisions) == 0 {
		return outcome
	}
	route, b := in.route, openBatch(v, in)
	defer b.close()
	b.gather(numbers)
	if outcome.personal = b.personal; len(b.shown) == 0 {
		return outcome
	}
	b.name()
	var err error
	if !in.shadow {
		in.tokens.used = true
		err = v.For(&route.Caller).Keep(ctx, route.Caller.Pseudonym, vault.Limits(route.Policy.Vault), b.items)
	}
	if errors.Is(err, vault.ErrNoOwner) {
		causes.warn(nameless.Cause, &in.event)
	}
	outcome.full = errors.Is(err, vault.ErrFull)
	for _, s := range b.shown {
		if s.hasRoom() {
			s.Replacement = b.items[s.item].Placeholder
		}
		switch isReference := s.Action == inspect.Reference; {
		case s.hasRoom() && err == nil:
			if s.Info == policy.Link && outcome.linkPage == "" {
				outcome.linkPage = linkPage(in)
			}
		case isReference:
			s.Replacement = unstoredLink(s, err, in.tokens)
		case !s.hasRoom() || outcome.full:
			outcome.redacted++
			s.Action, s.Reason, s.Replacement = policy.Redact, "the vault has no room for it",
				in.tokens.redaction(s.Info.Type)
			if s.Value.Form == inspect.Name { // Names must stay distinct.
				s.Replacement = strconv.AppendInt(append(s.Replacement, '#'), int64(outcome.redacted), 10)
			}
		default:
			outcome.unstored = !errors.Is(err, vault.ErrNoOwner)
		}
	}
	return outcome
}

func linkPage(in *inspection) string {
	if console := in.route.Policy.Console.URL; console != "" && in.route.Caller.Named &&
		in.tool.Reveal.Shows(policy.LinkType) {
		return console + "/r/"
	}
	return ""
}

func unstoredLink(s shown, err error, tokens *tokenizer) []byte {
	switch {
	case s.Value.Form == inspect.Name:
		return tokens.token(policy.LinkType, s.Plain())
	case shieldOf(s.Value) > 0:
		return []byte(uriNotStored)
	case errors.Is(err, vault.ErrNoOwner):
		return []byte(linkNotOwned)
	case !s.hasRoom():
		return []byte(linkTooLarge)
	}
	return []byte(linkNotStored)
}
