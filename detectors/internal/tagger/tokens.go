package tagger

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
)

// A token is a word or a number. What stands between two tokens is a gap.
type token struct {
	start, end int
	hash       hash
	traits     packed
	shape      shape
	role       role
	// gap is the one before the token.
	gap gap
	// inName is set for the words of a name that has passed.
	inName bool
}

type shape uint8

const (
	// edge stands before the first token of a text, and after the last.
	edge        shape = iota
	lower             // anna
	capitalised       // Anna
	compound          // McCoy, O'Neil, Anne-Marie, al-Amin
	capitals          // ANNA
	initial           // A
	camel             // annaLee, HTTPServer
	identifier        // anna_lee, utf8
	ordinal           // 5th
	number            // 12, 221B, 4/17
	longNumber        // 20240105, 0x1F4A
	shapes
)

type gap uint8

const (
	otherGap gap = iota
	spaceGap
	stopGap  // a full stop, and perhaps a space
	commaGap // a comma and a space: a bare comma parts the cells of a table
	lineGap  // one line break, and perhaps a comma or a stop before it
	hashGap  // what stands before the number in "Apt. #4" and "N° 4"
	gaps
)

const (
	// window bounds the tokens that are held at once.
	window = 4096
	// margin is more than a candidate and its context can reach, to either side.
	margin = 24
)

// A reader cuts a text into tokens, a window at a time. Candidates start among tokens[from:to].
type reader struct {
	lexicon    Lexicon
	text       []byte
	at         int
	tokens     []token
	from, to   int
	done       bool
	candidates []candidate
	// Those of the token in hand start at own, and may reach to enough.
	own, enough int
}

// context is how many tokens on each side of a candidate are read, and so how many edges pad a text.
const context = 3

func (r *reader) open(lexicon Lexicon, text []byte) {
	r.lexicon, r.text, r.at, r.done = lexicon, text, 0, false
	r.tokens = append(r.tokens[:0], make([]token, context)...)
	r.from, r.to = context, context
}

// advance reads the next window, and reports whether there was one.
func (r *reader) advance() bool {
	if r.done {
		return false
	}
	if r.to > margin {
		r.tokens = r.tokens[:copy(r.tokens, r.tokens[r.to-margin:])]
		r.to = margin
	}
	r.from = r.to
	for len(r.tokens) < window {
		if !r.next() {
			r.to, r.done = len(r.tokens), true
			for range context {
				r.tokens = append(r.tokens, token{start: len(r.text), end: len(r.text)})
			}
			return true
		}
	}
	r.to = len(r.tokens) - margin
	return true
}

// The kinds of character that a token holds.
const (
	hasLower uint8 = 1 << iota
	hasUpper
	hasDigit
	hasUnderscore
	hasJoiner
	notASCII
)

var kindOfByte = func() (kinds [256]uint8) {
	for b := range kinds {
		switch {
		case 'a' <= b && b <= 'z':
			kinds[b] = hasLower
		case 'A' <= b && b <= 'Z':
			kinds[b] = hasUpper
		case '0' <= b && b <= '9':
			kinds[b] = hasDigit
		case b == '_':
			kinds[b] = hasUnderscore
		case b >= utf8.RuneSelf:
			kinds[b] = notASCII
		}
	}
	return kinds
}()

// wideAt reads a character outside ASCII. Scripts without case belong to the gaps, so that Hangul may touch a name.
func wideAt(text []byte, at int) (r rune, size int, kind uint8) {
	r, size = utf8.DecodeRune(text[at:])
	switch {
	case r >= 0x2000 || r < 'À':
	case unicode.IsUpper(r):
		kind = hasUpper
	case unicode.IsLower(r) || 0x300 <= r && r < 0x370:
		kind = hasLower
	}
	return r, size, kind
}

func kindAt(text []byte, at int) uint8 {
	if at >= len(text) {
		return 0
	}
	kind := kindOfByte[text[at]]
	if kind == notASCII {
		_, _, kind = wideAt(text, at)
	}
	return kind
}

// next appends a token, and reports whether there was one.
func (r *reader) next() bool {
	text, start := r.text, r.at
	for ; start < len(text); start++ {
		if kindAt(text, start)&(hasLower|hasUpper|hasDigit) != 0 {
			break
		}
		if text[start] == '\\' && start+1 < len(text) && ascii.IsEscapeLetter(text[start+1]) {
			start++
		}
	}
	if start == len(text) {
		return false
	}
	t := token{start: start, gap: spaceGap}
	if start != r.at+1 || text[r.at] != ' ' {
		if t.gap = gapOf(text[r.at:start]); t.gap == otherGap && r.wrapsToIndent(start) {
			t.gap = lineGap
		}
	}
	lastPart := t.read(text)
	if t.shape <= camel {
		if t.traits = r.lexicon.lookUp(t.hash); t.traits == 0 && lastPart > start {
			t.traits = r.lexicon.lookUp(hashOf(text[lastPart:t.end]))
		}
		t.role = roles.of(t.hash)
	}
	r.tokens, r.at = append(r.tokens, t), t.end
	return true
}

