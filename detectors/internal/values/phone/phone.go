// Package phone reads phone numbers.
package phone

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/date"
	"github.com/hushproc/hushproc/detectors/internal/values/network"
)

const (
	minPhoneDigits = 7
	maxPhoneDigits = 15
	// Most numbers are whole at this many digits, and few are longer than longestUsual.
	wholeNumber  = 10
	longestUsual = 13
)

var phoneExtension = match.MustShape(` ?(x|ext\.? ?)\d{1,6}`)

// The smallest countries, such as Greenland, need only six digits.
var threePairs = match.MustShape(`\d\d \d\d \d\d`)

// readDigits reads groups of digits, and returns their end and number.
func readDigits(text []byte, at int) (end, total int) {
	i := skipPlus(text, at)
	for spaced, punctuated, slashed := false, false, false; ; {
		if opensBracketedGroup(text, i) {
			i++
		}
		next := ascii.SkipUpTo(text, i, ascii.Digit, maxPhoneDigits+1)
		couldBeOver := spaced && total >= wholeNumber
		if next == i || couldBeOver && (punctuated || startsSomethingElse(text, at, i, next, total)) {
			break
		}
		end, total, i = next, total+next-i, next
		if total > maxPhoneDigits {
			return 0, 0
		}
		if ascii.ByteAt(text, i) == ')' {
			i++
		}
		separator := ascii.ByteAt(text, i)
		if spaced = separator == ' '; spaced || ascii.Is(separator, ascii.Dash|ascii.Dot) {
			punctuated = !spaced
			i++
		}
		// German style sets the area code off with a slash.
		if ascii.ByteAt(text, i) == '/' && isAreaCode(text[at], total) && !slashed {
			i, slashed = ascii.SkipUpTo(text, i+1, ascii.Blank, 1), true
		}
	}
	return end, total
}

func isAreaCode(first byte, digits int) bool {
	return ascii.OneOf(first, "0+") && 3 <= digits && digits <= 6
}

// skipPlus passes over what opens an international number: +, (+ or 00.
func skipPlus(text []byte, at int) int {
	if opensBracketedCountryCode(text, at) {
		at++
	}
	if ascii.ByteAt(text, at) == '+' {
		at++
	}
	if opensWithExitCode(text, at) {
		at += len("00")
	}
	return at
}

func opensBracketedCountryCode(text []byte, at int) bool {
	return ascii.HasAt(text, at, "(+") && ascii.ByteAt(text, ascii.SkipUpTo(text, at+2, ascii.Digit, 3)) == ')'
}

func opensWithExitCode(text []byte, at int) bool {
	return ascii.HasAt(text, at, "00") && ascii.IsAt(text, at+2, ascii.Digit) && text[at+2] != '0'
}

func opensBracketedGroup(text []byte, at int) bool {
	return ascii.ByteAt(text, at) == '(' && ascii.ByteAt(text, ascii.SkipUpTo(text, at+1, ascii.Digit, 5)) == ')'
}

// startsSomethingElse reports whether the group text[start:end], which stands a space after the total digits of
// the number at text[at], is more likely a date, a count or another number than the rest of this one.
func startsSomethingElse(text []byte, at, start, end, total int) bool {
	isTime, makesItTooLong := ascii.ByteAt(text, end) == ':', total+end-start > longestUsual
	if isTime || makesItTooLong || total == wholeNumber {
		return isTime || makesItTooLong
	}
	isCount, numberIsNorthAmerican := end-start == 1, text[at+1] == '1'
	return isCount || numberIsNorthAmerican || ascii.IsAt(text, end, ascii.Letter|ascii.Dash|ascii.PlusSlash|ascii.Wide)
}

// endPhone takes in an extension, and returns 0 if a longer id goes on. "-Fax" is no part of one.
func endPhone(text []byte, end int) int {
	if ascii.IsAt(text, end, ascii.Blank|ascii.Lower) {
		end = max(end, phoneExtension.Longest(text, end))
	}
	if !ascii.EndsValue(text, end) && !labelAfter(text, end) {
		return 0
	}
	return end
}

// Read reads a number that a label has announced, in any country's style.
func Read(text []byte, at int) int {
	end, total := readDigits(text, at)
	if total < minPhoneDigits && (end == 0 || threePairs.Longest(text, at) != end) {
		return 0
	}
	number := text[at:end]
	isDate := total <= len("20000101") && len(number) >= total+len("--") && date.Is(number)
	isAmount := number[0] != '0' && ascii.IsAmount(number)
	isIPAddress := ascii.Count(number, ascii.Dot) == 3 && network.ReadIPv4(text, at) == end
	if isDate || isAmount || isIPAddress {
		return 0
	}
	return endPhone(text, end)
}

