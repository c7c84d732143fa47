package guard

import (
	"net/http"
	"slices"
	"strings"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// maxMirrorCandidates bounds the work for a header that equals many arguments.
const maxMirrorCandidates = 64

var (
	mirrorMismatch = &fault{
		code: codeHeaderMismatch, cause: "an Mcp-Name or Mcp-Param header does not match the body", next: "Send headers that mirror the body.",
	}
	mirrorUnclear = unsupported("an Mcp-Param header mirrors one of several equal arguments, of which the guard has to change only some",
		"Do not repeat that value in other arguments.", http.StatusBadRequest)
	mirrorsUnread = unsupported("in Envoy's STREAMED request body mode, headers that mirror the body would leave before it is read",
		"The operator can set FULL_DUPLEX_STREAMED or BUFFERED.", http.StatusBadRequest)
)

func mirrorsOf(headers *extproc.Headers) (mirrors []extproc.Field) {
	for name, value := range headers.All() {
		if name == mcp.NameHeader || strings.HasPrefix(name, mcp.ParamPrefix) {
			mirrors = append(mirrors, extproc.Field{Name: name, Value: mcp.DecodeHeader(value)})
		}
	}
	return mirrors
}

// removeMirrors is for a request whose body they cannot be mirroring.
func removeMirrors(headers *extproc.Headers) {
	for _, mirror := range mirrorsOf(headers) {
		if !headers.Sent() {
			headers.Remove(mirror.Name)
		}
	}
}

// removeUnreadMirrors is for headers that must leave before their body is
// read. Only a clean Mcp-Name can be judged by itself.
func (x *exchange) removeUnreadMirrors(headers *extproc.Headers) (removed bool) {
	for _, mirror := range mirrorsOf(headers) {
		if mirror.Name != mcp.NameHeader || !x.isClean([]byte(mirror.Value)) {
			headers.Remove(mirror.Name)
			removed = true
		}
	}
	return removed
}

// A mirrored is an argument that a header states, before and after the guard's edits.
type mirrored struct {
	name  []byte
	after jsonedit.Value
}

// followMirrors changes each mirrored header as the body was changed. A header
// that matched nothing is left for the server to reject, if it is clean.
func (in *inspection) followMirrors(m *parsed, arguments *lazyArguments) {
	headers := in.x.request.headers
	for _, mirror := range mirrorsOf(headers) {
		var candidates []mirrored
		if mirror.Name != mcp.NameHeader {
			candidates = findMirrored(nil, mirror.Value, nil, m.Params.Get("arguments"), arguments.current())
		} else if before := m.Params.Get(mcp.NameMember(m.Method)); mcp.Mirrors(mirror.Value, before) {
			if !m.doc.Edited() {
				continue
			}
			after, _ := jsonedit.Parse(before.Render(nil)) // A scalar with edits is a scalar.
			defer after.Release()
			candidates = []mirrored{{after: after.Root()}}
		}

		after, agreed := settleMirror(mirror.Name, candidates)
		text, stillThere := mcp.MirrorText(after)
		switch {
		case len(candidates) == 0:
			if !in.x.isClean([]byte(mirror.Value)) {
				in.refuse(mirrorMismatch, 0)
			}
		case !agreed:
			in.refuse(mirrorUnclear, 0)
		case in.dry || mcp.Mirrors(mirror.Value, after):
		case headers.Sent():
			in.refuse(mirrorsUnread, 0)
		case stillThere:
			headers.Set(mirror.Name, mcp.EncodeHeader(text))
		default:
			headers.Remove(mirror.Name)
		}
	}
	if in.fault == nil && !in.dry {
		in.mirrorBound(m, arguments)
	}
}

// findMirrored looks only through objects, as only properties can be mirrored.
// names lead to before, from the top of the arguments.
func findMirrored(found []mirrored, header string, names [][]byte, before, arguments jsonedit.Value) []mirrored {
	for name, member := range before.Members() {
		switch {
		case len(found) == maxMirrorCandidates:
			return found
		case mcp.Mirrors(header, member):
			after := arguments
			for _, step := range append(names, name.Text()) {
				after = after.Get(string(step))
			}
			found = append(found, mirrored{name.Text(), after})
		case member.Kind() == jsonedit.Object:
			found = findMirrored(found, header, append(names, name.Text()), member, arguments)
		}
	}
	return found
}

// settleMirror picks a header's new value. The header does not say which
// argument it mirrors, but it is usually named after it.
func settleMirror(header string, candidates []mirrored) (after jsonedit.Value, agreed bool) {
	suffix := []byte(strings.TrimPrefix(header, mcp.ParamPrefix))
	namesakes := slices.DeleteFunc(slices.Clone(candidates), func(c mirrored) bool { return !jsonedit.AlikeNames(c.name, suffix) })
	if len(namesakes) > 0 {
		candidates = namesakes
	}
	if len(candidates) == 0 {
		return jsonedit.Value{}, false
	}
	first, _ := mcp.MirrorText(candidates[0].after)
	return candidates[0].after, !slices.ContainsFunc(candidates, func(c mirrored) bool {
		text, _ := mcp.MirrorText(c.after)
		return text != first
	})
}
