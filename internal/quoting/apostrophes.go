package quoting

import (
	"bytes"
	"regexp"
)

var apostrophe, doubledApostrophe, slashedApostrophe = []byte("'"), []byte("''"), []byte(`\'`)

// HasEscapedApostrophes reports whether a value has apostrophes, all doubled or all after its only backslashes.
func HasEscapedApostrophes(value []byte) bool {
	all, backslashes := bytes.Count(value, apostrophe), bytes.Count(value, []byte(`\`))
	return all > 0 && (backslashes == 0 && isDoubled(value, '\'') ||
		backslashes == all && bytes.Count(value, slashedApostrophe) == all)
}

// HasSQLEscapes reports whether a line has apostrophes, all of them doubled as in an SQL string.
func HasSQLEscapes(line []byte) bool {
	return HasEscapedApostrophes(line) && !bytes.ContainsAny(line, "\\\r\n")
}

// Unescaped returns a value that has escaped apostrophes with plain apostrophes.
func Unescaped(value []byte) []byte {
	if bytes.Contains(value, slashedApostrophe) {
		return bytes.ReplaceAll(value, slashedApostrophe, apostrophe)
	}
	return bytes.ReplaceAll(value, doubledApostrophe, apostrophe)
}

// A piece of a file that is sought or put in may stand between quotes that it does not show.
var pieceName = regexp.MustCompile(`^(old|new)(text|str|string|content|value)?$|search|replace|^find|^pattern$`)

// HasLeft reports whether a value has left the single quotes that it stood between, for this place in an
// argument. A statement's quotes count as new ones, which bring their own escapes.
func (p Place) HasLeft(stood Enclosure, argument []byte) bool {
	return stood == SingleQuotes && (p.Enclosure != SingleQuotes || p.syntax == SQL) &&
		!pieceName.MatchString(plainName(argument))
}
