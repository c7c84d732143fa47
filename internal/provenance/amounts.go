package provenance

import (
	"iter"
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

// These limits keep exact arithmetic cheap, and lie far beyond any sum of money.
const (
	longestNumber = 64
	mostTerms     = 24
)

var jsonNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][+-]?\d{1,2})?$`)

// HasAmount reports whether the user typed an amount exactly equal to number, which is a JSON
// number, or a string that is one amount as people type them.
func (s *Said) HasAmount(number string) bool {
	if len(number) > longestNumber {
		return false
	}
	if jsonNumber.MatchString(number) {
		value, valid := new(big.Rat).SetString(number)
		return valid && s.hasSum(value.RatString())
	}
	// Programs disagree on a string such as "1,200", so it must be the user's own spelling.
	for amount := range newMessage(number).sums() {
		return s.hasSum(amount) && s.HasText(number)
	}
	return false
}

func (s *Said) hasSum(sum string) bool {
	return s.inAny(func(m *message) bool { return m.sums()[sum] })
}

const (
	currencyCode = `(?:usd|eur|gbp|krw|jpy|cny|inr|cad|aud|chf|rs\.?)`
	currencyName = `(?:` + currencyCode + `|dollars?|bucks|euros?|pounds?|won|yen|원|달러|불|엔|유로|위안)`
)

var (
	// amountStart finds where an amount might begin.
	amountStart    = regexp.MustCompile(`\.?\d|[일이삼사오육칠팔구십백천만억]|\b(?:a|` + strings.Join(englishNumerals, "|") + `)\b`)
	currencyBefore = regexp.MustCompile(`(?:\p{Sc}|\b` + currencyCode + `)$`)
	currencyAfter  = regexp.MustCompile(`^ ?` + currencyName + `(?:$|[^a-z])`)
	centsAfter     = regexp.MustCompile(`^ ?(?:cents?\b|¢|센트)`)
	plusCents      = regexp.MustCompile(`^ ?` + currencyName + `(?: and)? (\d\d?) ?(?:cents?\b|센트)`)
	percentAfter   = regexp.MustCompile(`^ ?(?:%|percent\b|퍼센트|프로)`)
	// counterAfter marks a number as a date or a time.
	counterAfter = regexp.MustCompile(`^(?:[년월일시초]|분(?:$|[^의]))`)
)

// amounts yields every amount in the message, each read in full: "5만 3천" is 53000 and nothing else.
func (m *message) amounts() iter.Seq[*big.Rat] {
	return func(yield func(*big.Rat) bool) {
		for at := 0; ; {
			found := amountStart.FindStringIndex(m.text[at:])
			if found == nil {
				return
			}
			start := at + found[0]
			if m.text[start] == '.' && (isWordChar(lastRune(m.text[:start])) || lastRune(m.text[:start]) == '.') {
				start++ // a full stop, not a decimal point
			}
			number := readNumber(m.text[start:])
			at = max(start+number.length, at+found[1])
			if number.value == nil {
				continue
			}
			var amount *big.Rat
			if amount, at = m.asAmount(number, start); amount != nil && !yield(amount) {
				return
			}
		}
	}
}

// asAmount judges a number by what surrounds it. It returns nil for one that is no amount, and
// where to go on reading.
func (m *message) asAmount(number number, start int) (amount *big.Rat, end int) {
	const longestCurrency = len(" usd")
	end = start + number.length
	before, rest := m.text[:start], m.text[end:]
	currency := currencyBefore.FindString(before[max(0, start-longestCurrency):])
	before = strings.TrimSuffix(before, currency)
	hasUnit := currencyAfter.MatchString(rest) || centsAfter.MatchString(rest) ||
		currency != "" && strings.HasPrefix(rest, "/") // $50/month

	switch {
	case m.splitsNumber(start) || m.splitsNumber(end),
		currency == "" && !startsWord(before, m.text[start:]),
		!hasUnit && !endsWord(m.text[:end], rest),
		percentAfter.MatchString(rest) || counterAfter.MatchString(rest),
		number.couldBeWord && !hasUnit && currency == "":
		return nil, end
	}

	amount = number.value
	if cents := plusCents.FindStringSubmatch(rest); cents != nil {
		fraction, _ := new(big.Rat).SetString(cents[1] + "e-2")
		amount.Add(amount, fraction)
		end += len(cents[0])
	} else if centsAfter.MatchString(rest) {
		amount.Mul(amount, big.NewRat(1, 100))
	}
	if sign, negative := strings.CutSuffix(before, "-"); negative && !unicode.IsLetter(lastRune(sign)) {
		amount.Neg(amount)
	}
	return amount, end
}
