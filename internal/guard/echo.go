package guard

import (
	"bytes"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/policy"
)

const (
	// A shorter value is an echo only as a word of its own.
	minEmbeddedEcho = 8
	// A shorter part of a URL says too little to be worth hiding.
	minLinkPart = 24
)

// An echo is a form in which a tool may repeat a value that was restored for it.
type echo struct {
	form []byte
	of   *restored
	// partial says that it is only a part of a link.
	partial bool
}

// echoesOf returns the forms of the values, the longest first.
func echoesOf(values []restored) (echoes []echo) {
	for i := range values {
		value, first := string(values[i].Value), len(echoes)
		add := func(text string, partial bool) {
			quoted := strconv.Quote(text)
			for _, form := range []string{text, html.EscapeString(text), url.QueryEscape(text), quoted[1 : len(quoted)-1]} {
				if form != "" && !slices.ContainsFunc(echoes[first:], func(e echo) bool { return string(e.form) == form }) {
					echoes = append(echoes, echo{[]byte(form), &values[i], partial})
				}
			}
		}
		add(value, false)
		if values[i].Type == policy.LinkType {
			for _, part := range linkParts(value) {
				add(part, true)
			}
		}
	}
	slices.SortStableFunc(echoes, func(a, b echo) int { return len(b.form) - len(a.form) })
	return echoes
}

// linkParts returns what HTTP clients and storage services quote of a URL in
// their errors: the request's target, its query, or a credential alone.
func linkParts(link string) []string {
	const maxParts = 16
	_, rest, _ := strings.Cut(link, "://")
	_, target, _ := strings.Cut(rest, "/")
	_, query, _ := strings.Cut(target, "?")
	parts := []string{rest, "/" + target, query}
	for start, end := range links.SigningSpans([]byte(link)) {
		secret := link[start:end]
		if _, value, isParameter := strings.Cut(secret, "="); isParameter {
			secret = value
		}
		decoded, _ := url.QueryUnescape(secret)
		if parts = append(parts, secret, decoded); len(parts) > maxParts {
			break
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < minLinkPart })
}

// claimEchoes hides restored values again, whether or not a detector would find them.
func (in *inspection) claimEchoes(at spot, s scope) {
	for _, e := range in.echoes {
		if len(e.form) > len(at.text) || at.value.Kind() == jsonedit.Number && len(e.form) != len(at.text) {
			continue
		}
		var claims []span
		for from := 0; ; {
			offset := bytes.Index(at.text[from:], e.form)
			if offset < 0 {
				break
			}
			part := span{from + offset, from + offset + len(e.form)}
			from = part.end
			if (len(e.form) >= minEmbeddedEcho || standsAlone(at.text, part)) && !in.claimed(at.text, part) {
				claims = append(claims, part)
				in.hideEcho(at, part, e, s)
			}
		}
		if len(claims) > 0 {
			in.claims = append(in.claims, claims...)
			in.sortClaims()
		}
	}
}

func standsAlone(text []byte, part span) bool {
	isWordByte := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] < 0x80 && hasAlphanumeric(text[i:i+1])
	}
	return !isWordByte(part.start-1) && !isWordByte(part.end)
}

func (in *inspection) hideEcho(at spot, part span, e echo, s scope) {
	placeholder, action := e.of.Placeholder, string(policy.Tokenize)
	switch isLink := e.of.Type == policy.LinkType; {
	case isLink && in.failed && !at.isName && at.shield == 0:
		// The host is all that a model needs to explain a failure.
		placeholder, action = links.Host(string(e.of.Value)), string(policy.Redact)
	case !strings.HasPrefix(placeholder, "TOKEN:"):
		action = actionReference
		if at.is(part) && !e.partial && e.of.Type != templateType {
			at.shield = 0 // The client knows this URI by that very reference.
		}
	}
	in.personal = true
	tally := in.tally(e.of.Type, action)
	if action == string(policy.Tokenize) {
		addToken(tally, []byte(placeholder))
	}
	if in.x.explaining != nil {
		in.explain(e.of.Type, action, 0, "it was restored for this call", s)
	}
	in.replace(at, part, []byte(placeholder))
}
