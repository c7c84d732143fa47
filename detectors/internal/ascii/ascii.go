// Package ascii reads text as bytes: their classes, runs of them, and where a word or a value ends.
package ascii

import "unicode/utf8"

// A Class is a set of bytes. Bytes outside ASCII are never part of a word, so
// that Hangul may touch a value.
type Class uint16

const (
	Digit Class = 1 << iota
	Upper
	Lower
	HexLetter
	Blank
	LineBreak
	Quote
	Dash
	Underscore
	Dot
	PlusSlash
	Symbol // every other printable ASCII character
	Wide   // part of a character outside ASCII

	Letter        = Upper | Lower
	Alnum         = Digit | Letter
	Hex           = Digit | HexLetter
	Space         = Blank | LineBreak
	Base64URL     = Alnum | Dash | Underscore
	AnyBase64     = Base64URL | PlusSlash
	Identifier    = Alnum | Underscore
	NameSeparator = Dash | Underscore | Dot
	Visible       = AnyBase64 | Quote | Dot | Symbol
)

// CaseBit tells a small letter from its capital.
const CaseBit = 'a' - 'A'

var classes = func() (table [256]Class) {
	for members, c := range map[string]Class{
		"0123456789": Digit, "ABCDEFGHIJKLMNOPQRSTUVWXYZ": Upper, "abcdefghijklmnopqrstuvwxyz": Lower,
		"abcdefABCDEF": HexLetter, " \t": Blank, "\r\n": LineBreak, "\"'`": Quote, "-": Dash, "_": Underscore,
		".": Dot, "+/": PlusSlash, `!#$%&()*,:;<=>?@[\]^{|}~`: Symbol,
	} {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	for b := utf8.RuneSelf; b < len(table); b++ {
		table[b] = Wide
	}
	return table
}()

// ClassOf returns the classes that hold the byte.
func ClassOf(b byte) Class { return classes[b] }

// Is reports whether the byte is of any of the classes.
func Is(b byte, c Class) bool { return classes[b]&c != 0 }

// ByteAt returns 0 outside the text.
func ByteAt(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// IsAt is [Is] for text[i], and false outside the text.
func IsAt(text []byte, i int, c Class) bool { return Is(ByteAt(text, i), c) }

// OneOf reports whether the byte is among the members.
func OneOf(b byte, members string) bool {
	for i := range len(members) { // They are so few that a call would cost more.
		if members[i] == b {
			return true
		}
	}
	return false
}

// Skip returns the end of the run of class c that starts at i.
func Skip(text []byte, i int, c Class) int {
	for i < len(text) && Is(text[i], c) {
		i++
	}
	return i
}

// SkipUpTo is skip over at most limit bytes.
func SkipUpTo(text []byte, i int, c Class, limit int) int {
	return Skip(text[:min(len(text), i+limit)], i, c)
}

// SkipBack returns the start of the run of class c that ends at i, reading at most limit bytes.
func SkipBack(text []byte, i int, c Class, limit int) int {
	for stop := max(0, i-limit); i > stop && Is(text[i-1], c); {
		i--
	}
	return i
}

// ClassesIn returns every class that occurs in the text.
func ClassesIn(text []byte) Class {
	var all Class
	for _, b := range text {
		all |= classes[b]
	}
	return all
}

// Count counts the bytes of class c.
func Count(text []byte, c Class) int {
	n := 0
	for _, b := range text {
		if Is(b, c) {
			n++
		}
	}
	return n
}

// Only reports whether every byte is of class c.
func Only(text []byte, c Class) bool { return Skip(text, 0, c) == len(text) }

// ToLower lowers a capital, and leaves other bytes alone.
func ToLower(b byte) byte {
	if Is(b, Upper) {
		return b | CaseBit
	}
	return b
}

// FoldByte maps a byte to the automaton's alphabet: one letter case, one digit.
func FoldByte(b byte) byte {
	if Is(b, Digit) {
		return '0'
	}
	return ToLower(b)
}

// HasAt reports whether text spells word, which is in lower case, at i in any case.
func HasAt(text []byte, i int, word string) bool {
	if i < 0 || i+len(word) > len(text) {
		return false
	}
	for j := range len(word) {
		if ToLower(text[i+j]) != word[j] {
			return false
		}
	}
	return true
}

// StartsWord reports whether no word runs into text[i]. The letter of a
// written-out \n, \r or \t belongs to no word.
func StartsWord(text []byte, i int) bool {
	return !IsAt(text, i-1, Alnum) || ByteAt(text, i-2) == '\\' && IsEscapeLetter(text[i-1])
}

// IsEscapeLetter reports whether a backslash before the byte makes it a line break or a tab.
func IsEscapeLetter(b byte) bool { return b == 'n' || b == 'r' || b == 't' }
