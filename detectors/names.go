package detectors

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

const (
	maxPersonName = 80
	maxNameWords  = 6
)

var (
	// particles are the lower-case words within a name.
	particles = words(`de del della der den di da do dos das du la le van von bin binti al el ter ten y`)

	// notInNames are words of organisations, things, forms and sentences.
	notInNames = words(`inc llc ltd gmbh corp corporation co company plc ag sa group holdings bank airways airlines airport
		hotel restaurant cafe store shop market university college school institute hospital clinic center centre
		foundation association services service solutions systems technologies labs software consulting partners
		team support sales admin administrator department dept office bot system api app test demo sample default
		account plan project product server enterprise international global security billing marketing engineering
		name names first last full given family surname user customer guest patient passenger member client owner
		string str text varchar required optional null none nil unknown anonymous undefined true false redacted
		the and of for to is was are in on at with from by this that your my our please enter not no yes hello hi
		thanks thank what how can i we you it field value type email phone address date number id dob status
		sir madam all everyone street avenue road drive`)

	// givenNames are common enough to tell a person from a product when the record does not.
	givenNames = words(`aaron abdul abigail adam adrian ahmed aisha alan albert alejandro alex alexander alexandra ali alice
		alicia amanda amelia amir amit amy ana andrea andrew angela anita ann anna anne anthony antonio arjun arthur
		ashley ava barbara ben benjamin beth betty bob brandon brenda brian bruce carl carlos carmen carol caroline
		catherine charles chen cheryl chloe chris christina christine christopher claire claudia craig cynthia dan
		daniel david deborah debra denise dennis diana diane diego dmitri donald donna dorothy douglas dylan edward
		elena elizabeth ella emily emma eric erica erin ethan eva evelyn fatima felix fernando francisco frank gabriel
		gary george gloria greg gregory hannah hans harold harry hassan heather helen henry hiroshi ian ibrahim
		isabel isabella ivan jack jacob jacqueline james jamie jan jane janet jason javier jean jeff jeffrey jennifer
		jenny jeremy jerry jesse jessica jim joan joe john jonathan jorge jose joseph joshua joyce juan judith judy
		julia julie justin karen kate katherine kathleen kathryn keith kelly kenji kenneth kevin kim kimberly kyle
		larry laura lauren lawrence leo liam linda lisa liu luca lucas lucy luis luke manuel marco marcus margaret
		maria marie mario mark martha martin mary matt matthew megan mei melissa mia michael michelle miguel mike
		mohamed mohammed monica muhammad nancy natalia natalie nathan nicholas nicole nina noah olga oliver olivia
		omar oscar pablo pamela patricia patrick paul paula pedro peter philip pierre priya rachel rahul raj ravi
		raymond rebecca ricardo richard robert roberto roger ronald rosa ruth ryan sam samantha samuel sandra sara
		sarah scott sean sergei sharon shirley simon sofia sophia sophie stephanie stephen steve steven susan teresa
		terry thomas tiffany tim timothy todd tom tony tyler victor vincent walter wei william yuki yusuf zachary zoe`)
)

// nameWordEnd returns the end of the word at text[at]: letters of any script,
// with hyphens and apostrophes inside.
func nameWordEnd(text []byte, at int) int {
	for start := at; at < len(text) && at-start < maxPersonName; {
		if b := text[at]; is(b, letter) || at > start && (b == '-' || b == '\'') && isAt(text, at+1, letter|wide) {
			at++
			continue
		} else if !is(b, wide) {
			break
		}
		r, size := utf8.DecodeRune(text[at:])
		if !unicode.IsLetter(r) && !unicode.IsMark(r) && (r != '’' || !isAt(text, at+size, upper)) ||
			at > start && size == hangulSize && r > '\u2fff' && is(text[at-1], letter) {
			break
		}
		at += size
	}
	return at
}

func isCapitalised(word []byte) bool {
	r, _ := utf8.DecodeRune(word)
	return unicode.IsUpper(r)
}

