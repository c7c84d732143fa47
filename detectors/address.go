package detectors

import "bytes"

var (
	// streetKinds make a street of a number and capitalised words.
	streetKinds = words(`street st avenue ave road rd boulevard blvd lane ln drive dr court ct place pl terrace parkway pkwy
		highway hwy circle cir square plaza crescent alley way trail turnpike expressway freeway causeway mews gardens
		crossroad crossing`)
	// counted words make a quantity of the number before them: 24 Hour Drive Thru, 500 GB Hard Drive.
	counted = words(`hour hours minute minutes min day days week month year star stars step steps way lane wheel speed inch
		mb gb tb rpm point player pack piece`)
	frenchKinds = words(`rue avenue boulevard bd impasse allée chemin quai`)
	flatFirst   = mustShape(`(Flat|Apartment|Apt\.?|Unit|Suite) \d{1,4}[A-Za-z]?, `)
	quarter     = mustShape(` ([NS][EW]?|[EW])`)
	unit        = mustShape(`\.?,? ((Apt|Apartment|Suite|Ste|Unit|Floor|Flat|APT|STE|UNIT)\.? #?|#)[0-9A-Z-]{1,6}`)
	ordinal     = mustShape(`\d{1,3}(st|nd|rd|th|ST|ND|RD|TH)`)
	postcode    = mustShape(`,? (\d{5}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)`)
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
	if n == 0 {
		return readFrenchStreet(text, at)
	}
	first := skip(text, at, alnum) + 1
	switch word := text[first:nameWordEnd(text, first)]; {
	case n < 2 || byteAt(text, at-1) == ':' && isAt(text, at-2, digit) || hasAt(text, at-len("top "), "top ") && startsWord(text, at-len("top ")):
		return 0
	case kind > 0 && !notInNames.has(word) && !counted.has(word):
		return withStreetTail(text, kind)
	}
	if end = withStreetTail(text, end); !townFollows(text, end) {
		return 0
	}
	return end
}

// findStreet also takes in a flat that stands before the house number.
func findStreet(text []byte, at int) (start, end int, ok bool) {
	if !startsValue(text, at) {
		return 0, 0, false
	}
	if end = readStreet(text, at); end > 0 && hasAt(text, at-len(", "), ", ") {
		start = skipBack(text, skipBack(text, at-len(", "), alnum, 5)-1, letter|dot, len("Apartment"))
		if flatFirst.longest(text, start) == at {
			return start, end, true
		}
	}
	return at, end, end > 0
}

// readFrenchStreet reads "14 rue de la Paix".
func readFrenchStreet(text []byte, at int) int {
	word := skipUpTo(text, at, digit, 4) + 1
	end := skipUpTo(text, word, lower|wide, len("boulevard"))
	if byteAt(text, word-1) != ' ' || !frenchKinds.has(text[word:end]) {
		return 0
	}
	for n := 0; n < 3 && byteAt(text, end) == ' '; n++ {
		if word = end + 1; hasAt(text, word, "l'") || hasAt(text, word, "d'") {
			word += len("l'")
		}
		if end = skipUpTo(text, word, lower, len("des")); end == word {
			return readName(text, word)
		} else if !particles.has(text[word:end]) && !hasAt(text, word, "des") {
			break
		}
	}
	return 0
}

// findGermanStreet reads "Goethestraße 12" outwards from the ß.
func findGermanStreet(text []byte, at int) (start, end int, ok bool) {
	start = skipBack(text, at, letter|wide|dash, maxNameLength)
	if !hasAt(text, at-len("stra"), "stra") || !isCapitalised(text[start:at]) {
		return 0, 0, false
	}
	if start == at-len("Stra") && byteAt(text, start-1) == ' ' { // Berliner Straße
		start = skipBack(text, start-1, letter|wide|dash, maxNameLength)
	}
	end = skipUpTo(text, skipUpTo(text, at+len("ße "), digit, 4), lower, 1)
	return start, end, isCapitalised(text[start:at]) && endsValue(text, end)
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
	// Code has addresses too: calls, sums and comments, and words such as IPv6.
	if call := bytes.IndexByte(value, '('); isAt(value, call-1, letter) || bytes.Contains(value, []byte("//")) || bytes.Contains(value, []byte(" + ")) ||
		all&wide == 0 && !hasNumber(value) {
		return false
	}
	return (!hasAt(value, 0, "0x") && readIPv4(value, 0) == 0 && ipv4Shape.longest(value, 0) == 0) && !hasProse(value)
}

// hasNumber reports whether a word opens with a digit, or with one or two capitals and a digit as a postcode does.
func hasNumber(value []byte) bool {
	for at := 0; at < len(value); at = skip(value, at, alnum) + 1 {
		if isAt(value, skipUpTo(value, at, upper, 2), digit) {
			return true
		}
	}
	return false
}

// isAddressLine is for names that can mean nothing else.
func isAddressLine(value []byte) bool {
	if len(value) > maxAddress || isAbsent(value) || bytes.ContainsAny(value, "<{$_") || hasProse(value) {
		return false
	}
	if hasAt(value, 0, "line ") {
		return false
	}
	for word := range bytes.FieldsSeq(value) {
		if formWords.has(word) {
			return false
		}
	}
	return classesIn(value)&(alnum|wide) != 0
}

var formWords = words(`address string`)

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

var readHouseNumber = shaped(`\d{1,5}[A-Za-z]?([-/]\d{1,4})?`)
