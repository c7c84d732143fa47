package detectors

import "bytes"

const (
	minPhoneDigits = 7
	maxPhoneDigits = 15
)

var phoneExtension = mustShape(` ?(x|ext\.? ?)\d{1,6}`)

// readPhoneDigits reads groups of digits, and returns their end and number.
func readPhoneDigits(text []byte, at int) (end, total int) {
	i := at
	if hasAt(text, i, "(+") && byteAt(text, skipUpTo(text, i+2, digit, 3)) == ')' {
		i++
	}
	if byteAt(text, i) == '+' {
		i++
	}
	if hasAt(text, i, "00") && isAt(text, i+2, digit) && text[i+2] != '0' { // stands for the plus
		i += len("00")
	}
	for spaced, punctuated, slashed := false, false, false; ; {
		if byteAt(text, i) == '(' && byteAt(text, skipUpTo(text, i+1, digit, 5)) == ')' {
			i++
		}
		next := skipUpTo(text, i, digit, maxPhoneDigits+1)
		// Past a whole number, a space more likely starts a date, a count or another number.
		complete := total >= 10 && (punctuated || total+next-i > 13 || total >= 11 && (next-i == 1 || text[at+1] == '1') ||
			isAt(text, next, letter|dash|plusSlash|wide) && total >= 11 || byteAt(text, next) == ':')
		if next == i || spaced && complete {
			break
		}
		end, total, i = next, total+next-i, next
		if total > maxPhoneDigits {
			return 0, 0
		}
		if byteAt(text, i) == ')' {
			i++
		}
		separator := byteAt(text, i)
		if spaced = separator == ' '; spaced || is(separator, dash|dot) {
			punctuated = !spaced
			i++
		}
		// German style sets the area code off with a slash.
		if byteAt(text, i) == '/' && !slashed && 3 <= total && total <= 6 && oneOf(text[at], "0+") {
			i, slashed = skipUpTo(text, i+1, blank, 1), true
		}
	}
	return end, total
}

// endPhone takes in an extension, and returns 0 if a longer id goes on.
func endPhone(text []byte, end int) int {
	if isAt(text, end, blank|lower) {
		end = max(end, phoneExtension.longest(text, end))
	}
	if !endsValue(text, end) {
		return 0
	}
	return end
}

// readPhone reads a number that a label has announced, in any country's style.
func readPhone(text []byte, at int) int {
	end, total := readPhoneDigits(text, at)
	if total < minPhoneDigits || isDate(text[at:end]) && total <= 8 && !only(text[at:end], digit) || isAmount(text[at:end]) && text[at] != '0' ||
		count(text[at:end], dot) == 3 && readIPv4(text, at) == end {
		return 0
	}
	return endPhone(text, end)
}

// readGroupedPhone is for weak cues, after which a bare run of digits could be anything.
func readGroupedPhone(text []byte, at int) int {
	end := readPhone(text, at)
	if end == 0 || only(text[at:end], digit) && (text[at] != '0' || end-at < 10) || count(text[at:end], digit) < 9 && end-at != len("555-0123") || readDate(text, at) > 0 {
		return 0
	}
	return end
}

// readPhoneAfterAt reads the ten bare digits of "call the office at 4155550132". A time in seconds opens with 1.
func readPhoneAfterAt(text []byte, at int) int {
	end := skipUpTo(text, at, digit, 10)
	if end-at != 10 || text[at] < '2' || !hasAt(text, at-len(" at "), " at ") && !hasAt(text, at-len(" on "), " on ") {
		return 0
	}
	return endPhone(text, end)
}

// readInternationalPhone reads a number that opens with + and a country code.
func readInternationalPhone(text []byte, at int) int {
	end, total := readPhoneDigits(text, at)
	if total < 9 {
		return 0
	}
	number := bytes.TrimLeft(text[at:end], "(+")
	switch {
	case number[0] == '0', number[0] == '1' && total != 11, number[0] == '7' && total != 11:
		return 0
	case isAmount(number) && (number[0] != '1' || number[1] != '.'): // coordinates, but not WHOIS's +1.2025550123
		return 0
	case only(number, digit) && (total < 10 || total > 13 || bytes.HasSuffix(number, []byte("000000"))):
		return 0
	case readDate(number, 0) > 0 && !only(number, digit): // a line that a diff adds
		return 0
	}
	return endPhone(text, end)
}

// findNationalPhone finds numbers written in one of the given national styles.
func findNationalPhone(expr string) format {
	s := mustShape(expr)
	var triggers []string
	for _, q := range mustChoices(expr) {
		openings, _ := q.triggers()
		triggers = append(triggers, openings...)
	}
	return format{triggers: triggers, doubtful: true, find: from(func(text []byte, at int) int {
		end := s.longest(text, at)
		if end == 0 || isInNumberRow(text, at, end) {
			return 0
		}
		return endPhone(text, end)
	})}
}

// isInNumberRow recognises a part of a longer row of numbers that spaces keep apart.
func isInNumberRow(text []byte, start, end int) bool {
	return only(text[start:end], digit|blank) && count(text[start:end], blank) > 0 &&
		(byteAt(text, start-1) == ' ' && isAt(text, start-2, digit) || byteAt(text, end) == ' ' && isAt(text, end+1, digit))
}
