package disguise

import (
	"bytes"
	hexcode "encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
)

// An Unescaper reads the strings within a text.
type Unescaper struct{ plain plainText }

// Scan adds what the string text[start:end] holds once its escapes are undone.
func (u *Unescaper) Scan(text []byte, start, end int, rescan Rescan, found *finding.List) {
	undo := undoEscape
	if bytes.Contains(text[start:end], []byte(`{""`)) {
		undo = undoDoubledQuote
	}
	u.plain.fill(text, extent{start, end}, undo)
	u.plain.scan(text, true, rescan, found)
	u.plain.reset(0)
}

// undoDoubledQuote is for JSON in a cell of a CSV file.
func undoDoubledQuote(plain, text []byte, i int) (_ []byte, size int) {
	if ascii.HasAt(text, i, `""`) {
		return append(plain, '"'), len(`""`)
	}
	return undoEscape(plain, text, i)
}

// undoEscape knows the escapes that JSON, Python and most other languages share.
func undoEscape(plain, text []byte, i int) (_ []byte, size int) {
	const letters, meanings = `nrt"'\/`, "\n\r\t\"'\\/"
	if text[i] != '\\' {
		return plain, 0
	}
	letter := ascii.ByteAt(text, i+1)
	if at := strings.IndexByte(letters, letter); at >= 0 {
		return append(plain, meanings[at]), len(`\n`)
	}
	var code [2]byte
	switch {
	case letter == 'u' && readHex(code[:], text, i+2):
		return utf8.AppendRune(plain, rune(code[0])<<8|rune(code[1])), len(`\u00e9`)
	case letter == 'x' && readHex(code[:1], text, i+2):
		return append(plain, code[0]), len(`\xe9`)
	}
	return plain, 0
}

// readHex fills decoded from the digits at text[at], and reports whether there were enough.
func readHex(decoded, text []byte, at int) bool {
	end := at + 2*len(decoded)
	if end > len(text) {
		return false
	}
	_, err := hexcode.Decode(decoded, text[at:end])
	return err == nil
}
