package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/credential"
)

// trust says how sure a reader is of a layout, and so how much a value must speak for itself.
type trust uint8

const (
	// digitsOnly admits only values that hold a digit.
	digitsOnly trust = iota
	// noPlainWords admits what source code and sentences seldom have in the place of a value.
	noPlainWords
	anyValue
)

func (t trust) admits(l *rule.Label, value []byte) bool {
	if t == anyValue {
		return true
	}
	all := ascii.ClassesIn(value)
	switch {
	case l.Info.Kind == finding.Secret:
		isSpoken := credential.ReadSpokenPassword(value, 0) == len(value) && !bytes.ContainsAny(value, `(\`)
		return isSpoken && (all&ascii.Symbol != 0 || !credential.IsWordy(value) || isNumberedWord(value)) ||
			t == noPlainWords && looksRandom(value)
	case bytes.ContainsAny(value, `"={}[]`) || bytes.Contains(value, []byte(": ")):
		return false
	case l.Info.Type == streetAddress: // Its label takes nearly any words with a number among them.
		return looksLikeStreet(value)
	case l.Info.Type == finding.PersonName:
		return t == noPlainWords && !ascii.Is(value[0], ascii.Lower) && all&ascii.Digit == 0 &&
			!credential.StockWords.Has(value)
	}
	return all&ascii.Digit != 0 || t == noPlainWords && !ascii.Is(value[0], ascii.Lower)
}

const streetAddress, password finding.Type = "street_address", "password"

// looksLikeStreet wants a house number first, or last after a few plain words.
func looksLikeStreet(value []byte) bool {
	all := ascii.ClassesIn(value)
	isFewWords := ascii.Is(value[0], ascii.Upper) && all&(ascii.Symbol|ascii.Lower) == ascii.Lower &&
		ascii.Count(value, ascii.Blank) < 4
	return ascii.Is(value[0], ascii.Digit) && all&ascii.Upper != 0 ||
		isFewWords && ascii.Is(value[len(value)-1], ascii.Digit)
}

// isNumberedWord tells Summer2024 from the name of a type or a function, such as quad2d and Base64Str.
func isNumberedWord(value []byte) bool {
	word := ascii.SkipBack(value, len(value), ascii.Digit, len(value))
	return len(value)-word >= 2 && word > 0 && ascii.Only(value[1:word], ascii.Lower)
}

func isLongHex(value []byte) bool {
	const shortestHex = 32 // Many ids have 24 digits.
	return len(value) >= shortestHex && ascii.Only(value, ascii.Hex)
}

func looksRandom(value []byte) bool {
	const bothCases = ascii.Upper | ascii.Lower
	all := ascii.ClassesIn(value)
	isOneWord := all&ascii.Space == 0 && !bytes.ContainsAny(value[:min(len(value), 1)], `"'[(`)
	return len(value) >= 10 && all&bothCases == bothCases && isOneWord && !credential.IsWordy(value)
}
