package detectors

import "bytes"

var (
	// streetKinds make a street of a number and capitalised words.
	streetKinds = words(`street st avenue ave road rd boulevard blvd lane ln drive dr court ct place pl terrace parkway pkwy
		highway hwy circle cir square plaza crescent alley way trail turnpike expressway freeway causeway mews gardens`)
	quarter  = mustShape(` ([NS][EW]?|[EW])`)
	unit     = mustShape(`\.?,? ((Apt|Apartment|Suite|Ste|Unit|Floor|Flat|APT|STE|UNIT)\.? #?|#)[0-9A-Z-]{1,6}`)
	ordinal  = mustShape(`\d{1,3}(st|nd|rd|th|ST|ND|RD|TH)`)
	postcode = mustShape(`,? (\d{5}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)`)
)

const (
	maxStreetWords = 5
	maxAddress     = 200
)

// streetWords reads a house number and the capitalised words after it. kind is
// the end of the last word that names a kind of street, or 0.
func streetWords(text []byte, at int) (end, kind, n int) {
	next := skipUpTo(text, at, digit, 6)
	if next == at {
		return 0, 0, 0
	}
	for next = skipUpTo(text, next, upper, 1); n < maxStreetWords && byteAt(text, next) == ' '; n++ {
		start := next + 1
		if isAt(text, start, upper) {
			next = nameWordEnd(text, start)
		} else if next = ordinal.longest(text, start); next == 0 {
			break
		}
		if isAt(text, next, identifier) {
			break
		}
		if end = next; n > 0 && streetKinds.has(text[start:end]) {
			kind = end
		}
		if end-start == 1 && isAt(text, next, dot) { // N. Main
			next++
		}
	}
	return end, kind, n
}

func withStreetTail(text []byte, end int) int {
	for _, tail := range []*shape{quarter, unit} {
		if next := tail.longest(text, end); next > 0 && !isAt(text, next, alnum) {
			end = next
		}
	}
	return end
}

// readStreet reads an unlabelled street: one of a known kind, or one that a town and a postcode follow.
func readStreet(text []byte, at int) int {
	end, kind, n := streetWords(text, at)
	switch {
	case n < 2 || byteAt(text, at-1) == ':' && isAt(text, at-2, digit):
		return 0
	case kind > 0 && !notInNames.has(text[skip(text, at, alnum)+1:nameWordEnd(text, skip(text, at, alnum)+1)]):
		return withStreetTail(text, kind)
	}
	if end = withStreetTail(text, end); !townFollows(text, end) {
		return 0
	}
	return end
}

// townFollows recognises ", Springfield, Illinois 62704".
func townFollows(text []byte, at int) bool {
	if byteAt(text, at) != ',' {
		return false
	}
	for range maxNameWords {
		if byteAt(text, at) == ',' {
			at++
		}
		if byteAt(text, at) != ' ' || !isAt(text, at+1, upper) {
			return false
		}
		at = nameWordEnd(text, at+1)
		if end := postcode.longest(text, at); end > 0 {
			return !isAt(text, end, alnum)
		}
	}
	return false
}

// readAnnouncedStreet reads a street of any kind after a cue.
func readAnnouncedStreet(text []byte, at int) int {
	if end, _, n := streetWords(text, at); n >= 2 {
		return max(withStreetTail(text, end), readStreet(text, at))
	}
	return 0
}

func followsHouseNumber(text []byte, at int) bool {
	word := skipBack(text, at-1, letter, maxNameLength)
	return isAt(text, word, upper) && isAt(text, word-2, digit)
}

// isAddress accepts a postal address, and no network, mail or wallet address.
func isAddress(value []byte) bool {
	all := classesIn(value)
	if len(value) > maxAddress || all&(letter|wide) == 0 || all&(space|wide) == 0 || bytes.ContainsAny(value, "@=<{$_") || bytes.Contains(value, []byte("://")) {
		return false
	}
	if all&digit == 0 {
		return streetKinds.has(value[bytes.LastIndexByte(value, ' ')+1:]) && isAddressLine(value)
	}
	return (!hasAt(value, 0, "0x") && readIPv4(value, 0) == 0 && ipv4Shape.longest(value, 0) == 0) && !hasProse(value)
}

// isAddressLine is for names that can mean nothing else.
func isAddressLine(value []byte) bool {
	if len(value) > maxAddress || isAbsent(value) || bytes.ContainsAny(value, "<{$_") || hasProse(value) {
		return false
	}
	for word := range bytes.FieldsSeq(value) {
		if formWords.has(word) {
			return false
		}
	}
	return classesIn(value)&(alnum|wide) != 0
}

var formWords = words(`address string line`)

// readAddress reads a labelled address, to the end of its line or the next label.
func readAddress(text []byte, at int) int {
	if !isAt(text, at, digit|upper|wide) {
		return 0
	}
	end, lastBreak := at, 0
	for ; end < min(len(text), at+maxAddress) && !is(text[end], lineBreak) && !oneOf(text[end], "\"|;<}\\\t"); end++ {
		b := text[end]
		if b == ',' || b == ' ' && (byteAt(text, end+1) == ' ' || byteAt(text, end+1) == '/' || lastBreak == 0 || text[lastBreak] != ',' || end-lastBreak > maxPadding) {
			lastBreak = end
		}
		if b == ':' || b == '=' || b == '@' {
			end = max(at, lastBreak)
			break
		}
		if b == '.' && isAt(text, end+1, space) && end-skipBack(text, end, alnum, 5) > len("Blvd") || hasAt(text, end, " / ") || hasAt(text, end, "  ") {
			break
		}
	}
	end = skipBack(text, end, blank|dot, end-at)
	if end-at < len("1 A St") || !isAddress(text[at:end]) {
		return readAnnouncedStreet(text, at)
	}
	return end
}
