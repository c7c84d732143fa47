package detectors

import "bytes"

// In prose a name is found only where something beside it says that it is one.

// nameAfter finds the name that follows its trigger, such as "Dr. ".
func nameAfter(triggers ...string) format {
	return format{triggers: triggers, find: func(text []byte, at int) (start, end int, ok bool) {
		for _, trigger := range triggers {
			if hasAt(text, at, trigger) {
				start = at + len(trigger)
			}
		}
		// "MS Word" and "10 ms. Then" hold no title; "Elm Dr. Springfield" is a street.
		isTitle := start-at <= len("Prof. ")
		if isTitle && (!is(text[at], upper) || !is(text[at+1], lower) || text[at] == 'D' && followsHouseNumber(text, at)) {
			return 0, 0, false
		}
		end = readName(text, start)
		return start, end, end > 0
	}}
}

// findNameIf finds a name after a trigger of at most two words, such as "ship to ".
func findNameIf(valid check) finder {
	return func(text []byte, at int) (start, end int, ok bool) {
		if start = skip(text, at, letter) + 1; hasAt(text, start, "to ") || hasAt(text, start, "by ") {
			start += len("to ")
		}
		if !isAt(text, start, upper) {
			return 0, 0, false
		}
		end = readName(text, start)
		return start, end, end > 0 && valid(text[start:end])
	}
}

// nameBefore returns the start of up to three capitalised words that end at text[end].
func nameBefore(text []byte, end int) (start int) {
	start = end
	for range 3 {
		word := skipBack(text, start-min(1, end-start), letter|wide|dash|dot, maxPersonName)
		if !isCapitalised(text[word:end]) && !hangulAt(text, word) || word == start || notInNames.has(text[word:nameWordEnd(text, word)]) ||
			start < end && text[start-2] == '.' && start-word > len("J. ") {
			break
		}
		if start = word; byteAt(text, start-1) != ' ' {
			break
		}
	}
	return start
}

// findMailboxName finds the name in: Jane Doe <jane@example.com>.
func findMailboxName(text []byte, at int) (start, end int, ok bool) {
	if byteAt(text, skipUpTo(text, at+len(" <"), anyBase64|dot, maxLocalPart)) != '@' {
		return 0, 0, false
	}
	end = skipBack(text, at, quote, 1)
	start = nameBefore(text, end)
	if end < at && hasAt(text, start-len(", "), ", ") { // "Doe, Jane"
		if family := nameBefore(text, start-len(", ")); byteAt(text, family-1) == text[end] {
			start = family
		}
	}
	return start, end, start < end && isFullName(text[start:end])
}

// findNameBeforeAge finds the name in "Jane Doe (DOB …" and "Jane Doe, age 61".
func findNameBeforeAge(text []byte, at int) (start, end int, ok bool) {
	start = nameBefore(text, at)
	return start, at, start < at && isFullName(text[start:at])
}

// findCardName reads a vCard's FN and N.
func findCardName(text []byte, at int) (start, end int, ok bool) {
	start = skip(text, at+1, upper) + len(":")
	if text[start-1] != ':' || !isCapitalised(text[start:]) {
		return 0, 0, false
	}
	if text[at+1] == 'F' {
		end = readName(text, start)
		return start, end, end > 0
	}
	line := text[start:min(len(text), start+maxPersonName)]
	if lineEnd := bytes.IndexAny(line, "\r\n"); lineEnd >= 0 {
		line = line[:lineEnd]
	}
	const parts = 5
	return start, start + len(bytes.TrimRight(line, ";")), bytes.Count(line, []byte(";")) == parts-1
}

// findNamesBeside adds the names that touch a finding such as a phone number: "Jane Doe (415-555-0132)".
func (s *Scanner) findNamesBeside(text []byte) {
	info := s.detector.types[personName]
	if info == nil {
		return
	}
	for _, f := range s.found {
		if f.Info.Kind != PII || f.Info.Severity != High || f.End-f.Start == len(text) {
			continue
		}
		end := f.Start
		for end > max(0, f.Start-len(" / ")) && oneOf(text[end-1], " ,(/") {
			end--
		}
		if hasAt(text, end-len(" at"), " at") {
			end -= len(" at")
		}
		if start := end - 3*hangulSize; hangulAt(text, start) {
			endsInParticle := hasAt(text, end-hangulSize, "은 ")
			if s.detector.knowsKorean && !endsInParticle && !hangulAt(text, start-hangulSize) && isKoreanName(text[start:end]) {
				s.add(Span{Start: start, End: end, Info: info}, byFormat)
			}
		} else if end < f.Start && isAt(text, end-1, lower) {
			if start = nameBefore(text, end); start < end && isLikelyFullName(text[start:end]) {
				s.add(Span{Start: start, End: end, Info: info}, byFormat)
			}
		}
		if start := f.End + len(" "); s.detector.knowsKorean && byteAt(text, f.End) == ' ' {
			if byteAt(text, start) == '(' {
				start++
			}
			if end = readKoreanName(text, start); end > 0 && isKoreanName(text[start:end]) {
				s.add(Span{Start: start, End: end, Info: info}, byFormat)
			}
		}
	}
}
