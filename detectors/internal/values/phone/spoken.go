package phone

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/date"
	"github.com/hushproc/hushproc/detectors/internal/values/sentence"
)

// Some country groups its numbers in almost any way, so the look of a national number proves little.
// Here its sentence says that it is one to ring.

var (
	nouns        = sentence.NewVocabulary("phone_nouns")
	sureWords    = sentence.NewVocabulary("phone_nouns", "phone_verbs")
	vagueWords   = sentence.NewVocabulary("phone_vague_words")
	tellingWords = sentence.NewVocabulary("phone_nouns", "phone_verbs", "phone_vague_words", "phone_owners",
		"other_numbers")
	places       = language.Words("phone_places")
	prepositions = language.Words("phone_prepositions")
	owners       = language.Words("phone_owners")
	units        = language.Words("units")
)

// Spoken finds a number of any grouping that the words around it call a phone's.
var Spoken = rule.Format{Triggers: spokenTriggers(), Find: rule.From(readSpoken), UnlessOpaque: true}

// spokenTriggers spell a first group and enough of what follows it to pass over dates, times and prices.
func spokenTriggers() []string {
	triggers := []string{"(0", "(+0", "+0", "00000000"}
	for group := "0"; len(group) <= len("000000"); group += "0" {
		for _, rest := range []string{
			" 0", " (0", "-000", "-00 0", "-00-00-0", "-00-000", ".000.00", ".00.00.0", ".0000.0", "/000", "/00 0",
		} {
			triggers = append(triggers, group+rest)
		}
	}
	return triggers
}

func readSpoken(text []byte, at int) int {
	isLoneValue := len(text) <= maxPhoneDigits && ascii.ClassesIn(text)&(ascii.Letter|ascii.Wide|ascii.Blank) == 0
	if isLoneValue || continuesSomething(text, at) {
		return 0
	}
	end := Read(text, at)
	if end == 0 || !isDialable(text, at, end) || !isCalledPhone(text, at, end) {
		return 0
	}
	return end
}

// isCalledPhone reads the words after a number only if those before it do not settle the matter.
func isCalledPhone(text []byte, at, end int) bool {
	number := text[at:end]
	if readWordsBefore(text, at, end, false).announces(number) {
		return true
	}
	if !hasAreaCode(number) && !isNamedAfter(text, at, end) {
		return false
	}
	said := readWordsBefore(text, at, end, true)
	return said.announces(number) || !said.namesOther
}

// continuesSomething recognises a later group of a number, the end of a time or a path, and a sum of money.
func continuesSomething(text []byte, at int) bool {
	before, earlier := ascii.ByteAt(text, at-1), ascii.ByteAt(text, at-2)
	isLaterGroup := ascii.OneOf(before, " :,") && ascii.Is(earlier, ascii.Digit)
	followsAreaCode := before == ')' || before == ' ' && earlier == ')' && ascii.IsAt(text, at-3, ascii.Digit)
	isInPath := before == '/' && earlier != ' '
	return isLaterGroup || followsAreaCode || isInPath || ascii.OneOf(before, "#+") ||
		opensBracketedGroup(text, at-1) || followsCurrency(text, at)
}

func followsCurrency(text []byte, at int) bool {
	sign, size := utf8.DecodeLastRune(bytes.TrimSuffix(text[:at], []byte(" ")))
	return sign == '$' || size > 1 && unicode.Is(unicode.Sc, sign)
}

var (
	years      = `(19|20)\d\d`
	otherForms = match.MustShape(years + `([ -]` + years + `){1,2}|` + // a span of years
		`[1-9](|\d|\d\d)00[ -][1-9](\d|\d\d|\d{3})00|` + // a range
		`[1-9]([ .]\d{3}){2,3}|` + // millions
		`\d{5}-\d{4}|\d{3}-\d\d-\d{4}|97[89]-[\d-]{10,13}|` + // a ZIP code, a social security number, an ISBN
		`1\d{9}|1\d{12}|` + years + `[01]\d[0-3]\d(\d{4})?`) // a time
	thousands = match.MustShape(`[1-9]\d{0,2}([ .]\d{3}){2,3}|[1-9]\d{6,12}`)
)