// isName accepts a delimited value that could be a name. Test data often ends names in digits.
func isName(value []byte) bool {
	if len(value) > maxPersonName || len(value) < 2 || isAbsent(value) {
		return false
	}
	for at, n := 0, 0; at < len(value); n++ {
		end := nameWordEnd(value, at)
		if end == at || n == maxNameWords || end-at > 1 && notInNames.has(value[at:end]) && !isAmbiguousName(value[at:end]) {
			return false
		}
		at = skipUpTo(value, end, digit, 4)
		for at < len(value) && oneOf(value[at], ` .,/^()"`) {
			at++
		}
	}
	return true
}

// isAmbiguousName knows the Vietnamese and Korean names that spell English words.
func isAmbiguousName(word []byte) bool {
	return len(word) == 2 && is(word[0], upper) && is(word[1], lower) && word[0] != 'I'
}

// isProperName also requires the capitals, in scripts that have them.
func isProperName(value []byte) bool {
	if is(value[0], lower|digit) {
		return false
	}
	last := value[bytes.LastIndexByte(value, ' ')+1:]
	return !isAt(last, 0, lower|digit) && isName(value)
}

func isFullName(value []byte) bool {
	return isProperName(value) && (count(value, blank) > 0 || isKoreanName(value))
}

func isCommonFullName(value []byte) bool {
	first, rest, _ := bytes.Cut(value, []byte(" "))
	return len(rest) > 0 && count(rest, blank) < 3 && is(value[0], upper) && givenNames.has(first) && isProperName(value)
}

// readName reads capitalised words, up to the next label.
func readName(text []byte, at int) int {
	end := 0
	for range maxNameWords {
		next := nameWordEnd(text, at)
		word := text[at:next]
		if len(word) == 0 || oneOf(byteAt(text, next), ":=_@([") || isAt(text, next, dot) && isAt(text, next+1, lower) {
			break
		}
		if isCapitalised(word) {
			if (len(word) > 1 || word[0] == 'I') && notInNames.has(word) || isAbsent(word) {
				break
			}
			if len(word) == 1 && isAt(text, next, dot) {
				next++
			} else if next = skipUpTo(text, next, digit, 4); len(word) > 1 {
				end = next
			}
		} else if end == 0 || !particles.has(word) {
			break
		}
		if byteAt(text, next) != ' ' {
			break
		}
		at = next + 1
	}
	return end
}

// readNameIf reads a name in Latin letters or Hangul that passes the check.
func readNameIf(valid check) reader {
	return func(text []byte, at int) int {
		end := readName(text, at)
		if hangulAt(text, at) {
			end = readKoreanName(text, at)
		}
		if end == 0 || !valid(text[at:end]) {
			return 0
		}
		return end
	}
}

// fitsPerson decides whether a plain "name" is a person's.
func fitsPerson(name []byte, record hint) bool {
	switch {
	case record&thingNoun != 0 && record&personNoun == 0:
		return false
	case record&personTrait != 0:
		return true
	case record&thingTrait != 0:
		return record&(personNoun|emailTrait) != 0 && isCommonFullName(name)
	case record&personNoun != 0:
		return record&emailTrait != 0 || isFullName(name) || givenNames.has(name)
	case record&emailTrait != 0:
		return isProperName(name) || givenNames.has(name)
	case record&contactTrait != 0 && (isKoreanName(name) || givenNames.has(name)):
		return true
	}
	return isCommonFullName(name)
}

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

// findMailboxName finds the name in: Jane Doe <jane@example.com>.
func findMailboxName(text []byte, at int) (start, end int, ok bool) {
	if byteAt(text, skipUpTo(text, at+len(" <"), anyBase64|dot, maxLocalPart)) != '@' {
		return 0, 0, false
	}
	end = skipBack(text, at, quote, 1)
	start = end
	for range 3 {
		word := skipBack(text, start-min(1, end-start), letter|wide|dash|dot, maxPersonName)
		if !isCapitalised(text[word:end]) && !hangulAt(text, word) || word == start || notInNames.has(text[word:nameWordEnd(text, word)]) {
			break
		}
		if start = word; byteAt(text, start-1) != ' ' {
			break
		}
	}
	return start, end, start < end && isFullName(text[start:end])
}

const personName Type = "person_name"

// ordinaryNames are also words that open a sentence, or months, so alone they repeat nobody.
var ordinaryNames = words(`will mark bill grant hope long young white black brown green gray grey king love page price best
	april june august rich chase cook hall west north south east case bank field day park little good small rose summer`)
