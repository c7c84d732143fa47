package credential

import (
	"bytes"
	"strings"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/hangul"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/values/caption"
	"github.com/hushproc/hushproc/detectors/internal/values/date"
)

const longestPassword = 256

func isNoPassword(value []byte) bool {
	const shortest = 4
	return len(value) < shortest || len(value) > longestPassword || isStandIn(value) || isNameOfCredential(value) ||
		caption.Is(value)
}

// MayBePassword accepts a word that could as well be code or a translation.
func MayBePassword(value []byte) bool {
	return ascii.ClassesIn(value)&ascii.Space == 0 && !isNoPassword(value)
}

// IsPassword judges a value that has its own delimiters.
func IsPassword(value []byte) bool {
	switch {
	case isNoPassword(value):
		return false
	case ascii.ClassesIn(value)&ascii.Space != 0:
		return isPassphrase(value)
	case isTranslation(value) || isNameOfSetting(value):
		return false
	}
	return !closesExpression(value) && !isCode(value) || isGenerated(value)
}

// isPassphrase tells several words that are a password from a message.
func isPassphrase(value []byte) bool {
	all, gaps := ascii.ClassesIn(value), ascii.Count(value, ascii.Blank)
	isPlainLine := all&(ascii.LineBreak|ascii.Wide|ascii.Quote) == 0 && ascii.Is(value[0], ascii.Alnum)
	isWordList := gaps >= 2 && ascii.Only(value, ascii.Lower|ascii.Blank)
	isFewWordsAndNumber := gaps <= 3 && all&ascii.Digit != 0 && all&ascii.Dot == 0
	return isPlainLine && (isWordList || isFewWordsAndNumber) && !language.HasProse(value) && !mentionsCredential(value)
}

func isTranslation(value []byte) bool {
	return ascii.ClassesIn(value)&(ascii.Digit|ascii.Wide) == ascii.Wide && !hasSymbolWithin(value)
}

func hasSymbolWithin(value []byte) bool {
	return bytes.ContainsAny(bytes.Trim(value[1:len(value)-1], "*"), "!@#$%^&*")
}

// isRequirement recognises "8자이상" and "영문+숫자8자리", in which Korean says what a password must be.
func isRequirement(text []byte, at, end int) bool {
	value := text[at:end]
	if ascii.ClassesIn(value)&ascii.Wide == 0 || !hangul.At(text, ascii.Skip(text, at, ascii.Visible)) {
		return false
	}
	isCounted := ascii.Is(text[end-1], ascii.Digit) && counters.HasAt(text, end)
	hasSymbol := hasSymbolWithin(value) || ascii.OneOf(text[end-1], "!@#$")
	isMostlyWords := ascii.Count(value, ascii.Alnum) < 3 && !hasSymbol
	isListOrRange := bytes.ContainsAny(value, "(/~,")
	return isCounted || isMostlyWords || isListOrRange
}

var counters = hangul.NewSyllables(strings.Fields("자 글 회 번 일 개 분 년 월"))

func isNameOfSetting(value []byte) bool {
	hasParts := ascii.ClassesIn(value)&(ascii.Dot|ascii.Underscore) != 0
	return hasParts && ascii.Only(value, ascii.Letter|ascii.NameSeparator) && IsWordy(value)
}

// isGenerated recognises what a password generator makes: both cases, and
// kinds of character that change more often than in any word or code, or letters that spell nothing.
func isGenerated(value []byte) bool {
	const shortest, bothCases = 10, ascii.Upper | ascii.Lower
	head := value[:min(len(value), sampleWindow)]
	isRestless := changesOfKind(head)*2 >= len(head) && ascii.ClassesIn(head)&bothCases == bothCases
	return len(head) >= shortest && isRestless && !IsWordy(head) || isScrambled(head)
}

// IsWholePassword judges a field's or a literal's value.
func IsWholePassword(value []byte) bool {
	return IsPassword(value) || onlyLooksLikeCode(value) || isPasswordOnEachLine(value)
}

// isPasswordOnEachLine recognises a password that is wrapped, and a list of them. A message has spaces and words.
func isPasswordOnEachLine(value []byte) bool {
	lines := 0
	for line := range bytes.Lines(value) {
		line = bytes.TrimSpace(line)
		if len(line) == len(value) || !ascii.Only(line, ascii.Visible) || ascii.ClassesIn(line)&ascii.Digit == 0 ||
			!IsPassword(line) {
			return false
		}
		lines++
	}
	return lines > 1
}

