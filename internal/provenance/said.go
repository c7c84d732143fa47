// Package provenance tells whether a value comes from what a user typed. Where the words can be
// read two ways it says no, which costs one more question to the user.
package provenance

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Said is a user's recent messages. It never changes, and goroutines may share it.
type Said struct {
	// The newest comes first: it most often has the answer, and the rest are then never read.
	messages []func() *message
}

type message struct {
	// typed is the message as it came, and text is that normalized.
	typed, text string
	// grouped holds the start and end of each number written in groups, in order.
	grouped [][]int
	// sums holds the amounts, as big.Rat writes them.
	sums func() map[string]bool
}

// groupedNumber matches an account, card or phone number, or a date: no part of one stands alone.
var groupedNumber = regexp.MustCompile(`\+\d+(?:[ -]\d{2,4}\b)+|(?:\(\d{3}\) ?|\b\d{3} )\d{3}-\d{4}\b|\b(?:` +
	`[a-z]{2}\d\d [a-z0-9]{4}(?: (?:\d[a-z0-9]{3}|[a-z0-9]{3}\d))+(?: \d{1,3}\b)?` + // an IBAN
	`|\d{1,6}(?: \d{2,7}\b){2,}|\d{3,6} \d{3,7}\b` +
	`|\d+(?:-\d+)+)`)

// Words takes a user's messages, the oldest first. No value matches across two of them.
func Words(texts []string) *Said {
	said := new(Said)
	for _, text := range slices.Backward(texts) {
		said.messages = append(said.messages, sync.OnceValue(func() *message { return newMessage(text) }))
	}
	return said
}

func newMessage(typed string) *message {
	m := &message{typed: typed, text: normalize(typed)}
	m.grouped = groupedNumber.FindAllStringIndex(m.text, -1)
	m.sums = sync.OnceValue(func() map[string]bool {
		sums := map[string]bool{}
		for amount := range m.amounts() {
			sums[amount.RatString()] = true
		}
		return sums
	})
	return m
}

func (s *Said) inAny(holds func(*message) bool) bool {
	return slices.ContainsFunc(s.messages, func(read func() *message) bool { return holds(read()) })
}

// normalize evens out letter case, width, white space and the punctuation that keyboards prettify.
func normalize(text string) string {
	text = strings.Map(func(char rune) rune {
		switch {
		case unicode.Is(unicode.Cf, char):
			return -1
		case char == '’':
			return '\''
		case char == '‐' || char == '‑' || char == '–' || char == '−':
			return '-'
		}
		return char
	}, cases.Fold().String(norm.NFKC.String(text)))
	return strings.Join(strings.Fields(text), " ")
}

// HasText reports whether the user typed value as whole words, in any letter case or width. A Korean
// particle may follow it, and a number may be grouped differently. A part of a longer word, address
// or number does not count, nor does a value without a letter or digit.
func (s *Said) HasText(value string) bool {
	// An invisible character would make a different value look like the user's.
	if strings.ContainsFunc(value, func(char rune) bool { return unicode.Is(unicode.Cf, char) }) {
		return false
	}
	target := afterHost(value)
	value = normalize(value)
	if !strings.ContainsFunc(value, isWordChar) {
		return false
	}
	return s.inAny(func(m *message) bool {
		return (m.hasWords(value) || m.hasRegrouped(value)) && strings.Contains(m.typed, target)
	})
}

// afterHost returns a URL's path, query and fragment. There another letter case leads
// elsewhere, and could spell a message.
func afterHost(value string) string {
	_, rest, _ := strings.Cut(value, "://")
	if start := strings.IndexAny(rest, "/?#"); start >= 0 {
		return rest[start:]
	}
	return ""
}

func (m *message) hasWords(value string) bool {
	for from := 0; ; {
		skip := strings.Index(m.text[from:], value)
		if skip < 0 {
			return false
		}
		start := from + skip
		from = start + len(value)
		if m.standsAlone(start, from) {
			return true
		}
	}
}

// Shorter numbers than this are ranges and scores: 10-20 is not 1020.
const shortestAccount = 8

var ungroup = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "")

func (m *message) hasRegrouped(value string) bool {
	value = ungroup.Replace(value)
	if len(value) < shortestAccount {
		return false
	}
	return slices.ContainsFunc(m.grouped, func(span []int) bool {
		start, end := span[0], span[1]
		return ungroup.Replace(m.text[start:end]) == value && m.standsAlone(start, end)
	})
}

func (m *message) standsAlone(start, end int) bool {
	return !m.splitsNumber(start) && !m.splitsNumber(end) &&
		startsWord(m.text[:start], m.text[start:]) && endsWord(m.text[:end], m.text[end:])
}

func (m *message) splitsNumber(at int) bool {
	next, _ := slices.BinarySearchFunc(m.grouped, at, func(span []int, at int) int { return span[0] - at })
	return next > 0 && at < m.grouped[next-1][1]
}

// joiners make one address, path or compound of the words on their two sides.
const joiners = ".-_@+/\\=&%#?~"

func startsWord(before, rest string) bool {
	first, previous := firstRune(rest), lastRune(before)
	if isWordChar(previous) {
		return isHangul(previous) != isHangul(first) && !unicode.IsDigit(previous)
	}
	outer := lastRune(strings.TrimRight(before, joiners+"',:"))
	switch {
	case previous == ',' || previous == ':':
		return !unicode.IsDigit(first) || !unicode.IsDigit(outer)
	case previous == '=' || strings.HasSuffix(before, "..") || !strings.ContainsRune(joiners+"'", previous):
		return true
	}
	return !isWordChar(outer) || isHangul(outer)
}

func endsWord(before, rest string) bool {
	last, next := lastRune(before), firstRune(rest)
	switch {
	case isHangul(next) && isHangul(last):
		return particles.MatchString(rest)
	case isHangul(next):
		return !unicode.IsDigit(last) || !strings.ContainsRune("십백천만억조", next)
	case isWordChar(next):
		return false
	case next == ',' || next == ':':
		return !unicode.IsDigit(firstRune(rest[1:])) || next == ',' && !unicode.IsDigit(last)
	case next == '\'':
		return !isWordChar(firstRune(strings.TrimPrefix(rest[1:], "s"))) || isHangul(firstRune(rest[1:]))
	case strings.HasPrefix(rest, ".."):
		return true
	}
	beyond := firstRune(strings.TrimLeft(rest, joiners))
	return !isWordChar(beyond) || isHangul(beyond) && isHangul(last) && next == '.'
}

// particles matches what may follow a Korean noun. A short particle must end its word, since it
// could as well be the next syllable of a longer name; a long one needs no space after it.
var particles = regexp.MustCompile(`^(?:[님씨이]?(?:에게|한테|께서|에서|으로|부터|까지|입니다|이에요|이라고|앞으로)|` +
	`(?:님|씨|은|는|이|가|을|를|에|께|로|와|과|랑|의|도|만|야|요|네|하고|라고|예요|인데){1,3}(?:$|[^가-힣]))`)

func isWordChar(char rune) bool {
	return unicode.In(char, unicode.Letter, unicode.Number, unicode.Mark)
}

func isHangul(char rune) bool { return unicode.Is(unicode.Hangul, char) }

func firstRune(text string) rune {
	char, _ := utf8.DecodeRuneInString(text)
	return char
}

func lastRune(text string) rune {
	char, _ := utf8.DecodeLastRuneInString(text)
	return char
}
