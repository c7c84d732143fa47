package detectors

import "bytes"

// In a sentence, a cue does the work of a field name: "my passport number is …".

const (
	cueReach    = 64 // bytes
	maxCueWords = 7
)

// fillers may stand between a cue and its value.
var fillers = words(`number numbers no num nr id code is was are were be s of on for to as at in file record my his her their
	your our the a an new old current now reads set changed updated reset me us him them it its here please
	with ending details value sent`)

// secretFillers are fewer, since a false secret costs a whole message.
var secretFillers = words(`is was to now`)

// cueTriggers adds to a short cue the bytes that may follow it, so that
// "tel" does not stop the scanner at every "tell".
func cueTriggers(cue string) []string {
	const shortCue = 4
	if len(cue) > shortCue || !is(cue[len(cue)-1], letter) {
		return []string{cue}
	}
	var triggers []string
	for _, next := range []byte(" :.#-(=\t\xEB\xEC\xEA") {
		triggers = append(triggers, cue+string([]byte{next}))
	}
	return triggers
}

// afterCue reads the first value among the few words after a cue.
func (s *Scanner) afterCue(l *label, text []byte, start, at int) {
	if !is(text[at-1], alnum) && is(text[start], alnum) && is(text[at-2], alnum) {
		at-- // the byte that cueTriggers added
	}
	if is(text[at-1], alnum) && isAt(text, at, identifier) || start < s.labelledTo {
		return
	}
	isSecret := l.info.Kind == Secret
	if isSecret && !isAt(text, at, blank|wide) {
		return
	}
	cue, limit := text[start:at], min(len(text), at+cueReach)
	for range maxCueWords {
		if at = nextWord(text[:limit], at, isSecret); at == limit {
			return
		}
		// Where the cue comes again it reads on from there, so no stretch is read many times.
		if end := at + len(cue); text[at] == cue[0] && bytes.HasPrefix(text[at:], cue) && !isAt(text, end, identifier) {
			return
		}
		if end := l.read(text, at); end > 0 {
			s.propose(l, field{}, text, extent{at, end})
			return
		}
		end := skip(text[:limit], at, alnum)
		switch word := text[at:end]; {
		case len(word) == 0:
			end = max(at+1, skip(text[:limit], at, wide))
			if isSecret && (!is(text[at], wide) || text[at-1] == ' ') {
				return
			}
		case isSecret:
			if string(word) == "for" { // the password for the staging database is …
				end = skip(text[:limit], end, alnum|blank|dash)
				verb := bytes.Index(text[at:end], []byte(" is "))
				if verb < 0 {
					return
				}
				end = at + verb + len(" is")
			} else if !secretFillers.has(word) {
				return
			}
		case l.loose:
		case !fillers.has(word) && (!is(word[0], upper) || !only(word[1:], lower)):
			return
		}
		if isAt(text, end, dot) && isAt(text, end+1, space) && !hasAt(text, end-2, "no") { // the sentence is over
			return
		}
		at = end
	}
}

// nextWord returns where a value could next start, or len(text) if the line ends first.
func nextWord(text []byte, at int, isSecret bool) int {
	for ; at < len(text); at++ {
		switch b := text[at]; {
		case is(b, alnum|wide) || b == '+' || b == '(' && isAt(text, at+1, digit) && skipUpTo(text, at+1, digit, 5) < at+5:
			return at
		case is(b, lineBreak):
			if isSecret || text[at-1] != ':' && text[at-1] != '\r' {
				return len(text)
			}
		case isSecret && !is(b, blank|quote) && b != ':':
			return at
		case oneOf(b, ";!?{}/@_"):
			return len(text)
		}
	}
	return at
}

// afterIs lets a loose cue take a plain number, as long as the sentence asserts it.
func afterIs(read reader) reader {
	return func(text []byte, at int) int {
		if !hasAt(text, at-len(" is "), " is ") {
			return 0
		}
		return read(text, at)
	}
}
