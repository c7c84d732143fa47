package detectors

import (
	"strconv"
	"strings"
)

// issuers lists the ranges of a card number's first four digits, with its lengths.
var issuers = []struct {
	first, last       int
	shortest, longest int
	// major ranges are found even as a bare run of digits of the usual length.
	major bool
}{
	{4000, 4999, 13, 19, true}, {5100, 5599, 16, 16, true}, {2221, 2720, 16, 16, true}, // Visa, Mastercard
	{3400, 3499, 15, 15, true}, {3700, 3799, 15, 15, true}, // American Express
	{6011, 6011, 16, 19, true}, {6440, 6599, 16, 19, true}, // Discover
	{3528, 3589, 16, 19, true}, {3500, 3599, 16, 16, false}, {2131, 2131, 15, 16, false}, {1800, 1800, 15, 16, false}, // JCB
	{3000, 3059, 14, 19, true}, {3600, 3699, 14, 19, true}, {3800, 3999, 14, 19, true}, // Diners
	{6200, 6299, 14, 19, true}, {8100, 8171, 14, 19, false}, // UnionPay
	{2200, 2204, 16, 19, true}, {9792, 9792, 16, 16, false}, // Mir, Troy
	{604, 604, 12, 19, false}, {5000, 5099, 12, 19, false}, {5600, 6999, 12, 19, false}, // Maestro
}

const groupedCard = `\d{4}( \d{4}){3}( \d{3})?|\d{4}(-\d{4}){3}(-\d{3})?|\d{4}(\.\d{4}){3}|\d{4} \d{6} \d{4,5}|\d{4}-\d{6}-\d{4,5}|` +
	`\d{4}( \d{4}){2} \d{1,3}|\d{4}(-\d{4}){2}-\d{1,3}`

var cardShape = mustChoices(`\d{12,19}|` + groupedCard)

func issuerOf(number []byte) (known, major bool) {
	var buffer digitBuffer
	digits := buffer.of(number)
	prefix, length := decimal(digits[:4]), len(digits)
	for _, issuer := range issuers {
		if issuer.first <= prefix && prefix <= issuer.last && issuer.shortest <= length && length <= issuer.longest {
			return true, issuer.major && (length == 16 || length == issuer.shortest && length > 13 && digits[0] == 3 || length == 19 && digits[0] != 3)
		}
	}
	return false, false
}

// readCard tries each way to end the number, as a security code may follow it.
func readCard(text []byte, at int) int {
	if skipUpTo(text, at, digit, 4) != at+4 {
		return 0
	}
	best := 0
	for _, q := range cardShape {
		if end, ok := q.match(text, at); ok && end > best && endsValue(text, end) && luhn(text[at:end]) {
			// The first three groups of a longer number are no card.
			if known, _ := issuerOf(text[at:end]); known && (end-at >= len("3000 000000 0000") && end-at != len("4000 0000 0000 00") || !isAt(text, end+1, digit) || only(text[at:end], digit)) {
				best = end
			}
		}
	}
	return best
}

var readCardGroups = shaped(`\d{4}( \d{4}){3}|\d{4}(-\d{4}){3}|\d{4} \d{6} \d{5}|\d{4}-\d{6}-\d{5}`, func(number []byte) bool {
	_, major := issuerOf(number)
	return major
})

// readAnnouncedCard also takes a number that is grouped as a card is but fails Luhn: one typo away, it gives the card away.
func readAnnouncedCard(text []byte, at int) int {
	if end := readCard(text, at); end > 0 {
		return end
	}
	return readCardGroups(text, at)
}

// readUnlabelledCard is stricter: one in ten long ids passes Luhn.
func readUnlabelledCard(text []byte, at int) int {
	before := byteAt(text, at-1)
	if (before == '/' || before == ' ') && followsCard(text, at-1) {
		before = ','
	}
	if !isAt(text, at, digit) || text[at] < '2' || before == '/' || before == '.' && isAt(text, at-2, alnum) ||
		before == '-' && !isAt(text, at-2, dash) && skipUpTo(text, at, digit, 5) == at+5 ||
		before == ' ' && isAt(text, at+4, blank) && skipBack(text, at-1, digit, 5) == at-5 && !isAt(text, at-6, dash|plusSlash) {
		return 0
	}
	end := readCard(text, at)
	if end == 0 {
		return 0
	}
	if _, major := issuerOf(text[at:end]); !major && count(text[at:end], digit) != 16 || !major && only(text[at:end], digit) {
		return 0
	}
	return end
}

func followsCard(text []byte, end int) bool {
	start := end - len("4000 0000 0000 0000")
	return isAt(text, start, digit) && isAt(text, start+4, blank|dash) && startsValue(text, start) && !isAt(text, start-2, digit) && readCard(text, start) == end
}

// ibanLengths comes from the IBAN registry, release 101.
var ibanLengths = func() map[string]int {
	const registry = `15 NO 16 BE 18 DK FI FK FO GL NL SD 19 MK SI 20 AT BA EE KZ LT LU MN XK 21 CH HR LI LV
		22 BG BH CR DE GB GE IE ME RS VA 23 AE GI IL IQ OM SO TL 24 AD CZ ES MD PK RO SA SE SK TN VG 25 LY PT ST
		26 IS TR 27 BI DJ FR GR IT MC MR SM 28 AL AZ BY CY DO GT HN HU LB NI PL SV 29 BR EG PS QA UA
		30 JO KW MU YE 31 MT SC 32 LC 33 RU`
	lengths, length := map[string]int{}, 0
	for word := range strings.FieldsSeq(registry) {
		if n, err := strconv.Atoi(word); err == nil {
			length = n
		} else {
			lengths[strings.ToLower(word)] = length
		}
	}
	return lengths
}()

func ibanTriggers() []string {
	var triggers []string
	for country := range ibanLengths {
		triggers = append(triggers, country+"00")
	}
	return triggers
}

// readIBANShape reads a country, two digits and the country's length, in groups or not.
func readIBANShape(text []byte, at int) int {
	if !isAt(text, at+2, digit) || !isAt(text, at+3, digit) {
		return 0
	}
	end, left := at, ibanLengths[string([]byte{toLower(text[at]), toLower(text[at+1])})]
	for left > 0 {
		if end > at && isAt(text, end, blank|dash) {
			end++
		}
		next := skipUpTo(text, end, alnum, left)
		if next == end {
			return 0
		}
		end, left = next, left-(next-end)
	}
	if end == at || isAt(text, end, alnum) || count(text[at:end], digit) < 8 {
		return 0
	}
	return end
}

func validIBAN(iban []byte) bool { return remainder97(remainder97(0, iban[4:]), iban[:4]) == 1 }
