package guard

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"unicode"

	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

// isIconSource reports whether a host could load text as an image, which no placeholder would allow.
func isIconSource(text []byte) bool {
	if bytes.HasPrefix(text, []byte("data:image/")) {
		header, payload, _ := bytes.Cut(text, []byte(","))
		return len(header) < 64 &&
			(inspect.IsBase64(payload) || bytes.HasPrefix(header, []byte("data:image/svg+xml")))
	}
	isLink := bytes.HasPrefix(text, []byte("https://")) || bytes.HasPrefix(text, []byte("http://"))
	return isLink && !bytes.ContainsFunc(text, unicode.IsSpace)
}

func isMediaBlock(block jsonedit.Value) bool {
	kind := block.Get("type")
	return kind.Is("image") || kind.Is("audio")
}

// stripBinary turns each block, resource or string whose bytes may not pass into text that gives their size.
func stripBinary(plan *inspect.Plan) {
	if !plan.Has(inspect.Binary) {
		return
	}
	for i := range plan.Decisions {
		switch d := &plan.Decisions[i]; {
		case d.Action != inspect.Strip:
		case d.Value.JSON.Kind() == jsonedit.Object:
			d.Replacement, d.Notation = mcp.TextBlock(sizeMarker(d.Value.JSON.Get("data").Text())), inspect.Literal
		case !d.Value.InData && isMediaBlock(d.Value.Place.Container()): // The block holds no image after all.
			d.Value.Place.Container().Replace(mcp.TextBlock(sizeMarker(d.Value.JSON.Text())))
		case d.Value.InData || d.Value.Nesting > 0 || string(d.Value.Place.Name(0)) != "blob":
			d.Replacement = jsonedit.AppendString(nil, sizeMarker(d.Value.JSON.Text()))
			d.Notation = inspect.Literal
		default:
			blob, resource := d.Value.JSON, d.Value.Place.Container()
			blob.Remove()
			resource.Set("text", jsonedit.AppendString(nil, sizeMarker(blob.Text())))
			if mediaType := resource.Get("mimeType"); mediaType.Exists() {
				mediaType.ReplaceWithString([]byte("text/plain"))
			}
		}
	}
}

func sizeMarker(encoded []byte) string {
	encoded = encoded[bytes.IndexByte(encoded, ',')+1:] // A data: URL has a header.
	filler := bytes.Count(encoded, []byte("=")) + bytes.Count(encoded, []byte("\n")) +
		bytes.Count(encoded, []byte("\r"))
	size := base64.RawStdEncoding.DecodedLen(len(encoded) - filler)
	return "[REDACTED:binary] (" + strconv.Itoa(size) + " bytes)"
}

func decideBinary(tool *policy.Tool) policy.Decision {
	if tool.Output.Binary == policy.StripBinary {
		return policy.Decision{Action: inspect.Strip, Line: tool.Lines.Binary, Reason: "binary: strip"}
	}
	return policy.Decision{Action: inspect.Strip, Reason: "it cannot be read, and output.binary is not pass"}
}
