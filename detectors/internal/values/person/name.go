// Package person reads people's names.
package person

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/hangul"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/caption"
)

const (
	maxPersonName = 80
	MaxNameWords  = 6
)

// WordEnd returns the end of the word at text[at]: letters of any script,
// with hyphens and apostrophes inside.
func WordEnd(text []byte, at int) int {
	for start := at; at < len(text) && at-start < maxPersonName; {
		if b := text[at]; ascii.Is(b, ascii.Letter) ||
			at > start && (b == '-' || b == '\'') && ascii.IsAt(text, at+1, ascii.Letter|ascii.Wide) {
			at++
			continue
		} else if at > start && ascii.IsEscapedApostrophe(text, at) {
			at += len("''")
			continue
		} else if !ascii.Is(b, ascii.Wide) {
			break
		}
		r, size := utf8.DecodeRune(text[at:])
		if !unicode.IsLetter(r) && !unicode.IsMark(r) && (r != '’' || !ascii.IsAt(text, at+size, ascii.Upper)) ||
			at > start && size == hangul.Size && r > '\u2fff' && ascii.Is(text[at-1], ascii.Letter) {
			break
		}
		at += size
	}
	return at
}

// IsCapitalised reports whether the word opens with a capital, in any script.
func IsCapitalised(word []byte) bool {
	r, _ := utf8.DecodeRune(word)
	return unicode.IsUpper(r)
}

// IsName accepts a delimited value that could be a name. Test data often ends names in digits.
func IsName(value []byte) bool {
	if len(value) > maxPersonName || len(value) < 2 || language.IsAbsent(value) {
		return false
	}
	for at, n := 0, 0; at < len(value); n++ {
		end := WordEnd(value, at)
		if end == at || n == MaxNameWords || caption.IsWord(value[at:end]) ||
			end-at > 1 && NotInNames.Has(value[at:end]) && !isAmbiguousName(value[at:end]) {
			return false
		}
		at = ascii.SkipUpTo(value, end, ascii.Digit, 4)
		if ascii.HasAt(value, at, nameDot) || ascii.HasAt(value, at, "·") {
			_, size := utf8.DecodeRune(value[at:])
			at += size
		}
		for at < len(value) && ascii.OneOf(value[at], ` .,/^()"`) {
			at++
		}
	}
	return true
}

// isAmbiguousName knows the Vietnamese and Korean names that spell English words.
func isAmbiguousName(word []byte) bool {
	return len(word) == 2 && ascii.Is(word[0], ascii.Upper) && ascii.Is(word[1], ascii.Lower) && word[0] != 'I'
}

// IsProperName also requires the capitals, in scripts that have them.
func IsProperName(value []byte) bool {
	if ascii.Is(value[0], ascii.Lower|ascii.Digit) {
		return false
	}
	// A ticket writes DOE/JANE in capitals; Acme/Widgets is a path.
	if bytes.IndexByte(value, '/') > 0 && ascii.ClassesIn(value)&(ascii.Lower|ascii.Blank) == ascii.Lower {
		return false
	}
	last := value[bytes.LastIndexByte(value, ' ')+1:]
	return !ascii.IsAt(last, 0, ascii.Lower|ascii.Digit) && IsName(value)
}

// IsFullName accepts a proper name of several words, or one of East Asia.
func IsFullName(value []byte) bool {
	return IsProperName(value) && (ascii.Count(value, ascii.Blank) > 0 || IsKoreanName(value) || isHanName(value))
}

// IsCommonFullName accepts a common given name and a surname.
func IsCommonFullName(value []byte) bool {
	first, rest, _ := bytes.Cut(value, []byte(" "))
	return len(rest) > 0 && ascii.Count(rest, ascii.Blank) < 3 && ascii.Is(value[0], ascii.Upper) &&
		givenNames.Has(first) && IsProperName(value)
}

// IsLikelyFullName needs some context, as a common surname also ends Fort Collins.
func IsLikelyFullName(value []byte) bool {
	_, family, _ := bytes.Cut(value, []byte(" "))
	return IsCommonFullName(value) || familyNames.Has(family) && IsProperName(value)
}

