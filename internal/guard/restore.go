package guard

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/vault"
)

// maxRestored bounds the distinct values restored in one call, since each is
// then looked for in all of the result.
const maxRestored = 1000

const referenceLength = len("ref:") + 15

var (
	// Missing, expired and somebody else's all get this, so that none can be told from another.
	unknownPlaceholder = &fault{
		code: codeUnknownPlaceholder, cause: "a placeholder in the arguments is unknown or has expired",
		next: "Call the tool that gave it to you again, and copy the new one exactly.",
	}
	internalDestination = &fault{
		code: codeInternalDestination, cause: "a reference in the arguments leads to an internal address", next: "Do not try it again; tell the user.",
	}
	unquotable = &fault{
		code: codePlaceholder, cause: "the value behind a placeholder could break out of its quotes", next: "Tell the user that this value cannot be used here.",
	}
	tooManyPlaceholders = &fault{code: codeTooLarge, cause: fmt.Sprintf("%%s holds more than %d different placeholders", maxRestored), next: sendLess}
)

// A restored is a value that a tool was given in place of a placeholder.
type restored struct {
	Type        detectors.Type `json:"type"`
	Value       []byte         `json:"value"`
	Placeholder string         `json:"placeholder"`
	// Server and Tool issued the placeholder.
	Server string `json:"server"`
	Tool   string `json:"tool,omitempty"`
}

// A placeholderUse is a placeholder at a place where it may be restored.
type placeholderUse struct {
	at     spot
	part   span
	keyID  string
	quoted bool
	isURI  bool
}

func (u *placeholderUse) text() []byte { return u.at.text[u.part.start:u.part.end] }
func (u *placeholderUse) whole() bool  { return u.at.is(u.part) }

// claimPlaceholders decides, for each placeholder in a string, whether it is
// restored, forwarded or refused.
func (in *inspection) claimPlaceholders(at spot, s scope) {
	if s.answer || in.unanswerable {
		return
	}
	if s.role == mcp.URI && len(at.text) >= referenceLength && bytes.HasPrefix(at.text, []byte(vault.ReferencePrefix)) {
		in.useLater(placeholderUse{at: at, part: span{0, referenceLength}, isURI: true})
		return
	}

	quotes := quoteTracker{text: at.text}
	for found := range vault.FindPlaceholders(at.text) {
		use := placeholderUse{at: at, part: span{found.Start, found.End}, keyID: found.KeyID}
		typ := in.knownType(found.Type)
		decision := policy.Decision{Action: policy.Block, Line: in.tool.Lines.Placeholders, Reason: "no restore rule takes it here"}
		if found.Form == vault.Reference && use.whole() && !at.isName && in.takesLink(s) {
			decision = policy.Decision{Action: policy.Allow, Reason: "the argument is named like a URL"}
		} else if found.Form == vault.Reference || found.Form == vault.Token {
			if rule := in.ruleFor(&use, typ, &quotes, s); rule != nil {
				decision = policy.Decision{Action: policy.Allow, Line: rule.Line, Reason: "restore"}
			}
		}

		switch {
		case decision.Action == policy.Allow:
			in.useLater(use)
		case in.tool.ForwardPlaceholders:
			continue
		case in.fault == nil:
			in.refuse(in.misplaced(found.Form, typ, s), decision.Line)
		}
		in.observePlaceholder(typ, use.whole(), decision, s)
	}
}

// knownType keeps a type that a client made up out of all that is logged.
func (in *inspection) knownType(name string) detectors.Type {
	typ := detectors.Type(name)
	if _, known := in.detector.Info(typ); known || typ == policy.LinkType {
		return typ
	}
	return "unknown"
}

func (in *inspection) useLater(use placeholderUse) {
	in.placeholders = append(in.placeholders, use)
	in.claims = append(in.claims, use.part)
	in.pins++
}

func (in *inspection) ruleFor(use *placeholderUse, typ detectors.Type, quotes *quoteTracker, s scope) *policy.Restore {
	if rule := in.restoreRule(typ, s, use.whole()); rule != nil {
		return rule
	}
	for i := range in.tool.Restore {
		rule := &in.tool.Restore[i]
		// In JSON within the string, single quotes are not what the tool would see.
		if s.inToolData && s.nesting == 0 && rule.Within == policy.WithinQuotes && rule.Takes(typ, in.steps(s)) && quotes.encloses(use.part) {
			use.quoted = true
			return rule
		}
	}
	return nil
}