// isDialable rules out what has the length of a phone number and the form of something else.
func isDialable(text []byte, start, end int) bool {
	number := text[start:end]
	opensWithDate := !ascii.Only(number, ascii.Digit) && opensWithYearOrDate(text, start)
	return otherForms.Longest(number, 0) != len(number) && !opensWithDate && !isQuantity(text, start, end) &&
		!isRowOfSmallNumbers(number) && !isKoreanServiceNumber(number) && !precedesMore(text, end)
}

// opensWithYearOrDate recognises a date, which a time or a count may follow. Six digits alone are none.
func opensWithYearOrDate(text []byte, at int) bool {
	end := date.Read(text, at)
	return end > 0 && !ascii.Only(text[at:end], ascii.Digit)
}

func isQuantity(text []byte, start, end int) bool {
	next := ascii.SkipUpTo(text, end, ascii.Blank, 1)
	hasUnit := units.Has(wordAt(text, next)) ||
		ascii.HasAt(text, next, "€") || ascii.HasAt(text, next, "원") || ascii.HasAt(text, next, "%")
	number := text[start:end]
	isRound := bytes.HasSuffix(number, []byte(" 000")) || bytes.HasSuffix(number, []byte(".000")) ||
		bytes.HasSuffix(number, []byte("00000"))
	return hasUnit && !ascii.OneOf(number[0], "0(+") || isRound && thousands.Longest(number, 0) == len(number)
}

// isRowOfSmallNumbers recognises "1 2 3 10 20 30": a phone number has no lone digit but in its prefixes.
func isRowOfSmallNumbers(number []byte) bool {
	for i := len("+49 (0) 8 "); i < len(number); i++ {
		if number[i-1] == ' ' && ascii.Is(number[i], ascii.Digit) && !ascii.IsAt(number, i+1, ascii.Digit) {
			return true
		}
	}
	return ascii.Count(number, ascii.Blank) > 5
}

// precedesMore recognises the rest of a time, a decimal or a longer row of numbers.
func precedesMore(text []byte, end int) bool {
	return ascii.OneOf(ascii.ByteAt(text, end), ":,") && ascii.IsAt(text, end+1, ascii.Digit) ||
		ascii.ByteAt(text, end) == ' ' && ascii.SkipUpTo(text, end+1, ascii.Digit, 4) == end+5
}

const wordsInClause = 7

// wordsBefore is what a sentence says on its way to a number.
type wordsBefore struct {
	// sure and vague count the words back to the nearest of each kind, from 1. They are 0 where there is none.
	sure, vague int
	// introduces is set by a preposition before the number, and isOwned by what may stand between: "on my new …".
	introduces, isOwned bool
	// namesOther is set by a word such as "order" that is nearer than any about phones.
	namesOther bool
}

// readWordsBefore stops once no word could announce the number, unless all that it says is wanted.
func readWordsBefore(text []byte, at, end int, wantsAll bool) (said wordsBefore) {
	isGrouped := !isBareRun(text[at:end])
	// In "call about your order at 0491 570 156", the number is not the order's.
	isReachedAt := isGrouped && followsAtOrOn(text, at)
	count, ownerWords, followsNumber, farthest := 0, 0, false, 1
	if isGrouped {
		wantsAll, farthest = wantsAll || isDistinctive(text[at:end]), wordsInClause
	}
	words := sentence.Before(text, at)
	for word := words.Next(); word != nil; word = words.Next() {
		count++
		switch {
		case !wantsAll && count > max(ownerWords+1, farthest) && !said.introduces:
			return said
		case count > ownerWords+1 && !tellingWords.Has(word):
		case sureWords.Has(word), followsNumber && owners.Has(word), count == 1 && isGrouped &&
			isPlaceLabel(text, word, at):
			said.sure = count
			return said
		case count == ownerWords+1 && prepositions.Has(word):
			said.introduces, said.isOwned = true, ownerWords > 0
		case count == ownerWords+1 && owners.Has(word):
			ownerWords++
		case vagueWords.Has(word):
			if said.vague == 0 {
				said.vague = count
			}
		case sentence.NamesOtherNumber(word) && !isReachedAt:
			said.namesOther = said.vague == 0
			return said
		}
		followsNumber = ascii.HasAt(word, 0, "number")
	}
	return said
}

