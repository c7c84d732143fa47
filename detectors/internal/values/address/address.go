// Package address reads street addresses.
package address

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/network"
	"github.com/hushproc/hushproc/detectors/internal/values/person"
)

var (
	// streetKinds make a street of a number and capitalised words.
	streetKinds = language.Words("street_kinds")
	// counted words make a quantity of the number before them: 24 Hour Drive Thru, 500 GB Hard Drive.
	counted     = language.Words("counted")
	frenchKinds = language.Words("leading_street_kinds")
	flatFirst   = match.MustShape(`(Flat|Apartment|Apt\.?|Unit|Suite) \d{1,4}[A-Za-z]?, `)
	quarter     = match.MustShape(` ([NS][EW]?|[EW])`)
	unit        = match.MustShape(
		`\.?,? ((Apt|Apartment|Suite|Ste|Unit|Floor|Flat|APT|STE|UNIT)\.? #?|#)[0-9A-Z-]{1,6}`)
	ordinal  = match.MustShape(`\d{1,3}(st|nd|rd|th|ST|ND|RD|TH)`)
	postcode = match.MustShape(`,? (\d{5}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)`)
)

const (
	maxStreetWords = 5
	maxLength      = 200
)

// streetWords reads a house number and the capitalised words after it. kind is
// the end of the last word that names a kind of street, or 0.
func streetWords(text []byte, at int) (end, kind, n int) {
	next := ascii.SkipUpTo(text, at, ascii.Digit, 6)
	if next == at {
		return 0, 0, 0
	}
	for next = ascii.SkipUpTo(text, next, ascii.Upper, 1); n < maxStreetWords && ascii.ByteAt(text, next) == ' '; n++ {
		start := next + 1
		if ascii.IsAt(text, start, ascii.Upper) {
			next = person.WordEnd(text, start)
		} else if !ascii.IsAt(text, ascii.SkipUpTo(text, start, ascii.Digit, 3), ascii.Letter) {
			break // Rows of numbers are common, and need no closer look.
		} else if next = ordinal.Longest(text, start); next == 0 {
			break
		}
		if ascii.IsAt(text, next, ascii.Identifier) {
			break
		}
		if end = next; n > 0 && streetKinds.Has(text[start:end]) {
			kind = end
		}
		if end-start == 1 && ascii.IsAt(text, next, ascii.Dot) { // N. Main
			next++
		}
	}
	return end, kind, n
}

func withStreetTail(text []byte, end int) int {
	for _, tail := range []*match.Shape{quarter, unit} {
		if next := tail.Longest(text, end); next > 0 && !ascii.IsAt(text, next, ascii.Alnum) {
			end = next
		}
	}
	return end
}

// readStreet reads an unlabelled street: one of a known kind, or one that a town and a postcode follow.
func readStreet(text []byte, at int) int {
	end, kind, n := streetWords(text, at)
	if n == 0 {
		return readFrenchStreet(text, at)
	}
	first := ascii.Skip(text, at, ascii.Alnum) + 1
	switch word := text[first:person.WordEnd(text, first)]; {
	case n < 2 || ascii.ByteAt(text, at-1) == ':' && ascii.IsAt(text, at-2, ascii.Digit) || IsNumberOfPart(text, at):
		return 0
	case kind > 0 && !person.NotInNames.Has(word) && !counted.Has(word):
		return withStreetTail(text, kind)
	}
	if end = withStreetTail(text, end); !townFollows(text, end) {
		return 0
	}
	return end
}

var numberedParts = ascii.NewWordSet("top chapter section article step page figure table version")

// IsNumberOfPart reports whether the word before text[at] makes that number no house's: "Chapter 11 Bankruptcy Court".
func IsNumberOfPart(text []byte, at int) bool {
	return ascii.ByteAt(text, at-1) == ' ' && ascii.IsAt(text, at, ascii.Digit) &&
		numberedParts.Has(text[ascii.SkipBack(text, at-1, ascii.Letter, ascii.MaxPadding):at-1])
}

// FindStreet also takes in a flat that stands before the house number.
func FindStreet(text []byte, at int) (start, end int, ok bool) {
	if !ascii.StartsValue(text, at) {
		return 0, 0, false
	}
	if end = readStreet(text, at); end > 0 && ascii.HasAt(text, at-len(", "), ", ") {
		start = ascii.SkipBack(text, ascii.SkipBack(text, at-len(", "), ascii.Alnum, 5)-1, ascii.Letter|ascii.Dot,
			len("Apartment"))
		if flatFirst.Longest(text, start) == at {
			return start, end, true
		}
	}
	return at, end, end > 0
}

// readFrenchStreet reads "14 rue de la Paix".
func readFrenchStreet(text []byte, at int) int {
	word := ascii.SkipUpTo(text, at, ascii.Digit, 4) + 1
	end := ascii.SkipUpTo(text, word, ascii.Lower|ascii.Wide, len("boulevard"))
	if ascii.ByteAt(text, word-1) != ' ' || !frenchKinds.Has(text[word:end]) {
		return 0
	}
	for n := 0; n < 3 && ascii.ByteAt(text, end) == ' '; n++ {
		if word = end + 1; ascii.HasAt(text, word, "l'") || ascii.HasAt(text, word, "d'") {
			word += len("l'")
		}
		if end = ascii.SkipUpTo(text, word, ascii.Lower, len("des")); end == word {
			return person.ReadName(text, word)
		} else if !person.Particles.Has(text[word:end]) && !ascii.HasAt(text, word, "des") {
			break
		}
	}
	return 0
}

