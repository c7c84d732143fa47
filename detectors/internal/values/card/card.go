// Package card reads payment card numbers and IBANs.
package card

import (
	"cmp"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/checksum"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/sentence"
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
	{3528, 3589, 16, 19, true}, {3500, 3599, 16, 16, false}, // JCB
	{2131, 2131, 15, 16, false}, {1800, 1800, 15, 16, false}, // JCB's old ranges
	{3000, 3059, 14, 19, true}, {3600, 3699, 14, 19, true}, {3800, 3999, 14, 19, true}, // Diners
	{6200, 6299, 14, 19, true}, {8100, 8171, 14, 19, false}, // UnionPay
	{2200, 2204, 16, 19, true}, {8200, 8299, 16, 16, false}, {8600, 8600, 16, 16, false}, // Mir, RuPay, Uzcard
	// National schemes, such as Korea's and Troy.
	{9000, 9999, 16, 16, false},
	{604, 604, 12, 19, false}, {5000, 5099, 12, 19, false}, {5600, 6999, 12, 19, false}, // Maestro
}

// Grouped is the shape of a card number that is written in groups.
const Grouped = `\d{4}( \d{4}){3}( \d{3})?|\d{4}(-\d{4}){3}(-\d{3})?|\d{4}(\.\d{4}){3}|\d{4} \d{6} \d{4,5}|` +
	`\d{4}-\d{6}-\d{4,5}|` +
	`\d{4}( \d{4}){2} \d{1,3}|\d{4}(-\d{4}){2}-\d{1,3}`

var groupings = match.MustAlternatives(Grouped)

// A standing says how surely a number's first digits and length are a card's.
type standing int

const (
	unlisted standing = iota
	rare
	// A common card is found even as a bare run of digits.
	common
)

func standingOf(number []byte) standing {
	var buffer checksum.DigitBuffer
	digits := buffer.Of(number)
	prefix, length := checksum.Decimal(digits[:4]), len(digits)
	for _, issuer := range issuers {
		if prefix < issuer.first || issuer.last < prefix || length < issuer.shortest || issuer.longest < length {
			continue
		}
		isTravelCard := digits[0] == 3 // American Express and Diners are shorter than the rest
		hasUsualLength := length == 16 || isTravelCard && length == issuer.shortest || !isTravelCard && length == 19
		if issuer.major && hasUsualLength {
			return common
		}
		return rare
	}
	return unlisted
}

// readLuhn tries each way to end a number that passes Luhn, as a security code may follow it.
func readLuhn(text []byte, at int) (best int) {
	const group, shortest, longest = 4, 12, 19
	if end := ascii.SkipUpTo(text, at, ascii.Digit, longest); end-at != group {
		if end-at < shortest || !ascii.EndsValue(text, end) || !checksum.Luhn(text[at:end]) {
			return 0
		}
		return end
	}
	for _, q := range groupings {
		end, ok := q.Match(text, at)
		if !ok || end <= best || !ascii.EndsValue(text, end) || !checksum.Luhn(text[at:end]) ||
			isCutShort(text, at, end) {
			continue
		}
		if best == 0 || standingOf(text[at:end]) >= min(rare, standingOf(text[at:best])) {
			best = end
		}
	}
	return best
}

// isCutShort recognises the first groups of a longer number. Only a whole card is followed by a code or a date.
func isCutShort(text []byte, at, end int) bool {
	if ascii.Only(text[at:end], ascii.Digit) || !ascii.IsAt(text, end+1, ascii.Digit) {
		return false
	}
	isWhole := end-at >= len("3000 000000 0000") && end-at != len("4000 0000 0000 00")
	anotherGroupFollows := text[end] == text[at+4] && ascii.SkipUpTo(text, end+1, ascii.Digit, 5) == end+5
	return !isWhole || anotherGroupFollows && standingOf(text[at:end]) != common
}

var (
	readUsualGroups = rule.Shaped(`\d{4}( \d{4}){3}|\d{4}(-\d{4}){3}|\d{4} \d{6} \d{5}|\d{4}-\d{6}-\d{5}`)
	// Times since 1970, times in digits, and rows of years.
	times = match.MustShape(`1[4-9]\d{11}(\d{3}){0,2}|20[0-3]\d[01]\d[0-3]\d{5,11}|(19|20)\d\d([ -](19|20)\d\d){3}`)
)

