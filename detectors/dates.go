package detectors

var (
	numericDate = mustShape(`[12]\d{3}(-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)\d\d?|\d\d?(-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)\d\d(\d\d)?|` +
		`\d{2,4}년 ?\d\d?월 ?\d\d?일|\d{4}年\d\d?月\d\d?日`)
	compactDate = mustShape(`(19|20)\d\d[01]\d[0-3]\d|\d\d[01]\d[0-3]\d|[0-3]\d[0-3]\d(19|20)\d\d`)
	dayFirst    = mustShape(`\d\d?(st|nd|rd|th|\.)?( of| de)?[ -]?`)
	afterMonth  = mustShape(`\.?,?( de)?[ -]?\d\d(\d\d)?`)
	monthFirst  = mustShape(`\.? \d\d?(st|nd|rd|th)?,? \d{4}`)
	timeOfDay   = mustShape(`[T ]\d\d:\d\d[\d:.]{0,13}(Z|[+-]\d\d:?\d\d)?`)
	months      = words(`jan january feb february mar march apr april may jun june jul july aug august sep sept september
		oct october nov november dec december januar februar märz mai juni juli oktober dezember janvier février mars avril juin
		juillet août septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre
		octubre noviembre diciembre`)
	pythonDate = mustShape(`(datetime\.)?date(time)?\(\d{4}(, \d\d?){2,5}\)`)
	// A partial date, or a count of seconds or milliseconds since 1970.
	bareDate = mustShape(`(19|20)\d\d(-[01]\d)?|-?[1-9]\d{7,12}`)
)

func isDate(value []byte) bool {
	return len(value) <= len("2000. 01. 01") && numericDate.longest(value, 0) == len(value)
}

func isBareDate(value []byte) bool { return bareDate.longest(value, 0) == len(value) }

// readDate reads a day, month and year in any usual order.
func readDate(text []byte, at int) int {
	month, rest := at, monthFirst
	if isAt(text, at, digit) {
		if end := max(numericDate.longest(text, at), compactDate.longest(text, at)); end > 0 {
			if end = max(end, timeOfDay.longest(text, end)); !endsValue(text, end) {
				return 0
			}
			return end
		}
		month, rest = dayFirst.longest(text, at), afterMonth
	} else if end := pythonDate.longest(text, at); end > 0 {
		return end
	}
	end := skipUpTo(text, month, letter|wide, len("septiembre"))
	if end-month < len("may") || month < at || !isAt(text, end, blank|dot|dash|digit|symbol) || !months.has(text[month:end]) {
		return 0
	}
	if end = rest.longest(text, end); isAt(text, end, digit) {
		return 0
	}
	return end
}

// opensWithMonthAndDay checks digits that begin MMDD.
func opensWithMonthAndDay(digits []byte) bool {
	month, day := decimal(digits[:2]), decimal(digits[2:4])
	return 1 <= month && month <= 12 && 1 <= day && day <= 31
}
