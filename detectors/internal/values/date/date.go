// Package date reads dates.
package date

import (
	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/checksum"
	"github.com/hushproc/hushproc/detectors/internal/hangul"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

var (
	numericDate = match.MustShape(`[12]\d{3}(-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)\d\d?|` +
		`\d\d?(-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)\d\d(\d\d)?|` +
		`\d{2,4}년 ?\d\d?월 ?\d\d?일|\d{4}年\d\d?月\d\d?日`)
	compactDate = match.MustShape(`(19|20)\d\d[01]\d[0-3]\d|\d\d[01]\d[0-3]\d|[0-3]\d[0-3]\d(19|20)\d\d`)
	dayFirst    = match.MustShape(`\d\d?(st|nd|rd|th|er|\.)?( of|º de| de)?[ -]?`)
	eraDate     = match.MustShape(`(大正|昭和|平成|令和)(\d\d?|元)年\d\d?月\d\d?日`)
	afterMonth  = match.MustShape(`\.?,?( de)?[ -]?\d\d(\d\d)?`)
	monthFirst  = match.MustShape(`\.? \d\d?(st|nd|rd|th)?,? \d{4}`)
	timeOfDay   = match.MustShape(`[T ]\d\d:\d\d[\d:.]{0,13}(Z|[+-]\d\d:?\d\d)?`)
	months      = language.Words("months")
	pythonDate  = match.MustShape(`(datetime\.)?date(time)?\(\d{4}(, \d\d?){2,5}\)`)
	// A partial date, or a count of seconds or milliseconds since 1970.
	bareDate = match.MustShape(`(19|20)\d\d(-[01]\d)?|-?[1-9]\d{7,12}`)
)

// Is reports whether the value is a day, month and year in digits.
func Is(value []byte) bool {
	return len(value) <= len("2000. 01. 01") && numericDate.Longest(value, 0) == len(value)
}

// IsBare accepts a partial date, or a time since 1970.
func IsBare(value []byte) bool { return bareDate.Longest(value, 0) == len(value) }

// Read reads a day, month and year in any usual order.
func Read(text []byte, at int) int {
	month, rest := at, monthFirst
	if digits := ascii.SkipUpTo(text, at, ascii.Digit, len("20000")) - at; digits > 0 {
		form := numericDate
		if digits > len("2000") {
			form = compactDate
		}
		if end := form.Longest(text, at); end > 0 {
			if end = max(end, timeOfDay.Longest(text, end)); !ascii.EndsValue(text, end) {
				return 0
			}
			return end
		}
		if digits > len("31") {
			return 0
		}
		month, rest = dayFirst.Longest(text, at), afterMonth
	} else if end := max(pythonDate.Longest(text, at), eraDate.Longest(text, at)); end > 0 {
		return end
	}
	end := ascii.SkipUpTo(text, month, ascii.Letter|ascii.Wide, len("septiembre"))
	if end-month < len("may") || month < at ||
		!ascii.IsAt(text, end, ascii.Blank|ascii.Dot|ascii.Dash|ascii.Digit|ascii.Symbol) ||
		!months.Has(text[month:end]) {
		return 0
	}
	if end = rest.Longest(text, end); ascii.IsAt(text, end, ascii.Digit) {
		return 0
	}
	return end
}

// OpensWithMonthAndDay checks digits that begin MMDD.
func OpensWithMonthAndDay(digits []byte) bool {
	month, day := checksum.Decimal(digits[:2]), checksum.Decimal(digits[2:4])
	return 1 <= month && month <= 12 && 1 <= day && day <= 31
}

// FindBeforeBorn finds the date in "1958.06.30생".
func FindBeforeBorn(text []byte, at int) (start, end int, ok bool) {
	if !ascii.IsAt(text, at-1, ascii.Digit) && !ascii.HasAt(text, at-hangul.Size, "일") {
		return 0, 0, false
	}
	for start = max(0, at-len("1999년 12월 31일")); start < at; start++ {
		if ascii.IsAt(text, start, ascii.Digit) && ascii.StartsWord(text, start) && Read(text, start) == at {
			return start, at, true
		}
	}
	return 0, 0, false
}

// FindAfterSex finds the date in "(여 / 1996-12-05)".
func FindAfterSex(text []byte, at int) (start, end int, ok bool) {
	start = ascii.SkipUpTo(text, ascii.SkipUpTo(text, at+1, ascii.Letter|ascii.Wide, hangul.Size), ascii.Blank, 1)
	start = ascii.SkipUpTo(text, start+1, ascii.Blank, 1)
	end = Read(text, start)
	return start, end, end > 0
}
