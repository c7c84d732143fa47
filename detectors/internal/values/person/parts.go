package person

import (
	"iter"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/tagger"
)

var (
	beforeMention, afterMention = language.Words("before_mention"), language.Words("after_mention")
	notParts                    = language.Words("name_particles", "name_affixes")
)

// Parts yields the words by which prose may call somebody of this name: "Jane Doe" by either.
func Parts(name []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		const shortest = 3
		for at := 0; at < len(name); at++ {
			end := WordEnd(name, at)
			word := name[at:end]
			if len(word) >= shortest && (IsCapitalised(word) || ascii.Is(name[0], ascii.Lower) && !IsEveryday(word)) &&
				!notParts.Has(word) && !yield(at, end) {
				return
			}
			at = end
		}
	}
}

// IsEveryday recognises a name that is also a plain word, such as Mark or Brown.
func IsEveryday(word []byte) bool { return ordinaryNames.Has(word) || tagger.IsPlainWord(word) }

// IsMention reports whether text[start:end], which spells a part of a known name, means that person. An identifier
// in code does not. An everyday word, such as Mark or Brown, does only where a sentence uses it as a name.
func IsMention(text []byte, start, end int) bool {
	next := ascii.ByteAt(text, end)
	if next == '(' || ascii.ByteAt(text, start-1) == '.' && ascii.IsAt(text, start-2, ascii.Lower) &&
		!beforeMention.Has(wordBefore(text, start-1)) || WordEnd(text, start) > end && ascii.Is(next, ascii.Wide) {
		return false
	}
	if !IsEveryday(text[start:end]) {
		return true
	}
	if next == ' ' && ascii.IsAt(text, end+1, ascii.Upper) {
		return false
	}
	opensLine := start == 0 || ascii.IsAt(text, start-1, ascii.LineBreak)
	lineEnd := ascii.SkipUpTo(text, end, ascii.Symbol, 1)
	return ascii.HasAt(text, end, "'s") || ascii.HasAt(text, end, "’s") ||
		opensLine && (lineEnd == len(text) || ascii.IsAt(text, lineEnd, ascii.LineBreak)) ||
		next == ' ' && afterMention.Has(text[end+1:ascii.SkipUpTo(text, end+1, ascii.Letter, maxPersonName)]) ||
		ascii.ByteAt(text, start-1) == ' ' && beforeMention.Has(wordBefore(text, start-1))
}

// wordBefore returns the word that ends at text[end], or at a comma or a stop just before.
func wordBefore(text []byte, end int) []byte {
	if ascii.OneOf(ascii.ByteAt(text, end-1), ",.") {
		end--
	}
	return text[ascii.SkipBack(text, end, ascii.Letter, maxPersonName):end]
}
