package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/fold"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// In a sentence, a cue does the work of a field name: "my passport number is …".

const (
	cueReach    = 64 // bytes
	maxCueWords = 7
)

// fillers may stand between a cue and its value.
var fillers = language.Words("fillers")

// secretFillers are fewer, since a false secret costs a whole message.
var secretFillers = language.Words("secret_fillers")

// CueTriggers adds to a short cue the bytes that may follow it, so that
// "tel" does not stop the scanner at every "tell".
func CueTriggers(cue string) []string {
	const shortCue = 4
	if len(cue) > shortCue || !ascii.Is(cue[len(cue)-1], ascii.Letter) {
		return []string{cue}
	}
	var triggers []string
	for _, next := range []byte(" :.#-(=\t\xEB\xEC\xEA") {
		triggers = append(triggers, cue+string([]byte{next}))
	}
	return triggers
}

// Sentences reads the values that cues announce.
type Sentences struct{ labels *Labels }

// AfterCue reads the first value among the few words after a cue.
func (s *Sentences) AfterCue(l *rule.Label, text []byte, start, at int) {
	if !ascii.Is(text[at-1], ascii.Alnum) && ascii.Is(text[start], ascii.Alnum) && ascii.Is(text[at-2], ascii.Alnum) {
		at-- // the byte that CueTriggers added
	}
	if ascii.Is(text[at-1], ascii.Alnum) && ascii.IsAt(text, at, ascii.Identifier) || start < s.labels.labelledTo ||
		fold.InWord(text, start) {
		return
	}
	isSecret := l.Info.Kind == finding.Secret
	if isSecret && !ascii.IsAt(text, at, ascii.Blank|ascii.Wide) {
		return
	}
	cue, limit := text[start:at], min(len(text), at+cueReach)
	for range maxCueWords {
		if at = nextWord(text[:limit], pastWrap(text[:limit], at), isSecret); at == limit {
			return
		}
		// Where the cue comes again it reads on from there, so no stretch is read many times.
		if end := at + len(cue); text[at] == cue[0] && bytes.HasPrefix(text[at:], cue) &&
			!ascii.IsAt(text, end, ascii.Identifier) {
			return
		}
		if end := l.Read(text, at); end > 0 {
			s.labels.propose(l, field.Meaning{}, text, extent{at, end})
			return
		}
		end := fold.WordEnd(text[:limit], at)
		switch word := text[at:end]; {
		case len(word) == 0:
			end = max(at+1, ascii.Skip(text[:limit], at, ascii.Wide))
			if isSecret && (!ascii.Is(text[at], ascii.Wide) || text[at-1] == ' ') {
				return
			}
		case isSecret:
			if string(word) == "for" { // the password for the staging database is …
				end = ascii.Skip(text[:limit], end, ascii.Alnum|ascii.Blank|ascii.Dash)
				verb := bytes.Index(text[at:end], []byte(" is "))
				if verb < 0 {
					return
				}
				end = at + verb + len(" is")
			} else if !secretFillers.Has(word) {
				return
			}
		case l.Loose:
		case !fillers.Has(word) && (!ascii.Is(word[0], ascii.Upper) || !ascii.Only(word[1:], ascii.Lower|ascii.Wide)):
			return
		}
		if ascii.IsAt(text, end, ascii.Dot) && ascii.IsAt(text, end+1, ascii.Space) &&
			!ascii.HasAt(text, end-2, "no") { // the sentence is over
			return
		}
		at = end
	}
}

var wrapsAfter = ascii.NewWordSet(`is was are to of`)

// pastWrap passes over a line break at text[at] if the word before it cannot end the sentence,
// or an indent says that it does not.
func pastWrap(text []byte, at int) int {
	end, next := ascii.LineEnd(text[:min(len(text), at+len(" \r\n"))], at)
	if next == end || !ascii.Only(text[at:end], ascii.Blank) {
		return at
	}
	if word := text[ascii.SkipBack(text, at, ascii.Identifier, ascii.MaxPadding):at]; wrapsAfter.Has(word) ||
		string(word) == "number" && ascii.IsAt(text, next, ascii.Blank) {
		return next
	}
	return at
}

// nextWord returns where a value could next start, or len(text) if the line ends first.
func nextWord(text []byte, at int, isSecret bool) int {
	for ; at < len(text); at++ {
		switch b := text[at]; {
		case ascii.Is(b, ascii.Alnum|ascii.Wide) || b == '+' ||
			b == '(' && ascii.IsAt(text, at+1, ascii.Digit) && ascii.SkipUpTo(text, at+1, ascii.Digit, 5) < at+5:
			return at
		case ascii.Is(b, ascii.LineBreak):
			if isSecret || !ascii.OneOf(text[at-1], ":\r") && !ascii.HasAt(text, at-len(":**"), ":**") {
				return len(text)
			}
		case isSecret && !ascii.Is(b, ascii.Blank|ascii.Quote) && b != ':':
			return at
		case ascii.OneOf(b, ";!?{}/@_"):
			return len(text)
		}
	}
	return at
}