// isUnmistakableName needs no context. More words than a person has make a thing named after one.
func isUnmistakableName(value []byte) bool {
	if !IsCommonFullName(value) {
		return false
	}
	_, rest, _ := bytes.Cut(value, []byte(" "))
	middle, family, found := bytes.Cut(rest, []byte(" "))
	return !found || len(middle) <= len("J.") || givenNames.Has(middle) || Particles.Has(middle) ||
		familyNames.Has(family)
}

// IsNamePart is for fields that hold nothing but a name, where Street and Bank are surnames.
func IsNamePart(value []byte) bool {
	return IsName(value) || ascii.Is(value[0], ascii.Upper) && loneSurnames.Has(value) || isDecoratedName(value)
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
		gap := r == '*' || r == '_' || r < ' ' ||
			r >= utf8.RuneSelf && unicode.In(r, unicode.So, unicode.Sk, unicode.Cf, unicode.Variation_Selector)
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
	return decorated && ascii.ClassesIn(bare)&(ascii.Lower|ascii.Wide) != 0 && IsProperName(bare)
}

// IsDisplayedName accepts a proper name, also a decorated one.
func IsDisplayedName(value []byte) bool { return IsProperName(value) || isDecoratedName(value) }

// ReadName reads capitalised words, up to the next label.
func ReadName(text []byte, at int) int {
	end := 0
	for range MaxNameWords {
		next := WordEnd(text, at)
		word := text[at:next]
		if len(word) == 0 || ascii.OneOf(ascii.ByteAt(text, next), ":=_@([") ||
			ascii.IsAt(text, next, ascii.Dot) && ascii.IsAt(text, next+1, ascii.Lower) {
			break
		}
		if IsCapitalised(word) {
			if (len(word) > 1 || word[0] == 'I') && NotInNames.Has(word) || language.IsAbsent(word) {
				break
			}
			if len(word) == 1 && ascii.IsAt(text, next, ascii.Dot) {
				next++
			} else if next = ascii.SkipUpTo(text, next, ascii.Digit, 4); len(word) > 1 {
				end = next
			}
		} else if end == 0 || !Particles.Has(word) {
			break
		}
		if ascii.ByteAt(text, next) != ' ' {
			break
		}
		at = next + 1
	}
	return end
}

// ReadNameIf reads a name in any of the scripts that we know, if it passes the check.
func ReadNameIf(valid rule.Check) rule.Reader {
	return func(text []byte, at int) int {
		end := ReadName(text, at)
		if hangul.At(text, at) {
			end = readKoreanName(text, at)
		} else if end == 0 {
			end = max(readHanName(text, at), readAfterParticles(text, at))
		}
		if end == 0 || !valid(text[at:end]) {
			return 0
		}
		return end
	}
}

// readAfterParticles reads a surname such as "van der Berg".
func readAfterParticles(text []byte, at int) int {
	for range 2 {
		end := WordEnd(text, at)
		if !Particles.Has(text[at:end]) || ascii.ByteAt(text, end) != ' ' {
			return 0
		}
		at = end + 1
		if end = ReadName(text, at); end > 0 {
			return end
		}
	}
	return 0
}

// FitsPerson decides whether a plain "name" is a person's.
func FitsPerson(name []byte, record rule.Hint) bool {
	switch {
	case record&rule.ThingNoun != 0 && record&rule.PersonNoun == 0:
		return false
	case record&rule.PersonTrait != 0:
		return true
	case record&rule.ThingTrait != 0:
		return record&(rule.PersonNoun|rule.EmailTrait|rule.CardTrait) != 0 && IsCommonFullName(name)
	case record&(rule.SurePersonNoun|rule.AgeTrait) != 0 && IsProperName(name):
		return true
	case record&rule.PersonNoun != 0:
		return record&rule.EmailTrait != 0 || IsFullName(name) || givenNames.Has(name)
	case record&rule.EmailTrait != 0:
		return IsProperName(name) || givenNames.Has(name)
	case record&rule.ContactTrait != 0:
		return IsKoreanName(name) || isHanName(name) || givenNames.Has(name) || IsLikelyFullName(name)
	}
	return isUnmistakableName(name)
}
