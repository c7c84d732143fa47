package detectors

import (
	"strings"
	"unicode/utf8"
)

// A class is a set of bytes. Bytes outside ASCII are never part of a word, so
// that Hangul may touch a value.
type class uint16

const (
	digit class = 1 << iota
	upper
	lower
	hexLetter
	blank
	lineBreak
	quote
	dash
	underscore
	dot
	plusSlash
	symbol // every other printable ASCII character
	wide   // part of a character outside ASCII

	letter     = upper | lower
	alnum      = digit | letter
	hex        = digit | hexLetter
	space      = blank | lineBreak
	base64URL  = alnum | dash | underscore
	anyBase64  = base64URL | plusSlash
	identifier = alnum | underscore
	visible    = anyBase64 | quote | dot | symbol
)

const caseBit = 'a' - 'A'

var classes = func() (table [256]class) {
	for members, c := range map[string]class{
		"0123456789": digit, "ABCDEFGHIJKLMNOPQRSTUVWXYZ": upper, "abcdefghijklmnopqrstuvwxyz": lower,
		"abcdefABCDEF": hexLetter, " \t": blank, "\r\n": lineBreak, "\"'`": quote, "-": dash, "_": underscore,
		".": dot, "+/": plusSlash, `!#$%&()*,:;<=>?@[\]^{|}~`: symbol,
	} {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	for b := utf8.RuneSelf; b < len(table); b++ {
		table[b] = wide
	}
	return table
}()

func is(b byte, c class) bool { return classes[b]&c != 0 }

// byteAt returns 0 outside the text.
func byteAt(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func isAt(text []byte, i int, c class) bool { return is(byteAt(text, i), c) }

func oneOf(b byte, members string) bool { return strings.IndexByte(members, b) >= 0 }

// skip returns the end of the run of class c that starts at i.
func skip(text []byte, i int, c class) int {
	for i < len(text) && is(text[i], c) {
		i++
	}
	return i
}

// skipUpTo is skip over at most limit bytes.
func skipUpTo(text []byte, i int, c class, limit int) int {
	return skip(text[:min(len(text), i+limit)], i, c)
}

// skipBack returns the start of the run of class c that ends at i, reading at most limit bytes.
func skipBack(text []byte, i int, c class, limit int) int {
	for stop := max(0, i-limit); i > stop && is(text[i-1], c); {
		i--
	}
	return i
}

func classesIn(text []byte) class {
	var all class
	for _, b := range text {
		all |= classes[b]
	}
	return all
}

func count(text []byte, c class) int {
	n := 0
	for _, b := range text {
		if is(b, c) {
			n++
		}
	}
	return n
}

func only(text []byte, c class) bool { return skip(text, 0, c) == len(text) }

func toLower(b byte) byte {
	if is(b, upper) {
		return b | caseBit
	}
	return b
}

// foldByte maps a byte to the automaton's alphabet: one letter case, one digit.
func foldByte(b byte) byte {
	if is(b, digit) {
		return '0'
	}
	return toLower(b)
}

// hasAt reports whether text spells word, which is in lower case, at i in any case.
func hasAt(text []byte, i int, word string) bool {
	if i < 0 || i+len(word) > len(text) {
		return false
	}
	for j := range len(word) {
		if toLower(text[i+j]) != word[j] {
			return false
		}
	}
	return true
}

// startsWord reports whether no word runs into text[i]. The letter of a
// written-out \n, \r or \t belongs to no word.
func startsWord(text []byte, i int) bool {
	return !isAt(text, i-1, alnum) || byteAt(text, i-2) == '\\' && isEscapeLetter(text[i-1])
}

func isEscapeLetter(b byte) bool { return b == 'n' || b == 'r' || b == 't' }

// A wordSet holds lower-case words, and is asked in any case.
type wordSet struct {
	words map[string]bool
	// lengths has a bit for each word, under its first and last byte. It spares most strangers the map.
	lengths [256]uint32
}

const maxWord = 31

func wordEnds(word []byte) byte { return word[0]&31*8 + word[len(word)-1]&31*3 }

func words(list string) *wordSet {
	set := &wordSet{words: map[string]bool{}}
	for word := range strings.FieldsSeq(list) {
		set.words[word] = true
		set.lengths[wordEnds([]byte(word))] |= 1 << len(word)
	}
	return set
}

func (w *wordSet) has(word []byte) bool {
	if len(word) == 0 || w.lengths[wordEnds(word)]>>len(word)&1 == 0 {
		return false
	}
	var lowered [maxWord]byte
	for i, b := range word {
		lowered[i] = toLower(b)
	}
	return w.words[string(lowered[:len(word)])]
}

// hangulAt reports whether a Hangul syllable, which takes hangulSize bytes, starts at i.
func hangulAt(text []byte, i int) bool {
	if lead := byteAt(text, i); lead < 0xEA || lead > 0xED {
		return false
	}
	r, _ := utf8.DecodeRune(text[i:])
	return '가' <= r && r <= '힣'
}

const hangulSize = 3

// skipHangul returns the end of the syllables that start at i, taking at most limit.
func skipHangul(text []byte, i, limit int) int {
	for ; limit > 0 && hangulAt(text, i); limit-- {
		i += hangulSize
	}
	return i
}
