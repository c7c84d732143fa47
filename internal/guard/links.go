package guard

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

// The types of a reference that stands for a resource's URI, or for the part of
// a template before its first variable.
const (
	resourceType detectors.Type = "resource"
	templateType detectors.Type = "resource_template"
)

// claimLinks sets aside the URLs that become references.
func (in *inspection) claimLinks(at spot, found []links.Span, s scope) {
	var claims []span
	for _, link := range found {
		part, url := span{link.Start, link.End}, []byte(link.URL)
		if in.claimed(at.text, part) {
			continue
		}
		decision := in.decide(policy.Link, url, in.steps(s), s)
		in.observe(policy.LinkType, at.is(part), decision, in.steps(s), s)
		claims = append(claims, part)
		if decision.Action == policy.Tokenize {
			in.tally(policy.LinkType, actionReference)
			in.refer(at, part, policy.LinkType, url, s)
			continue
		}
		in.tally(policy.LinkType, string(decision.Action))
		switch {
		case decision.Action == policy.Block && in.blocked == nil:
			in.blocked, in.blockedLine = policy.Link, decision.Line
		case decision.Action == policy.Redact && at.isName:
			in.replace(at, part, in.token(policy.LinkType, url))
		case decision.Action == policy.Redact:
			in.replace(at, part, in.redaction(policy.LinkType))
		}
	}
	in.claims = append(in.claims, claims...)
	in.sortClaims()
}

// inspectURI keeps a resource's URI usable: if anything in it must be hidden,
// all of it becomes a reference, which the client can send back.
func (in *inspection) inspectURI(v jsonedit.Value, s scope) {
	at := spot{value: v, text: v.Text()}
	if !in.output {
		in.inspectString(at, s)
		return
	}
	typ := resourceType
	if at.shield = len(at.text); s.role == mcp.URITemplate {
		if variable := bytes.IndexByte(at.text, '{'); variable >= 0 {
			at.shield, typ = variable, templateType
		}
	}
	in.shielded = false
	in.inspectString(at, s)
	if in.shielded {
		whole := span{0, at.shield}
		in.tally(typ, actionReference)
		in.refer(spot{value: v, text: at.text}, whole, typ, at.text[:whole.end], s)
	}
}

// The types that a signed URL's own credential can be taken for, by where it stands.
var (
	queryCredentialTypes = []detectors.Type{"jwt", "access_token", "session_token", "api_key", "aws_access_key", "alibaba_access_key"}
	pathCredentialTypes  = []detectors.Type{"slack_token", "discord_token", "telegram_token"}
)

// isSignature reports whether a finding is only the signature of a URL that a
// tool is given in the clear. Any other secret in that URL still counts.
func (in *inspection) isSignature(at spot, found detectors.Span, s scope) bool {
	if len(at.text) > maxSignedURL || !bytes.HasPrefix(at.text, []byte("https://")) || at.isName ||
		!in.takesLink(s) && in.restoreRule(policy.LinkType, s, true) == nil {
		return false
	}
	for start, end := range links.SigningSpans(at.text) {
		switch {
		case found.End <= start || found.End > end:
		case at.text[start] == '/':
			return slices.Contains(pathCredentialTypes, found.Info.Type)
		default:
			// Google's signer is named by an address.
			isSigner := bytes.HasSuffix(at.text[:found.End], []byte(".gserviceaccount.com"))
			return found.Start >= start && (isSigner || slices.Contains(queryCredentialTypes, found.Info.Type))
		}
	}
	return false
}

// maxSignedURL is longer than any that a web server accepts.
const maxSignedURL = 16 << 10

// takesLink reports whether the current string is a place for a URL. One inside
// a document that is being written or sent is not.
func (in *inspection) takesLink(s scope) bool {
	return s.role == mcp.URI && !s.answer || s.inToolData && s.nesting == 0 && links.IsURLName(in.cursor.Name(0))
}
