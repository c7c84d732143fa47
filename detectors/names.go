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
	// A ticket writes DOE/JANE in capitals; Acme/Widgets is a path.
	if bytes.IndexByte(value, '/') > 0 && classesIn(value)&(lower|blank) == lower {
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

// isLikelyFullName needs some context, as a common surname also ends Fort Collins.
func isLikelyFullName(value []byte) bool {
	_, family, _ := bytes.Cut(value, []byte(" "))
	return isCommonFullName(value) || familyNames.has(family) && isProperName(value)
}

// isUnmistakableName needs no context. More words than a person has make a thing named after one.
func isUnmistakableName(value []byte) bool {
	if !isCommonFullName(value) {
		return false
	}
	_, rest, _ := bytes.Cut(value, []byte(" "))
	middle, family, found := bytes.Cut(rest, []byte(" "))
	return !found || len(middle) <= len("J.") || givenNames.has(middle) || particles.has(middle) || familyNames.has(family)
}

// isNamePart is for fields that hold nothing but a name, where Street and Bank are surnames.
func isNamePart(value []byte) bool {
	return isName(value) || is(value[0], upper) && loneSurnames.has(value) || isDecoratedName(value)
}

// isDecoratedName looks past what people and templates leave around a name: tags, emphasis, emoji and line breaks.
func isDecoratedName(value []byte) bool {
	const maxTag = len("</strong>")
	var room [maxPersonName]byte
	if len(value) > len(room) {
		return false
	}
	bare, decorated := room[:0], false
	for at := 0; at < len(value); {
		r, size := utf8.DecodeRune(value[at:])
		gap := r == '*' || r == '_' || r < ' ' || r >= utf8.RuneSelf && unicode.In(r, unicode.So, unicode.Sk, unicode.Cf, unicode.Variation_Selector)
		if r == '<' {
			size = max(1, bytes.IndexByte(value[at:min(at+maxTag, len(value))], '>')+1)
			gap = size > 1
		}
		if decorated = decorated || gap; !gap && r != ' ' {
			bare = append(bare, value[at:at+size]...)
		} else if len(bare) > 0 && bare[len(bare)-1] != ' ' {
			bare = append(bare, ' ')
		}
		at += size
	}
	bare = bytes.TrimSpace(bare)
	// Capitals alone are a template's FIRST_NAME.
	return decorated && classesIn(bare)&(lower|wide) != 0 && isProperName(bare)
}

func isDisplayedName(value []byte) bool { return isProperName(value) || isDecoratedName(value) }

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
		return record&(personNoun|emailTrait|cardTrait) != 0 && isCommonFullName(name)
	case record&(surePersonNoun|ageTrait) != 0 && isProperName(name):
		return true
	case record&personNoun != 0:
		return record&emailTrait != 0 || isFullName(name) || givenNames.has(name)
	case record&emailTrait != 0:
		return isProperName(name) || givenNames.has(name)
	case record&contactTrait != 0:
		return isKoreanName(name) || givenNames.has(name) || isLikelyFullName(name)
	}
	return isUnmistakableName(name)
}

const personName Type = "person_name"
