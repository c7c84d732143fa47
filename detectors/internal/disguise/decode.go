package disguise

import (
	"encoding/base64"
	hexcode "encoding/hex"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

// A Decoder finds secrets within base64 and hex, and personal data too where the text says that it is base64.
type Decoder struct {
	buffer    []byte
	decodedTo int
}

// Reset readies the decoder for the next text.
func (d *Decoder) Reset() { d.decodedTo = 0 }

// AtLongWord looks for a secret wrapped in base64 or hex. The whole wrapping
// is the finding. Hashes and ids fail on their first bytes, which are not text.
func (d *Decoder) AtLongWord(text []byte, start, end int, rescan Rescan, found *finding.List) {
	const shortestWrapping = 24
	if start < d.decodedTo || start+shortestWrapping > len(text) {
		return
	}
	var probe [match.LongWord]byte
	n, err := hexcode.Decode(probe[:], text[start:end])
	isHex := err == nil
	if !isHex {
		n, _ = base64.RawStdEncoding.Decode(probe[:], text[start:end]) // sixteen letters and digits always decode
	}
	if !opensText(probe[:n]) {
		return
	}
	if isHex {
		end = ascii.Skip(text, start, ascii.Hex)
		d.buffer, _ = hexcode.AppendDecode(d.buffer[:0], text[start:end]) // an odd last digit loses nothing before it
	} else {
		end = d.decodeBase64(text, start)
	}
	d.decodedTo = end
	var worst *finding.TypeInfo
	spans := rescan(d.buffer, false).Take()
	isDeclared := spans.Len() > 0 && isCalledBase64(text, start, end)
	for span := range spans.All {
		// Cursors often wrap a "token" of their own.
		if span.Info.Kind == finding.Secret && (isDeclared || span.Info.Type != finding.AccessToken || !span.Labelled) {
			worst = span.Info
			break
		}
		if isDeclared && (worst == nil || span.Info.Restricted && !span.Info.Guessable) {
			worst = span.Info
		}
	}
	if worst != nil {
		found.Add(finding.Span{Start: start, End: end, Info: worst}, finding.ByFormat)
	}
	clear(d.buffer)
}

var base64Name = ascii.NewPartSet([]string{"base64"})

// isCalledBase64 looks as far as the headers of a mail's part reach, or the other fields of a file's record.
func isCalledBase64(text []byte, start, end int) bool {
	const reach = 256
	return base64Name.Within(text[max(0, start-reach):start]) || base64Name.Within(text[end:min(len(text), end+reach)])
}

func opensText(decoded []byte) bool {
	for len(decoded) > 0 && utf8.FullRune(decoded) {
		r, size := utf8.DecodeRune(decoded)
		if r == utf8.RuneError || size == 1 && !ascii.Is(decoded[0], ascii.Visible|ascii.Space) {
			return false
		}
		decoded = decoded[size:]
	}
	return true
}

// decodeBase64 fills d.buffer from the run at text[start], which may be broken
// into lines, and returns the end of the run.
func (d *Decoder) decodeBase64(text []byte, start int) int {
	const shortestFullLine = 60
	d.buffer = d.buffer[:0]
	for {
		end := ascii.Skip(text, start, ascii.AnyBase64)
		encoding := base64.RawStdEncoding
		if ascii.ClassesIn(text[start:end])&(ascii.Dash|ascii.Underscore) != 0 {
			encoding = base64.RawURLEncoding
		}
		d.buffer, _ = encoding.AppendDecode(d.buffer, text[start:end]) // what precedes a fault is still worth reading
		next := ascii.SkipUpTo(text, end, ascii.LineBreak, 2)
		for next-end < len(`\r\n`) && (ascii.HasAt(text, next, `\n`) || ascii.HasAt(text, next, `\r`)) {
			next += len(`\n`)
		}
		if length := end - start; length < shortestFullLine || length%4 != 0 || next == end ||
			!ascii.IsAt(text, next, ascii.AnyBase64) {
			return ascii.SkipPadding(text, end)
		}
		start = next
	}
}