// restoreRule returns a rule that takes a type at the current position, without need of quotes.
func (in *inspection) restoreRule(typ detectors.Type, s scope, whole bool) *policy.Restore {
	for i := range in.tool.Restore {
		rule := &in.tool.Restore[i]
		if s.inToolData && (rule.Within == policy.WithinText || rule.Within == policy.WithinValue && whole) && rule.Takes(typ, in.steps(s)) {
			return rule
		}
	}
	return nil
}

func (in *inspection) misplaced(form vault.Form, typ detectors.Type, s scope) *fault {
	where := "%s holds "
	if s.inToolData {
		where = "the argument " + jsonedit.FormatSteps(in.loggableSteps(in.steps(s))) + " holds "
	}
	cause := &fault{code: codePlaceholder}
	switch form {
	case vault.Redacted:
		cause.cause = where + "a [REDACTED:…] marker, which stands for a value that cannot be brought back"
		cause.next = "Leave that part out or ask the user for the value. Never write the marker over real data."
	case vault.Garbled:
		cause.cause = where + "a placeholder that was not copied exactly"
		cause.next = "Find that same one in the result that gave it to you, and copy all of it. Any other placeholder stands for another value."
	default:
		cause.cause = where + "a placeholder (type " + string(typ) + ") that this tool may not receive there"
		cause.next = "Pass a placeholder only where the argument's description says so, and as it says. Do not make a value up."
	}
	return cause
}

// restorePlaceholders makes the call's one read of the store.
func (in *inspection) restorePlaceholders() {
	if len(in.placeholders) == 0 || in.fault != nil {
		return
	}
	wanted := make([]string, len(in.placeholders))
	for i := range in.placeholders {
		wanted[i] = string(in.placeholders[i].text())
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)

	x := in.x
	if len(wanted) > maxRestored {
		in.refuse(tooManyPlaceholders, 0)
		return
	}
	if x.caller.Pseudonym == "" {
		x.warnNameless()
		in.refuse(unknownPlaceholder, 0)
		return
	}
	items, err := x.guard.options.Vault.Fetch(x.ctx, x.caller.Pseudonym, wanted, x.server.RestoreFrom)
	if err != nil {
		in.refuse(storeDown, 0)
		return
	}

	size := in.event.Bytes
	for i := range in.placeholders {
		use := &in.placeholders[i]
		item, found := items[string(use.text())]
		if size += len(item.Value); size > x.policy.MaxMessageSize {
			in.refuse(tooLarge(x.policy.MaxMessageSize), 0)
		} else if cause := in.unfit(use, &item, found); cause != nil {
			in.refuse(cause, 0)
		}
		if in.fault != nil {
			return
		}
	}
	for i := range in.placeholders {
		in.restore(&in.placeholders[i], items[string(in.placeholders[i].text())])
	}
	for _, placeholder := range wanted {
		item := items[placeholder]
		in.call.Restored = append(in.call.Restored, restored{detectors.Type(item.Type), item.Value, placeholder, item.Server, item.Tool})
	}
}

// unfit says why an item may not stand in a placeholder's place.
func (in *inspection) unfit(use *placeholderUse, item *vault.Item, found bool) *fault {
	typ := detectors.Type(item.Type)
	// A server may be sent back its own resources' URIs, wherever they point.
	fetchable := typ == policy.LinkType || typ == resourceType && !use.isURI && links.Host(string(item.Value)) != "" && bytes.HasPrefix(item.Value, []byte("http"))
	switch {
	case !found || use.isURI && !use.whole() && typ != templateType || typ == templateType && !use.isURI:
		return unknownPlaceholder
	case use.quoted && !staysQuoted(item.Value):
		return unquotable
	case fetchable && links.CheckDestination(string(item.Value), in.x.policy.Links.AllowHosts) != nil:
		return internalDestination
	}
	return nil
}

func (in *inspection) restore(use *placeholderUse, item vault.Item) {
	if item.Number && use.whole() && !use.at.isName {
		use.at.value.Replace(item.Value)
	} else {
		use.at.value.ReplaceText(use.part.start, use.part.end, item.Value)
	}
	in.renamed = in.renamed || use.at.isName
	in.noteKey(item.KeyID)
	tally := in.tally(detectors.Type(item.Type), actionRestore)
	if use.keyID != "" {
		in.noteKey(use.keyID)
		addToken(tally, use.text())
	}
}
