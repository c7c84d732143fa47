package quoting

import (
	"bytes"
	"slices"
)

// An Enclosure is a set of the things that can stand around a value. The values are stored.
type Enclosure uint16

// The enclosures: quotes, the separators of a table's cells, and the tags of markup.
const (
	SingleQuotes Enclosure = 1 << iota
	DoubleQuotes
	Backquotes
	Commas
	Semicolons
	Tabs
	Bars
	Tags
	// UnseenQuotes are single ones that the text did not show, such as those on other lines.
	UnseenQuotes
)

// marks are the bytes that have a meaning within each enclosure.
var marks = map[Enclosure]string{
	SingleQuotes: "'\\\r\n", DoubleQuotes: "\"\\\r\n", Backquotes: "`\\",
	Commas: ",\"\r\n", Semicolons: ";\"\r\n", Tabs: "\t\r\n", Bars: "|\r\n", Tags: "<&",
}

var enclosures = [256]Enclosure{
	'\'': SingleQuotes, '"': DoubleQuotes, '`': Backquotes, ',': Commas, ';': Semicolons, '\t': Tabs, '|': Bars,
}

// IsBrokenBy reports whether a value holds a byte that has a meaning within the enclosure.
func (e Enclosure) IsBrokenBy(value []byte) bool { return bytes.ContainsAny(value, marks[e]) }

// BreaksAny reports whether some enclosure is broken by a value.
func BreaksAny(value []byte) bool {
	return slices.ContainsFunc(value, func(b byte) bool { return breaking[b] })
}

var breaking = func() (is [256]bool) {
	for _, b := range []byte("'\"`\\\r\n,;\t|<&") {
		is[b] = true
	}
	return is
}()

// A lineReader follows the quotes of a text in no known language. They do not span lines, and an apostrophe opens none.
type lineReader struct {
	text        []byte
	at, lineEnd int
	// The quotes that were last opened stand at these offsets.
	opener, closer int
	// followsName says that a member's name stands before them.
	followsName bool
}

func (r *lineReader) place(span Span) Place {
	for ; r.at < span.Start; r.at++ {
		if c := r.text[r.at]; (c == '\'' || c == '"' || c == '`') && (r.at > r.closer || r.closer == 0) {
			r.open()
		}
	}
	if r.closer >= span.End {
		enclosure := enclosures[r.text[r.opener]]
		return Place{Enclosure: enclosure, InJSON: enclosure == DoubleQuotes && r.followsName}
	}
	return Place{Enclosure: between(r.text[:span.Start], r.text[span.End:])}
}

func (r *lineReader) open() {
	if r.text[r.at] == '\'' && isApostrophe(r.text[:r.at]) {
		return
	}
	if r.lineEnd <= r.at {
		if r.lineEnd = r.at + bytes.IndexAny(r.text[r.at:], "\r\n"); r.lineEnd < r.at {
			r.lineEnd = len(r.text)
		}
	}
	if r.at > 0 && r.text[r.at-1] == '\\' {
		return
	}
	for i := r.at + 1; i < r.lineEnd; i++ {
		if r.text[i] == r.text[r.at] && r.text[i-1] != '\\' {
			r.opener, r.closer = r.at, i
			r.followsName = bytes.HasSuffix(bytes.TrimRight(r.text[:r.at], " "), []byte(`":`))
			return
		}
	}
}

// isApostrophe reports whether a quote after some text is part of a word. Python and SQL put one letter before
// a string.
func isApostrophe(before []byte) bool {
	inWord := func(back int) bool {
		if len(before) < back {
			return false
		}
		c := before[len(before)-back]
		return c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
	}
	return inWord(1) && (inWord(2) || !bytes.ContainsAny(before[len(before)-1:], "bfruEN"))
}

// between returns what makes a value between two texts a cell or an element.
func between(before, after []byte) Enclosure {
	left, right := byte('\n'), byte('\n')
	if trimmed := bytes.TrimRight(before, " "); bytes.HasSuffix(trimmed, []byte("|")) {
		before, after = trimmed, bytes.TrimLeft(after, " ")
	}
	if len(before) > 0 {
		left = before[len(before)-1]
	}
	if len(after) > 0 && after[0] != '\r' {
		right = after[0]
	}
	const separators = Commas | Semicolons | Tabs | Bars
	switch {
	case left == '>' && right == '<':
		return Tags
	case left == '\n' && (len(after) < 2 || after[1] == ' ' || after[1] == '\n'), left == '\t' && right == '\n':
		return 0 // A greeting, or an indented line.
	case left == '\n':
		return enclosures[right] & separators
	case right == left || right == '\n':
		return enclosures[left] & separators
	}
	return 0
}