func isTime(number []byte) bool { return times.Longest(number, 0) == len(number) }

// ReadAnnounced reads a number after a word such as "card", whoever issued it. It also takes one that is
// grouped as a card is but fails Luhn: one typo away, it gives the card away.
func ReadAnnounced(text []byte, at int) int {
	end := readLuhn(text, at)
	if end > 0 && standingOf(text[at:end]) != unlisted {
		return end
	}
	if end == 0 || !isAnyIssuers(text[at:end]) {
		end = readUsualGroups(text, at)
	}
	if end == 0 || isTime(text[at:end]) || isCutShort(text, at, end) || continuesSomething(text, at) {
		return 0
	}
	if topicOf(sentence.Before(text, at)) == otherTopic {
		return 0
	}
	return end
}

// isAnyIssuers leaves out what passes Luhn by chance: times, and the 12 or 13 digits of parcels and barcodes.
func isAnyIssuers(number []byte) bool { return len(number) > len("4006381333931") && !isTime(number) }

// ReadUnlabelled is stricter, since one in ten long ids passes Luhn: a rare issuer's number must be
// grouped as a card is, or stand in a sentence about a card.
func ReadUnlabelled(text []byte, at int) int {
	if !ascii.IsAt(text, at, ascii.Digit) || continuesSomething(text, at) && !followsCard(text, at-1) {
		return 0
	}
	end := readLuhn(text, at)
	if end == 0 {
		return 0
	}
	number := text[at:end]
	isGroupedAsCard := text[at] >= '2' && len(number) == len("4000 0000 0000 0000") && !ascii.Only(number, ascii.Digit)
	switch standing := standingOf(number); {
	case standing == common, standing == rare && isGroupedAsCard:
		return end
	case (standing == rare || isAnyIssuers(number)) && isSpokenOf(text, at, end):
		return end
	}
	return 0
}

// continuesSomething recognises the end of a path or a dotted name, a negative number, and a later group of a row.
func continuesSomething(text []byte, at int) bool {
	switch ascii.ByteAt(text, at-1) {
	case '/':
		return true
	case '.':
		return ascii.IsAt(text, at-2, ascii.Alnum)
	case '-':
		return !ascii.IsAt(text, at-2, ascii.Dash) && ascii.SkipUpTo(text, at, ascii.Digit, 5) == at+5
	case ' ':
		followsGroup := ascii.SkipBack(text, at-1, ascii.Digit, 5) == at-5
		followsDate := ascii.IsAt(text, at-6, ascii.Dash|ascii.PlusSlash)
		return followsGroup && !followsDate && ascii.IsAt(text, at+4, ascii.Blank)
	}
	return false
}

// followsCard reports whether another card ends at the space or slash text[end].
func followsCard(text []byte, end int) bool {
	start := end - len("4000 0000 0000 0000")
	isGrouped := ascii.IsAt(text, start, ascii.Digit) && ascii.IsAt(text, start+4, ascii.Blank|ascii.Dash)
	opensRow := ascii.StartsValue(text, start) && !ascii.IsAt(text, start-2, ascii.Digit)
	return ascii.OneOf(text[end], " /") && isGrouped && opensRow && readLuhn(text, start) == end &&
		standingOf(text[start:end]) != unlisted
}

var cardWords = sentence.NewVocabulary("card_words")

// A topic is what the nearest telling word says that a number is.
type topic int

const (
	noTopic topic = iota
	cardTopic
	otherTopic
)

func topicOf(words sentence.Words) topic {
	for word := words.Next(); word != nil; word = words.Next() {
		switch {
		case cardWords.Has(word):
			return cardTopic
		case sentence.NamesOtherNumber(word):
			return otherTopic
		}
	}
	return noTopic
}

func isSpokenOf(text []byte, start, end int) bool {
	return cmp.Or(topicOf(sentence.Before(text, start)), topicOf(sentence.After(text, end))) == cardTopic
}