// wrapsToIndent reports whether a name or a street could run from the last token to an indented one, as in
// a commit's message, a list or a comment.
func (r *reader) wrapsToIndent(start int) bool {
	const maxGap = 24
	before, gap := &r.tokens[len(r.tokens)-1], r.text[r.at:start]
	if len(gap) > maxGap || !before.isCapitalised() && before.shape != number ||
		kindAt(r.text, start)&(hasUpper|hasDigit) == 0 {
		return false
	}
	_, indent, isBreak := bytes.Cut(gap, []byte("\n"))
	if !isBreak || !ascii.Only(gap[:len(gap)-len(indent)], ascii.Space) {
		return false
	}
	mark := bytes.TrimSpace(indent)
	isComment := string(mark) == "//" || string(mark) == "///" || string(mark) == "*" && indent[0] != '*'
	return (len(mark) == 0 || isComment) && bytes.IndexByte(indent, '\n') < 0 && isWrapped(r.text, r.at)
}

// isWrapped reports whether the line that ends at text[at] is long enough to have been wrapped, or opens a list's item.
func isWrapped(text []byte, at int) bool {
	const fullLine = 40
	line := text[max(0, at-fullLine):at]
	line = line[bytes.LastIndexByte(line, '\n')+1:]
	item := ascii.Skip(line, 0, ascii.Blank)
	return len(line) == fullLine || (ascii.HasAt(line, item, "- ") || ascii.HasAt(line, item, "* ")) &&
		bytes.IndexByte(line, ':') < 0
}

// read fills in the token's end, hash and shape, and returns where its last part starts: Marie in Anne-Marie.
func (t *token) read(text []byte) (lastPart int) {
	h, at, uppers, letters, seen := emptyHash, t.start, 0, 0, uint8(0)
	first := kindAt(text, at)
	for at < len(text) {
		b := text[at]
		kind := kindOfByte[b]
		if kind == hasLower {
			h, at, letters, seen = h.with(uint64(b)), at+1, letters+1, seen|hasLower
			continue
		}
		r, size := rune(b), 1
		if kind == notASCII {
			r, size, kind = wideAt(text, at)
		} else if kind == 0 && ascii.IsEscapedApostrophe(text, at) {
			r, size = '\'', len("''")
		}
		// Markdown's emphasis ends a word with an underscore.
		if kind == 0 && !joins(r, text, at+size, first) ||
			kind == hasUnderscore && kindAt(text, at+1)&^hasUnderscore == 0 {
			break
		}
		switch kind {
		case 0:
			kind, lastPart = hasJoiner, at+size
		case hasUpper:
			uppers++
			fallthrough
		case hasLower:
			letters++
		}
		h, at, seen = h.withRune(r), at+size, seen|kind
	}
	t.end, t.hash = at, h
	t.shape = shapeOf(text[t.start:at], first, seen, letters, uppers)
	return lastPart
}

// joins reports whether r, which ends at text[next], holds two parts of a token together. A possessive stays out.
func joins(r rune, text []byte, next int, first uint8) bool {
	switch {
	case first == hasDigit:
		return (r == '-' || r == '/') && kindAt(text, next) == hasDigit
	case r == '\'' || r == '’':
		if next < len(text) && text[next]|' ' == 's' && kindAt(text, next+1) == 0 {
			return false
		}
	case r != '-':
		return false
	}
	return kindAt(text, next)&(hasLower|hasUpper) != 0
}

func shapeOf(word []byte, first, seen uint8, letters, uppers int) shape {
	const longestHouseNumber = len("1200-1210")
	switch {
	case first == hasDigit && letters == 2 && isOrdinal(word):
		return ordinal
	case first == hasDigit && letters <= 1 && (len(word)-letters <= 5 ||
		seen&hasJoiner != 0 && len(word) <= longestHouseNumber):
		return number
	case first == hasDigit:
		return longNumber
	case seen&(hasDigit|hasUnderscore) != 0:
		return identifier
	case uppers == 0:
		return lower
	case letters == 1:
		return initial
	case uppers == letters:
		return capitals
	case uppers == 1 && first == hasUpper:
		return capitalised
	case seen&hasJoiner != 0 || uppers == 2 && first == hasUpper && hasNamePrefix(word):
		return compound
	}
	return camel
}

func isOrdinal(word []byte) bool {
	switch string([]byte{word[len(word)-2] | ' ', word[len(word)-1] | ' '}) {
	case "st", "nd", "rd", "th":
		return len(word) <= len("125th")
	}
	return false
}

func hasNamePrefix(word []byte) bool {
	for _, prefix := range [...]string{"Mc", "Mac", "De", "Di", "Da", "Du", "La", "Le", "Lo", "Van", "Fitz", "Jo"} {
		if bytes.HasPrefix(word, []byte(prefix)) && kindAt(word, len(prefix)) == hasUpper {
			return true
		}
	}
	return false
}

func gapOf(between []byte) gap {
	switch string(between) {
	case " ", "\u00a0":
		return spaceGap
	case ".", ". ":
		return stopGap
	case ", ", "., ", " , ":
		return commaGap
	case "\n", "\r\n", " \n", " \r\n", "\n ", ",\n", ",\r\n", ".\n", `\n`:
		return lineGap
	case " #", " # ", ". #", ", #", "° ", "º ", ".º ", "°":
		return hashGap
	}
	return otherGap
}
