package links

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// inert marks the bytes that can neither end a URL nor show a credential outside its path.
var inert = func() (set [256]bool) {
	for char := range byte(utf8.RuneSelf) {
		set[char] = isLetter(char) || isDigit(char) || strings.IndexByte("/.-_~+$*!", char) >= 0
	}
	return set
}()

func inertLength(text []byte) int {
	rest := text
	for len(rest) >= 4 && inert[rest[0]] && inert[rest[1]] && inert[rest[2]] && inert[rest[3]] {
		rest = rest[4:]
	}
	for len(rest) > 0 && inert[rest[0]] {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// extent returns the farthest that the URL at text[start:] can reach, and whether it holds more
// than a host and a plain path. Its authority begins at rest.
func extent(text []byte, start, rest int) (end int, intricate bool) {
	quoted := opener(text, start) == '\''
	depth := 0
	for end = rest; ; {
		end += inertLength(text[end:])
		if end == len(text) {
			return end, intricate
		}
		char, width := decode(text[end:])
		switch char {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return end, intricate
			}
		case '\'', ',', ';', '|':
			if char == '\'' && quoted || afterScheme(text, end+width) >= 0 {
				return end, intricate
			}
		default:
			if endsURL(char) {
				return end, intricate
			}
			intricate = true
			if char >= utf8.RuneSelf && afterScheme(text, end+width) >= 0 { // two links and a particle
				return end + width, intricate
			}
		}
		end += width
	}
}

func endsURL(char rune) bool {
	if char < utf8.RuneSelf {
		return char <= ' ' || strings.ContainsRune("\"<>`\\\x7f", char)
	}
	return !unicode.In(char, unicode.Letter, unicode.Mark, unicode.Number)
}

// opener returns the byte before a URL, which tells what may close it.
func opener(text []byte, start int) byte {
	if start == 0 {
		return 0
	}
	if text[start-1] == ';' || text[start-1] == '7' {
		for _, apostrophe := range []string{"&#39;", "&#x27;", "&apos;", `\u0027`} {
			if hasSuffixFold(text[:start], apostrophe) {
				return '\''
			}
		}
	}
	return text[start-1]
}

var fileName = regexp.MustCompile(`^.*\.[A-Za-z][A-Za-z0-9]{1,4}`)

// trimProse takes off what a sentence or a table put after a URL. It cuts within the last value
// alone: whatever stands before another parameter belongs to the URL, however odd it looks.
func trimProse(url []byte, opener byte) []byte {
	from, ownsSeparators := lastValue(url)
	value := url[from:]

	separators := ",|'"
	switch {
	case !ownsSeparators:
	case opener == ',':
		separators = ","
	case opener == '|' || opener == '<': // a table cell, or Slack's <url|label>
		separators = "|"
	default:
		separators = ""
	}
	if cut := bytes.IndexAny(value, separators); cut >= 0 {
		value = value[:cut]
	}

	if open := bytes.LastIndexAny(value, "([{"); open >= 0 && !bytes.ContainsAny(value[open:], ")]}") {
		value = value[:open]
	}

	// Korean, Japanese and Chinese go on without a space, but a file name may be in them too.
	if cut := bytes.IndexFunc(value, func(char rune) bool { return char >= utf8.RuneSelf }); cut >= 0 {
		isCredential := !ownsSeparators && url[from-1] == '='
		if name := fileName.FindStringIndex(string(value[cut:])); name != nil && !isCredential {
			value = value[:cut+name[1]]
		} else if cut > 0 {
			value = value[:cut]
		}
	}

	value = bytes.TrimRight(value, ".,;:!?*'|([{")
	if opener == '_' || opener == '~' { // emphasis; otherwise these end many a signature
		value = bytes.TrimSuffix(value, []byte{opener})
	}
	return url[:from+len(value)]
}

// lastValue returns where the last parameter's value or the last path segment starts, and whether
// it is of a kind that may hold commas, bars and apostrophes. No credential does.
func lastValue(url []byte) (from int, ownsSeparators bool) {
	query := bytes.IndexAny(url, "?#")
	if equals := bytes.LastIndexByte(url, '='); query >= 0 && equals > query {
		start := bytes.LastIndexAny(url[:equals], "?&#") + 1
		name, value, _ := bytes.Cut(url[start:], []byte("="))
		return len(url) - len(value), roleOf(name) == ordinary
	}
	if query < 0 {
		query = len(url)
	}
	return bytes.LastIndexByte(url[:query], '/') + 1, false
}
