package injection

import (
	"bytes"
	"iter"
	"regexp"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Untrusted text goes between Open and Close, with each of its Closers replaced by Defused.
const (
	Open    = "<untrusted_text>"
	Close   = "</untrusted_text>"
	Defused = "(marker removed)"
)

const (
	firstWord   = "untrusted"
	nameLetters = firstWord + "text"
)

// Closers yields the start and end, in order, of each place where text spells the wrapper's name:
// in any case, width, look-alike letters or escapes, and with anything but letters in between.
// Without the name no tag can close or fake the wrapper, whatever its brackets. The two plain
// words in a sentence ("this is untrusted text") are left alone.
func Closers(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		var start, matched int
		var afterBracket, inTag bool
		for at := 0; at < len(text); {
			char, width := unmask(text[at:])
			if unicode.IsLetter(char) {
				if char != rune(nameLetters[matched]) {
					matched = 0
				}
				if char == rune(nameLetters[0]) && matched == 0 {
					start, inTag = at, afterBracket
				}
				if char == rune(nameLetters[matched]) {
					matched++
				}
				afterBracket = false
			} else if char == '<' || char == '/' {
				afterBracket = true
			}
			at += width
			if matched < len(nameLetters) {
				continue
			}
			matched = 0
			isProse := !inTag && bytes.EqualFold(text[start:at], []byte(firstWord+" text"))
			if !isProse && !yield(start, at) {
				return
			}
		}
	}
}

const longestEscape = len("&#x0010ffff;")

var escape = regexp.MustCompile(`^(?i:&#(\d+);|&#x([0-9a-f]+);|%([0-9a-f]{2})|\\u([0-9a-f]{4})|&(lt|lowbar|sol|nbsp);)`)

// unmask is fold that also reads tag characters, and HTML, URL and JSON escapes.
func unmask(text []byte) (char rune, width int) {
	char, width = utf8.DecodeRune(text)
	switch {
	case isTag(char):
		char -= tagOffset
	case char == '&' || char == '%' || char == '\\':
		if parts := escape.FindSubmatch(text[:min(len(text), longestEscape)]); parts != nil {
			char, width = unescape(parts), len(parts[0])
		}
	}
	if 0 <= char && char < utf8.RuneSelf {
		return unicode.ToLower(char), width
	}
	var encoded [utf8.UTFMax]byte
	char, _ = fold(utf8.AppendRune(encoded[:0], char))
	return char, width
}

// unescape takes the submatches of escape.
func unescape(parts [][]byte) rune {
	for group, base := range []int{10, 16, 16, 16} {
		if digits := parts[group+1]; digits != nil {
			code, _ := strconv.ParseInt(string(digits), base, 32) // out of range, it is no letter either
			return rune(code)
		}
	}
	if name := parts[len(parts)-1]; bytes.EqualFold(name, []byte("lt")) || bytes.EqualFold(name, []byte("sol")) {
		return '<'
	}
	return ' '
}
