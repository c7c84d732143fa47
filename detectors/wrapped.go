package detectors

import (
	"encoding/base64"
	hexcode "encoding/hex"
	"unicode/utf8"
)

// atLongWord looks for a secret wrapped in base64 or hex. The whole wrapping
// is the finding. Hashes and ids fail on their first bytes, which are not text.
func (s *Scanner) atLongWord(text []byte, start, end int) {
	const shortestWrapping = 24
	if start < s.decodedTo || start+shortestWrapping > len(text) {
		return
	}
	var probe [longWord]byte
	n, err := hexcode.Decode(probe[:], text[start:end])
	isHex := err == nil
	if !isHex {
		n, _ = base64.RawStdEncoding.Decode(probe[:], text[start:end]) // sixteen letters and digits always decode
	}
	if !opensText(probe[:n]) || s.innerScanner() == nil {
		return
	}
	if isHex {
		end = skip(text, start, hex)
		s.buffer, _ = hexcode.AppendDecode(s.buffer[:0], text[start:end]) // an odd last digit loses nothing before it
	} else {
		end = s.decodeBase64(text, start)
	}
	s.decodedTo = end
	for _, span := range s.inner.Scan(s.buffer, nil) {
		// Cursors often wrap a "token" of their own.
		if span.Info.Kind == Secret && (span.Info.Type != accessToken || !span.Labelled) {
			s.add(Span{Start: start, End: end, Info: span.Info}, byFormat)
			break
		}
	}
	clear(s.buffer)
}

func opensText(decoded []byte) bool {
	for len(decoded) > 0 && utf8.FullRune(decoded) {
		r, size := utf8.DecodeRune(decoded)
		if r == utf8.RuneError || size == 1 && !is(decoded[0], visible|space) {
			return false
		}
		decoded = decoded[size:]
	}
	return true
}

// decodeBase64 fills s.buffer from the run at text[start], which may be broken
// into lines, and returns the end of the run.
func (s *Scanner) decodeBase64(text []byte, start int) int {
	const shortestFullLine = 60
	s.buffer = s.buffer[:0]
	for {
		end := skip(text, start, anyBase64)
		encoding := base64.RawStdEncoding
		if classesIn(text[start:end])&(dash|underscore) != 0 {
			encoding = base64.RawURLEncoding
		}
		s.buffer, _ = encoding.AppendDecode(s.buffer, text[start:end]) // what precedes a fault is still worth reading
		next := skipUpTo(text, end, lineBreak, 2)
		if length := end - start; length < shortestFullLine || length%4 != 0 || next == end || !isAt(text, next, anyBase64) {
			return skipPadding(text, end)
		}
		start = next
	}
}

func skipPadding(text []byte, at int) int {
	for range 2 {
		if byteAt(text, at) == '=' {
			at++
		}
	}
	return at
}