// onlyLooksLikeCode tells Blue.Falcon7 from a path of names. Code is seldom quoted, so a digit is enough.
func onlyLooksLikeCode(value []byte) bool {
	isNumberedWord := len(value) >= 8 && ascii.Count(value, ascii.Digit) > 0 && ascii.Only(value, ascii.Visible)
	return isNumberedWord && isCode(value) && !isStandIn(value) && !mentionsCredential(value)
}

// ReadPassword reads a password that has no quotes.
func ReadPassword(text []byte, at int) int {
	end := passwordEnd(text, at)
	value := text[at:end]
	switch {
	case !IsPassword(value) || opensLiteral(text, end) || isRequirement(text, at, end):
		return 0
	case isScrambled(value):
	case ascii.Only(value, ascii.Letter|ascii.Dash) && IsWordy(value):
		if !isAmongSettings(text, at, end) && !isWordOnItsLine(text, at, end) {
			return 0
		}
	case IsVariable(value), isJoinedWords(value), isNumberedField(value) && !followsSetting(text, at):
		return 0
	}
	return end
}

// followsSetting recognises NAME=value, as no formatted code assigns.
func followsSetting(text []byte, at int) bool {
	return ascii.ByteAt(text, at-1) == '=' && ascii.IsAt(text, at-2, ascii.Alnum)
}

// isAmongSettings recognises the value of an environment variable, or of a connection string or query that goes on.
func isAmongSettings(text []byte, at, end int) bool {
	isEnvironment := ascii.IsAt(text, at-2, ascii.Upper) && !ascii.OneOf(ascii.ByteAt(text, end), ",)")
	anotherFollows := ascii.OneOf(ascii.ByteAt(text, end), ";&") && ascii.IsAt(text, end+1, ascii.Letter)
	return followsSetting(text, at) && (isEnvironment || anotherFollows)
}

// isWordOnItsLine recognises YAML's "password: swordfish", but not an assignment.
func isWordOnItsLine(text []byte, at, end int) bool {
	endsLine := end == len(text) || ascii.Is(text[end], ascii.LineBreak)
	return endsLine && end-at >= 6 && ascii.Only(text[at:end], ascii.Lower|ascii.Dash) &&
		!ascii.HasAt(text, at-len("= "), "= ")
}

func isJoinedWords(value []byte) bool {
	return ascii.Only(value, ascii.Letter|ascii.PlusSlash|ascii.NameSeparator) && IsWordy(value)
}

// isNumberedField recognises password2, in a form's code.
func isNumberedField(value []byte) bool {
	isName := ascii.Only(value, ascii.Identifier) && ascii.Is(value[0], ascii.Letter)
	return isName && ascii.Count(value, ascii.Digit) == 1 && credentialNames.Within(value)
}

// ReadSpokenPassword reads a password in a sentence, where only its look sets it apart from the next word.
func ReadSpokenPassword(text []byte, at int) int {
	if ascii.IsAt(text, at-1, ascii.Quote) && ascii.HasAt(text, at-len(` is "`), " is ") {
		if _, end, ok := ascii.QuotedAt(text, at-1); ok && IsPassword(text[at:end]) {
			return end
		}
	}
	// A particle on the cue is no start of a password.
	if ascii.IsAt(text, at, ascii.Wide) && ascii.IsAt(text, at-1, ascii.Wide) {
		return 0
	}
	end := passwordEnd(text, at)
	value := text[at:end]
	if !standsOutFromWords(value) || isJargon(value) || !IsPassword(value) || isRequirement(text, at, end) {
		return 0
	}
	return end
}

// standsOutFromWords requires letters, and a digit or a symbol within.
func standsOutFromWords(value []byte) bool {
	all := ascii.ClassesIn(value)
	if len(value) < 6 || all&(ascii.Letter|ascii.Wide) == 0 {
		return false
	}
	return all&ascii.Digit != 0 || hasSymbolWithin(value) || isGenerated(value)
}

// isJargon recognises what technical prose has in place of a word: --option, sha256, a/path, 32-character.
func isJargon(value []byte) bool {
	isPathOrSetting := bytes.ContainsAny(value[1:len(value)-1], "/=")
	isMeasure := ascii.Is(value[0], ascii.Digit) && ascii.Count(value, ascii.Dash) > 0
	opensAsSyntax, isCompound := ascii.OneOf(value[0], "-=([<{/"), (isPathOrSetting || isMeasure) && IsWordy(value)
	return opensAsSyntax || isCompound || isTechnicalTerm(value) || date.Is(value) || IsVariable(value)
}
