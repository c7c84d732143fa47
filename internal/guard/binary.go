package guard

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"unicode/utf8"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// A blob is decoded text that waits for its last edits, to be encoded again.
type blob struct {
	value jsonedit.Value
	doc   *jsonedit.Doc
}

// neighbour returns the text of a member beside the current one.
func (in *inspection) neighbour(name string) []byte {
	for i := 0; ; i++ {
		if member, text, ok := in.cursor.Member(0, i); !ok || string(member) == name {
			return text
		}
	}
}

func isMediaType(mimeType []byte) bool {
	// SVG is text, and can say anything.
	return bytes.HasPrefix(mimeType, []byte("audio/")) || bytes.HasPrefix(mimeType, []byte("image/")) && !bytes.Contains(mimeType, []byte("svg"))
}

// isMedia reports whether a string is an image or a sound, which pass unread.
func (in *inspection) isMedia(v jsonedit.Value, role mcp.Role) bool {
	text := v.Text()
	if role == mcp.Icon {
		header, payload, _ := bytes.Cut(text, []byte(";base64,"))
		return bytes.HasPrefix(header, []byte("data:image/")) && len(header) < 64 && isBase64(payload)
	}
	kind := string(in.neighbour("type"))
	return (kind == "image" || kind == "audio") && isBase64(text)
}

var base64Bytes = func() (is [256]bool) {
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=\r\n") {
		is[c] = true
	}
	return is
}()

func isBase64(text []byte) bool {
	for _, c := range text {
		if !base64Bytes[c] {
			return false
		}
	}
	return len(text) > 0
}

// decodeBlob accepts the spellings of base64 that clients accept.
func decodeBlob(text []byte) ([]byte, error) {
	encoding := base64.RawStdEncoding
	if bytes.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	if bytes.ContainsAny(text, " \t") {
		text = bytes.Join(bytes.Fields(text), nil)
	}
	return encoding.AppendDecode(nil, bytes.TrimRight(text, "=\r\n"))
}

func sizeMarker(encoded []byte) string {
	size := base64.RawStdEncoding.DecodedLen(len(bytes.TrimRight(encoded, "=")))
	return "[REDACTED:binary] (" + strconv.Itoa(size) + " bytes)"
}

// stripMedia replaces an image or audio block under binary: strip.
func (in *inspection) stripMedia(block jsonedit.Value) bool {
	if kind := block.Get("type"); !in.tool.StripBinary || !kind.Is("image") && !kind.Is("audio") {
		return false
	}
	in.noteStripped(scope{})
	block.Replace(mcp.TextBlock(sizeMarker(block.Get("data").Text())))
	return true
}

func (in *inspection) noteStripped(s scope) {
	in.tally("binary", actionStrip)
	if in.x.explaining != nil {
		in.explain("binary", actionStrip, in.tool.Lines.Binary, "binary: strip", s)
	}
}

// inspectBlob reads a resource's bytes if they are text.
func (in *inspection) inspectBlob(v jsonedit.Value, s scope) {
	if in.tool.StripBinary && in.output {
		in.noteStripped(s)
		resource := in.cursor.Container()
		v.Remove()
		resource.Set("text", jsonedit.AppendString(nil, sizeMarker(v.Text())))
		if mimeType := resource.Get("mimeType"); mimeType.Exists() {
			mimeType.ReplaceWithString([]byte("text/plain"))
		}
		return
	}

	mimeType := in.neighbour("mimeType")
	if isMediaType(mimeType) && isBase64(v.Text()) {
		return
	}
	content, err := decodeBlob(v.Text())
	if err != nil {
		in.visitString(v, s)
		return
	}
	// A spreadsheet's CSV export is often in a legacy code page.
	if !utf8.Valid(content) && !bytes.HasPrefix(mimeType, []byte("text/")) {
		return
	}
	doc := jsonedit.Plain(content)
	in.blobs = append(in.blobs, blob{v, doc})
	s.role = mcp.ResourceText
	in.visitString(doc.Root(), s)
}

func (in *inspection) encodeBlobs() {
	for _, b := range in.blobs {
		if b.doc.Edited() {
			b.value.ReplaceWithString(base64.StdEncoding.AppendEncode(nil, b.doc.Render(nil)))
		}
	}
}
