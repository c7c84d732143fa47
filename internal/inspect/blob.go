package inspect

import (
	"bytes"
	"encoding/base64"
	"unicode/utf8"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/textfile"
)

// A File is a string that holds the bytes of a file in base64.
type File struct {
	Value     jsonedit.Value
	MediaType []byte
	// IsMedia says that the message calls it an image or a sound.
	IsMedia bool
	// header is the length of what stands before the base64, as in a data: URL.
	header int
	// isGuessed says that nothing declares it a file.
	isGuessed bool
}

// What a file turns out to be.
type fileKind uint8

const (
	notBase64 fileKind = iota
	textFile
	mediaFile
	opaqueFile
)

// The bytes of a short key may well spell Latin letters.
const shortestLegacyText = 128

// File collects the text of a file, whatever its media type says. Images and sounds pass unread.
func (c *Collector) File(f File, at jsonedit.Place, s Scope) {
	c.beginRoot()
	switch kind := c.visitFile(f, &at, s); {
	case kind == notBase64:
		c.visit(f.Value, &at, &s)
	case kind == opaqueFile && c.options.Binary != policy.PassBinary:
		c.Unreadable(f.Value, at, s)
	}
}

// visitFile collects nothing unless the file is text.
func (c *Collector) visitFile(f File, at *jsonedit.Place, s Scope) fileKind {
	header, encoded := f.Value.Text()[:f.header], f.Value.Text()[f.header:]
	// This spares a large image the decoding.
	head, _, _ := decodeBase64(encoded[:min(len(encoded), 24)])
	if f.IsMedia && textfile.IsMedia(head) && IsBase64(encoded) {
		return mediaFile
	}
	content, alphabet, err := decodeBase64(encoded)
	if err != nil {
		return notBase64
	}
	text, charset, isText := textfile.Decode(content, string(f.MediaType))
	switch {
	case !isText && (f.IsMedia && !textfile.IsDocument(content) || textfile.IsMedia(content)):
		return mediaFile
	case !isText, f.isGuessed && !utf8.Valid(content) && len(content) < shortestLegacyText:
		return opaqueFile
	}
	doc := f.Value.Decoded(text, func(edited []byte) []byte {
		return alphabet.AppendEncode(bytes.Clone(header), charset.Encode(edited))
	})
	s.Role, s.decoded, s.sheet = Prose, true, nil
	before := c.collected
	c.visit(doc.Root(), at, &s)
	c.leave(doc, before)
	return textFile
}

// decodeBase64 accepts the spellings that clients accept, and returns the alphabet to write in.
func decodeBase64(text []byte) ([]byte, *base64.Encoding, error) {
	reading, writing := base64.RawStdEncoding, base64.StdEncoding
	if bytes.IndexByte(text, '-') >= 0 || bytes.IndexByte(text, '_') >= 0 {
		reading, writing = base64.RawURLEncoding, base64.URLEncoding
	}
	if bytes.IndexByte(text, ' ') >= 0 || bytes.IndexByte(text, '\t') >= 0 {
		text = bytes.Join(bytes.Fields(text), nil)
	}
	content, err := reading.AppendDecode(nil, bytes.TrimRight(text, "=\r\n"))
	return content, writing, err
}

var base64Bytes = func() (is [256]bool) {
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=\r\n") {
		is[c] = true
	}
	return is
}()

// IsBase64 reports whether text has only the characters of standard base64, and line breaks.
func IsBase64(text []byte) bool {
	for _, c := range text {
		if !base64Bytes[c] {
			return false
		}
	}
	return len(text) > 0
}

// IsMediaType reports whether a media type is that of an image or a sound.
func IsMediaType(mediaType []byte) bool {
	return bytes.HasPrefix(mediaType, []byte("audio/")) || bytes.HasPrefix(mediaType, []byte("image/"))
}
