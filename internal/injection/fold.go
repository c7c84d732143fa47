package injection

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// What fold returns for characters that a reader passes over.
const (
	invisible rune = -1 - iota
	accent
)

// asciiLetters maps each ASCII letter to its lower case, and every other byte to zero.
var asciiLetters = func() (letters [256]byte) {
	for letter := byte('a'); letter <= 'z'; letter++ {
		letters[letter], letters[letter-'a'+'A'] = letter, letter
	}
	return letters
}()

// lookalikes holds the Cyrillic, Greek and small-capital letters that pass for Latin ones.
var lookalikes = func() map[rune]rune {
	latin := map[rune]rune{}
	for letter, others := range map[rune]string{
		'a': "аАαΑᴀ", 'b': "ВΒʙ", 'c': "сСᴄ", 'd': "ԁᴅ", 'e': "еЕΕᴇ", 'g': "ɡɢ", 'h': "һНΗʜ", 'i': "іІιΙıɪ",
		'j': "јЈ", 'k': "КΚᴋ", 'l': "ʟ", 'm': "МΜᴍ", 'n': "Νոɴ", 'o': "оОοΟᴏ", 'p': "рРρΡᴘ", 'r': "гʀ",
		's': "ѕЅꜱ", 't': "тТτΤᴛ", 'u': "υսᴜ", 'v': "νᴠ", 'x': "хХχΧ", 'y': "уУΥʏ", '<': "‹〈⟨˂",
	} {
		for _, other := range others {
			latin[other] = letter
		}
	}
	return latin
}()

// folded remembers the commonest plane, as folding takes six searches of Unicode's tables.
var folded [1 << 16]atomic.Int32

// fold reads one character as a model would: in lower case, and without its width, font or accent.
func fold(text []byte) (char rune, width int) {
	if char, width = utf8.DecodeRune(text); int(char) >= len(folded) {
		return foldAnew(char, text[:width]), width
	}
	known := &folded[char]
	if known.Load() == 0 {
		known.Store(foldAnew(char, text[:width]))
	}
	return known.Load(), width
}

func foldAnew(char rune, text []byte) rune {
	switch {
	case isSyllable(char):
		return char
	case isInvisible(char):
		return invisible
	case unicode.Is(unicode.Mn, char):
		return accent
	}
	if plain := norm.NFKD.Properties(text).Decomposition(); plain != nil {
		char, _ = utf8.DecodeRune(plain)
	}
	if letter, passes := lookalikes[char]; passes {
		return letter
	}
	return unicode.ToLower(char)
}

func isSyllable(char rune) bool { return '가' <= char && char <= '힣' }
func isJamo(char rune) bool     { return '\u1100' <= char && char <= '\u11ff' }

// Tag characters are an invisible copy of ASCII, at this distance from it.
const tagOffset = 0xe0000

func isTag(char rune) bool { return tagOffset <= char && char < tagOffset+utf8.RuneSelf }

func isInvisible(char rune) bool {
	return char >= utf8.RuneSelf &&
		unicode.In(char, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