// isPlaceLabel recognises "Desk: " and "M: ", as a signature has them.
func isPlaceLabel(text, word []byte, at int) bool {
	colon := ascii.SkipBack(text, at, ascii.Blank, ascii.MaxPadding) - 1
	return ascii.OneOf(ascii.ByteAt(text, colon), ":)") && places.Has(word)
}

// announces asks for more of the words, the less the number looks like a phone's.
func (said wordsBefore) announces(number []byte) bool {
	const nearby = 3 // words
	switch {
	case isDistinctive(number):
		return said.sure > 0 || said.vague > 0
	case said.isOwned && said.vague > 0:
		return true
	case isBareRun(number):
		return said.sure > 0 && (said.sure == 1 || said.introduces && said.sure <= wordsInClause)
	}
	return said.sure > 0 && (said.introduces || said.sure <= wordsInClause) ||
		said.vague > 0 && (said.introduces || said.vague <= nearby) && !isShort(number)
}

// isDistinctive recognises a whole number that opens as few others do: with a trunk prefix, a plus or a bracket.
func isDistinctive(number []byte) bool {
	return ascii.OneOf(number[0], "0+(") && !isShort(number) && !isBareRun(number)
}

var areaCodeAndGroups = match.MustShape(`(0[1-9]\d{0,3} |\(0[1-9]\d{0,3}\) ?)\d{2,8}([ -]\d{2,6}){0,3}`)

// hasAreaCode recognises a whole number whose area code stands apart, with its 0. It needs no words.
func hasAreaCode(number []byte) bool {
	digits := ascii.Count(number, ascii.Digit)
	isWhole := digits == wholeNumber || digits == wholeNumber+1 || digits == wholeNumber-1 && number[0] == '('
	return isWhole && areaCodeAndGroups.Longest(number, 0) == len(number)
}

func isShort(number []byte) bool { return ascii.Count(number, ascii.Digit) < 8 }

// isNamedAfter recognises "… office", "…-Fax", "… (m)" and "… is my cell".
func isNamedAfter(text []byte, start, end int) bool {
	if ascii.IsAt(text, end, ascii.LineBreak) {
		return false
	}
	if labelAfter(text, end) {
		return true
	}
	const inClause = 6 // words
	count, isStated, isOwned, standsOut := 0, false, false, isDistinctive(text[start:end])
	words := sentence.After(text, end)
	for word := words.Next(); word != nil; word = words.Next() {
		if count++; count > inClause || count > 1 && !isStated && !standsOut || sentence.NamesOtherNumber(word) {
			break
		}
		namesPhone := nouns.Has(word) || isOwned && ascii.HasAt(word, 0, "number")
		if isStated && namesPhone || standsOut && sureWords.Has(word) {
			return true
		}
		isStated, isOwned = isStated || count == 1 && ascii.HasAt(word, 0, "is"), owners.Has(word)
	}
	return false
}

// labelAfter reports whether a word such as "office" closes the number that ends at text[end]. One that
// runs on into a sentence, or has a value of its own, does not.
func labelAfter(text []byte, end int) bool {
	start := end
	for start < end+len(" - ") && ascii.OneOf(ascii.ByteAt(text, start), " -([") {
		start++
	}
	stop := ascii.SkipUpTo(text, start, ascii.Letter, ascii.MaxPadding)
	word, next := text[start:stop], ascii.ByteAt(text, stop)
	if start == end || ascii.Is(next, ascii.Identifier) || ascii.OneOf(next, ":=") {
		return false
	}
	runsOn := next == ' ' && ascii.IsAt(text, stop+1, ascii.Lower) && !conjunctions.Has(wordAt(text, stop+1))
	isBracketed := ascii.OneOf(next, ")]")
	return !runsOn && (nouns.Has(word) || places.Has(word) && (len(word) > 1 || isBracketed))
}

var conjunctions = ascii.NewWordSet("or and number line phone")

func wordAt(text []byte, at int) []byte {
	return text[at:ascii.SkipUpTo(text, at, ascii.Letter, ascii.MaxPadding)]
}