// ReadGrouped is for weak cues, after which a bare run of digits could be anything.
func ReadGrouped(text []byte, at int) int {
	end := Read(text, at)
	if end == 0 || isBareRun(text[at:end]) || isTooShort(text[at:end]) || date.Read(text, at) > 0 {
		return 0
	}
	return end
}

// isBareRun recognises digits with no groups, unless they are a whole number with its leading 0.
func isBareRun(number []byte) bool {
	return ascii.Only(number, ascii.Digit) && (number[0] != '0' || len(number) < wholeNumber)
}

// isTooShort lets only a North American local number do without an area code.
func isTooShort(number []byte) bool {
	return ascii.Count(number, ascii.Digit) < 9 && len(number) != len("555-0123")
}

// ReadAfterAt reads the ten bare digits of "call the office at 4155550132".
func ReadAfterAt(text []byte, at int) int {
	end := ascii.SkipUpTo(text, at, ascii.Digit, wholeNumber)
	if end-at != wholeNumber {
		return 0
	}
	if couldBeUnixTime := text[at] < '2'; couldBeUnixTime || !followsAtOrOn(text, at) {
		return 0
	}
	return endPhone(text, end)
}

func followsAtOrOn(text []byte, at int) bool {
	return ascii.HasAt(text, at-len(" at "), " at ") || ascii.HasAt(text, at-len(" on "), " on ")
}

// ReadInternational reads a number that opens with + and a country code.
func ReadInternational(text []byte, at int) int {
	end, total := readDigits(text, at)
	if total < 9 {
		return 0
	}
	number := bytes.TrimLeft(text[at:end], "(+")
	if !fitsCountryCode(number, total) || isCoordinate(number) || isSignedCount(number) || isDateInDiff(number) {
		return 0
	}
	return endPhone(text, end)
}

// fitsCountryCode knows that no code opens with 0, and that ten digits follow the codes 1 and 7.
func fitsCountryCode(number []byte, digits int) bool {
	return number[0] != '0' && (!ascii.OneOf(number[0], "17") || digits == 1+wholeNumber)
}

// isCoordinate recognises +37.7749295, but not WHOIS's +1.2025550123.
func isCoordinate(number []byte) bool { return ascii.IsAmount(number) && !ascii.HasAt(number, 0, "1.") }

func isSignedCount(number []byte) bool {
	hasUsualLength := wholeNumber <= len(number) && len(number) <= longestUsual
	return ascii.Only(number, ascii.Digit) && (!hasUsualLength || bytes.HasSuffix(number, []byte("000000")))
}

func isDateInDiff(number []byte) bool {
	return !ascii.Only(number, ascii.Digit) && date.Read(number, 0) > 0
}

// National finds numbers written in one of the given national styles.
func National(expr string) rule.Format {
	s := match.MustShape(expr)
	var triggers []string
	for _, q := range match.MustAlternatives(expr) {
		openings, _ := q.Triggers()
		triggers = append(triggers, openings...)
	}
	return rule.Format{Triggers: triggers, UnlessOpaque: true, Find: rule.From(func(text []byte, at int) int {
		end := s.Longest(text, at)
		if end == 0 || IsInNumberRow(text, at, end) {
			return 0
		}
		return endPhone(text, end)
	})}
}

// IsInNumberRow recognises a part of a longer row of numbers that spaces keep apart.
func IsInNumberRow(text []byte, start, end int) bool {
	isSpaced := ascii.Only(text[start:end], ascii.Digit|ascii.Blank) && ascii.Count(text[start:end], ascii.Blank) > 0
	followsNumber := ascii.ByteAt(text, start-1) == ' ' && ascii.IsAt(text, start-2, ascii.Digit)
	precedesNumber := ascii.ByteAt(text, end) == ' ' && ascii.IsAt(text, end+1, ascii.Digit)
	return isSpaced && (followsNumber || precedesNumber)
}

// ReadKorean leaves alone the eight-digit numbers of businesses.
func ReadKorean(text []byte, at int) int {
	if end := Read(text, at); end > 0 && !isKoreanServiceNumber(text[at:end]) {
		return end
	}
	return 0
}

func isKoreanServiceNumber(number []byte) bool {
	return number[0] == '1' && ascii.Count(number, ascii.Digit) == len("15881234")
}
