// Package sentence reads the words around a number, which often say what it is where no label does.
package sentence

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/language"
)

// reach is how many bytes are read on either side of a number, which keeps the work linear.
const reach = 112

const inWord = ascii.Identifier | ascii.Wide

// Words walks from a number to one end of its sentence.
type Words struct {
	text       []byte
	at, limit  int
	isBackward bool
	// count and hasCrossed let a backward walk cross one sentence's end.
	count      int
	hasCrossed bool
}

// Before walks back from text[at]. A number that opens its line or answers a question is
// what the sentence before speaks of, so that one counts too: "Which card? It's 4111…".
func Before(text []byte, at int) Words {
	return Words{text: text, at: at, limit: max(0, at-reach), isBackward: true}
}

// After walks on from text[at].
func After(text []byte, at int) Words {
	return Words{text: text, at: at, limit: min(len(text), at+reach)}
}

// Next returns the next word, or nil when there is none.
func (w *Words) Next() []byte {
	if w.isBackward {
		return w.previous()
	}
	for w.at < w.limit && !endsCell(w.text, w.at) && !endsSentence(w.text, w.at) {
		start := w.at
		end := ascii.SkipUpTo(w.text, start, inWord, reach)
		if w.at = max(end, start+1); isProse(w.text, start, end) {
			return w.text[start:end]
		}
	}
	return nil
}

func (w *Words) previous() []byte {
	for w.at > w.limit && !endsCell(w.text, w.at-1) && (!endsSentence(w.text, w.at-1) || w.crosses(w.text[w.at-1])) {
		end := w.at
		start := ascii.SkipBack(w.text, end, inWord, reach)
		if w.at = min(start, end-1); isProse(w.text, start, end) {
			w.count++
			return w.text[start:end]
		}
	}
	return nil
}

// crosses reports whether the walk goes on into the sentence that ends with the mark.
func (w *Words) crosses(mark byte) bool {
	const longestAnswer = 3 // words
	isAnswer := mark == '?' && w.count <= longestAnswer && !w.hasCrossed
	if w.count > 0 && !isAnswer {
		return false
	}
	w.count, w.hasCrossed = 0, true
	return true
}

func endsSentence(text []byte, at int) bool {
	if text[at] == '.' {
		isAbbreviation := ascii.HasAt(text, at-len("no"), "no") || ascii.HasAt(text, at-len("nr"), "nr") ||
			ascii.IsAt(text, at-2, ascii.Upper)
		return ascii.IsAt(text, at+1, ascii.Space) && !isAbbreviation
	}
	return text[at] == '?' || text[at] == '!' || ascii.Is(text[at], ascii.LineBreak)
}

// endsCell recognises where a table's cell, a literal or a statement ends.
func endsCell(text []byte, at int) bool { return cellEnds[text[at]] }

var cellEnds = [256]bool{
	'\t': true, '|': true, '"': true, '{': true, '}': true, '=': true, ';': true, '<': true, '>': true,
}

// isProse tells a word from a number, and from a name in code or a path: obj.call, call(), /call.
func isProse(text []byte, start, end int) bool {
	if ascii.Only(text[start:end], ascii.Digit) {
		return false
	}
	isSelected := ascii.ByteAt(text, start-1) == '.' && ascii.IsAt(text, start-2, ascii.Letter)
	isCalled := ascii.ByteAt(text, end) == '(' && !ascii.IsAt(text, end+1, ascii.Digit) && text[end-1] < utf8.RuneSelf
	return !isSelected && !isCalled && ascii.ByteAt(text, start-1) != '/'
}

// A Vocabulary is a set of words. Those of Korean, Japanese and Chinese also match within a longer one,
// since particles and other words touch them.
type Vocabulary struct {
	words *ascii.WordSet
	parts *ascii.PartSet
}

// NewVocabulary joins the lists that every language has under the keys.
func NewVocabulary(keys ...string) Vocabulary {
	isSpaced := func(word string) bool {
		_, size := utf8.DecodeRuneInString(word)
		return size < len("말")
	}
	all := language.List(keys...)
	return Vocabulary{ascii.NewWordSet(strings.Join(all, " ")), ascii.NewPartSet(slices.DeleteFunc(all, isSpaced))}
}

// Has reports whether the word is one of the set, in any letter case.
func (v Vocabulary) Has(word []byte) bool {
	return v.words.Has(word) || ascii.ClassesIn(word)&ascii.Wide != 0 && v.parts.Within(word)
}

var otherNumbers = NewVocabulary("other_numbers")

// NamesOtherNumber recognises a word such as "order" or "invoice", which is followed by a number of its own.
func NamesOtherNumber(word []byte) bool { return otherNumbers.Has(word) }
