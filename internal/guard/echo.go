package guard

import (
	"bytes"
	"encoding/binary"
	"net/url"
	"slices"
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

// An echoSet finds any of many forms in one pass over a text.
type echoSet struct {
	sorted []echo
	// openings has a bit for the hash of each form's first bytes, and
	// shortOpenings marks the first byte of each form that has fewer.
	openings      [1 << 16 / 64]uint64
	shortOpenings [256]bool
}

const openingSize = 4

func openingHash(text []byte) uint32 { return binary.LittleEndian.Uint32(text) * 0x9E3779B1 >> 16 }

// newEchoSet returns nil for no values.
func newEchoSet(values []restored) *echoSet {
	if len(values) == 0 {
		return nil
	}
	set := &echoSet{sorted: echoesOf(values)}
	slices.SortStableFunc(set.sorted, func(a, b echo) int { return bytes.Compare(a.form, b.form) })
	for _, e := range set.sorted {
		if len(e.form) < openingSize {
			set.shortOpenings[e.form[0]] = true
		} else {
			hash := openingHash(e.form)
			set.openings[hash/64] |= 1 << (hash % 64)
		}
	}
	return set
}

func (set *echoSet) mayOpen(text []byte) bool {
	if set.shortOpenings[text[0]] || len(text) < openingSize {
		return set.shortOpenings[text[0]]
	}
	hash := openingHash(text)
	return set.openings[hash/64]&(1<<(hash%64)) != 0
}

// longest returns the longest form that text starts with, or nil.
func (set *echoSet) longest(text []byte) *echo {
	for {
		at, equal := slices.BinarySearchFunc(set.sorted, text, func(e echo, text []byte) int { return bytes.Compare(e.form, text) })
		if equal {
			return &set.sorted[at]
		}
		if at == 0 {
			return nil
		}
		// A form that text starts with also starts the form that sorts just before text.
		before, shared := set.sorted[at-1].form, 0
		for shared < len(before) && before[shared] == text[shared] {
			shared++
		}
		text = text[:shared]
	}
}

func echoesOf(values []restored) (echoes []echo) {
	for i := range values {
		value, first := string(values[i].Value), len(echoes)
		add := func(text string, partial bool) {
			for _, form := range spellings(text) {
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
	for start := 0; start < len(at.text); start++ {
		if !in.echoes.mayOpen(at.text[start:]) {
			continue
		}
		for e := in.echoes.longest(at.text[start:]); e != nil; e = in.echoes.longest(e.form[:len(e.form)-1]) {
			part := span{start, start + len(e.form)}
			if at.is(part) || at.value.Kind() != jsonedit.Number && (len(e.form) >= minEmbeddedEcho || standsAlone(at.text, part)) {
				in.claims = append(in.claims, part)
				in.hideEcho(at, part, e, s)
				start = part.end - 1
				break
			}
		}
	}
}

func standsAlone(text []byte, part span) bool {
	isWordByte := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] < 0x80 && hasAlphanumeric(text[i:i+1])
	}
	return !isWordByte(part.start-1) && !isWordByte(part.end)
}

func (in *inspection) hideEcho(at spot, part span, e *echo, s scope) {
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