// FindGermanStreet reads "Goethestraße 12" outwards from the ß.
func FindGermanStreet(text []byte, at int) (start, end int, ok bool) {
	start = ascii.SkipBack(text, at, ascii.Letter|ascii.Wide|ascii.Dash, ascii.MaxNameLength)
	if !ascii.HasAt(text, at-len("stra"), "stra") || !person.IsCapitalised(text[start:at]) {
		return 0, 0, false
	}
	if start == at-len("Stra") && ascii.ByteAt(text, start-1) == ' ' { // Berliner Straße
		start = ascii.SkipBack(text, start-1, ascii.Letter|ascii.Wide|ascii.Dash, ascii.MaxNameLength)
	}
	end = ascii.SkipUpTo(text, ascii.SkipUpTo(text, at+len("ße "), ascii.Digit, 4), ascii.Lower, 1)
	return start, end, person.IsCapitalised(text[start:at]) && ascii.EndsValue(text, end)
}

// townFollows recognises ", Springfield, Illinois 62704".
func townFollows(text []byte, at int) bool {
	if ascii.ByteAt(text, at) != ',' {
		return false
	}
	for range person.MaxNameWords {
		if ascii.ByteAt(text, at) == ',' {
			at++
		}
		if ascii.ByteAt(text, at) != ' ' || !ascii.IsAt(text, at+1, ascii.Upper) {
			return false
		}
		at = person.WordEnd(text, at+1)
		if end := postcode.Longest(text, at); end > 0 {
			return !ascii.IsAt(text, end, ascii.Alnum)
		}
	}
	return false
}

// ReadAnnouncedStreet reads a street of any kind after a cue.
func ReadAnnouncedStreet(text []byte, at int) int {
	if end, _, n := streetWords(text, at); n >= 2 {
		return max(withStreetTail(text, end), readStreet(text, at))
	}
	return 0
}

// Is accepts a postal address, and no network, mail or wallet address.
func Is(value []byte) bool {
	all := ascii.ClassesIn(value)
	if len(value) > maxLength || all&(ascii.Letter|ascii.Wide) == 0 || all&(ascii.Space|ascii.Wide) == 0 ||
		bytes.ContainsAny(value, "@=<{$_") || bytes.Contains(value, []byte("://")) {
		return false
	}
	if all&ascii.Digit == 0 {
		return streetKinds.Has(value[bytes.LastIndexByte(value, ' ')+1:]) && IsLine(value)
	}
	if unit := ascii.Skip(value, 0, ascii.Digit) + 1; unit > 1 && unit < len(value) &&
		counted.Has(value[unit:ascii.Skip(value, unit, ascii.Lower)]) { // 20 bytes
		return false
	}
	// Code has addresses too: calls, sums and comments, and words such as IPv6.
	if call := bytes.IndexByte(value, '('); ascii.IsAt(value, call-1, ascii.Letter) ||
		bytes.Contains(value, []byte("//")) || bytes.Contains(value, []byte(" + ")) ||
		all&ascii.Wide == 0 && !hasNumber(value) {
		return false
	}
	return (!ascii.HasAt(value, 0, "0x") && network.ReadIPv4(value, 0) == 0 &&
		network.IPv4Shape.Longest(value, 0) == 0) &&
		!language.HasProse(value)
}

// hasNumber reports whether a word opens with a digit, or with one or two capitals and a digit as a postcode does.
func hasNumber(value []byte) bool {
	for at := 0; at < len(value); at = ascii.Skip(value, at, ascii.Alnum) + 1 {
		if ascii.IsAt(value, ascii.SkipUpTo(value, at, ascii.Upper, 2), ascii.Digit) {
			return true
		}
	}
	return false
}

// IsLine is for names that can mean nothing else.
func IsLine(value []byte) bool {
	if len(value) > maxLength || language.IsAbsent(value) || bytes.ContainsAny(value, "<{$_") ||
		language.HasProse(value) {
		return false
	}
	if ascii.HasAt(value, 0, "line ") {
		return false
	}
	for word := range bytes.FieldsSeq(value) {
		if formWords.Has(word) {
			return false
		}
	}
	return ascii.ClassesIn(value)&(ascii.Alnum|ascii.Wide) != 0
}

var formWords = language.Words("address_captions")

// Read reads a labelled address, to the end of its line or the next label.
func Read(text []byte, at int) int {
	if !ascii.IsAt(text, at, ascii.Digit|ascii.Upper|ascii.Wide) {
		return 0
	}
	end, lastBreak := at, 0
	for ; end < min(len(text), at+maxLength) && !ascii.Is(text[end], ascii.LineBreak) &&
		!ascii.OneOf(text[end], "\"|;<}\\\t"); end++ {
		b := text[end]
		if b == ',' || b == ' ' &&
			(ascii.ByteAt(text, end+1) == ' ' || ascii.ByteAt(text, end+1) == '/' || lastBreak == 0 ||
				text[lastBreak] != ',' ||
				end-lastBreak > ascii.MaxPadding) {
			lastBreak = end
		}
		if b == ':' || b == '=' || b == '@' {
			end = max(at, lastBreak)
			break
		}
		if b == '.' && ascii.IsAt(text, end+1, ascii.Space) &&
			end-ascii.SkipBack(text, end, ascii.Alnum, 5) > len("Blvd") ||
			ascii.HasAt(text, end, " / ") || ascii.HasAt(text, end, "  ") || ascii.HasAt(text, end, "。") {
			break
		}
	}
	end = ascii.SkipBack(text, end, ascii.Blank|ascii.Dot, end-at)
	if end-at < len("1 A St") || !Is(text[at:end]) {
		return ReadAnnouncedStreet(text, at)
	}
	return end
}

// ReadHouseNumber reads 12, 12B or 6-50.
var ReadHouseNumber = rule.Shaped(`\d{1,5}[A-Za-z]?([-/]\d{1,4})?`)
