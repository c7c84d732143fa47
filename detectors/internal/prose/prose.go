// Package prose decides which strings the name model reads, and which of its findings stand.
package prose

import (
	"bytes"
	"hash/maphash"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/layout"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/tagger"
	"github.com/hushproc/hushproc/detectors/internal/values/address"
)

// A Reader finds names and addresses for one goroutine.
type Reader struct {
	name, address *finding.TypeInfo
	tagger        tagger.Tagger
	// plain holds the hashes of the last few values in which the model found nothing. Records repeat theirs.
	plain [256]uint64
}

const longestValue = 256

var seed = maphash.MakeSeed()

// NewReader returns a reader that reports the two types.
func NewReader(name, address *finding.TypeInfo, loneNames bool) *Reader {
	return &Reader{name: name, address: address, tagger: tagger.Tagger{LoneNames: loneNames}}
}

// Wants is a quick test, which most values of a document fail.
func (r *Reader) Wants(text []byte, record *layout.Record) bool {
	if len(text) >= len("Al Wu") && (bytes.IndexByte(text, ' ') >= 0 || isSpaced(text)) {
		return true
	}
	return r.tagger.LoneNames && len(text) > 1 && record.Place != nil && record.Announces(r.name)
}

// isSpaced looks for the rarer kinds of space, in a text that opens as a name does.
func isSpaced(text []byte) bool {
	return ascii.Is(text[0], ascii.Upper|ascii.Wide) && ascii.Is(text[1], ascii.Lower|ascii.Wide) &&
		(bytes.IndexByte(text, '\n') >= 0 || bytes.Contains(text, []byte("\u00a0")))
}

// Tagged is what the model has found in a text, before any rule had its say.
type Tagged struct {
	tagger tagger.Tagger
	// IsDone is false if some of the text is left, where IsHidden can then spare the model work. It may be nil.
	IsDone   bool
	IsHidden func(start, end int) bool
}

var spare = sync.Pool{New: func() any { return new(Tagged) }}

// Release ends the use of what was found in a text.
func (t *Tagged) Release(text []byte) {
	const maxReused = 1 << 20
	if t.tagger.Forget(); len(text) <= maxReused {
		spare.Put(t)
	}
}

// Tag does the slow part of Read ahead. It may run while another goroutine uses the reader, and ends early
// once it is not wanted.
func (r *Reader) Tag(text []byte, share tagger.Share, unwanted *atomic.Bool) *Tagged {
	t := spare.Get().(*Tagged)
	t.tagger.LoneNames, t.tagger.Share = r.tagger.LoneNames, share
	t.IsDone, t.IsHidden = t.tagger.Begin(text, unwanted), nil
	return t
}

// Read adds what the model finds in a text that it wants. Outside prose, the field has the last word:
// a brand or a product's name stays, though it be Ralph Lauren. tagged may be nil.
func (r *Reader) Read(text []byte, tagged *Tagged, record *layout.Record, found *finding.List) {
	for i := range found.Len() {
		if known := found.At(i); known.End-known.Start == len(text) {
			return
		}
	}
	sum := maphash.Bytes(seed, text)
	known := &r.plain[sum%uint64(len(r.plain))]
	if *known == sum && len(text) <= longestValue {
		return
	}
	isValue := record.Place != nil && !isProse(text)
	if isValue && record.FieldIsThing() {
		return
	}
	var spans []tagger.Span
	if tagged != nil {
		spans = tagged.tagger.Finish(text, tagged.IsHidden)
	} else {
		spans = r.tagger.Find(text)
	}
	if len(spans) == 0 {
		*known = sum
		return
	}
	if isValue && record.NamesThing() {
		return
	}
	r.giveWay(text, spans, found)
	for _, span := range spans {
		if span.Kind != tagger.Nothing && !isPartOfSomethingElse(text, span) {
			found.Add(finding.Span{Start: span.Start, End: span.End, Info: r.typeOf(span)}, finding.ByVagueLabel)
		}
	}
}

var firmEnding = match.MustShape(`,? (& (Sons|Company|Co|Associates|Partners)|Company|Inc|LLC|LLP|Ltd|GmbH)`)

// isPartOfSomethingElse recognises a firm that bears a person's name, and a number that is no house's.
func isPartOfSomethingElse(text []byte, span tagger.Span) bool {
	if span.Kind == tagger.Address {
		return address.IsNumberOfPart(text, span.Start)
	}
	end := firmEnding.Longest(text, span.End)
	isTitle := ascii.HasAt(text, span.End, ", company") // Ada Okafor, Company Secretary
	return end > 0 && !ascii.IsAt(text, end, ascii.Alnum) && !isTitle
}

func (r *Reader) typeOf(span tagger.Span) *finding.TypeInfo {
	if span.Kind == tagger.Address {
		return r.address
	}
	return r.name
}

// isProse wants several lines, or three words of which a later one is in lower case.
func isProse(text []byte) bool {
	words, lower := 1, false
	for i, b := range text {
		if b == ' ' {
			words, lower = words+1, lower || ascii.IsAt(text, i+1, ascii.Lower)
		}
		if b == '\n' || words >= 3 && lower {
			return true
		}
	}
	return false
}

// giveWay drops the spans that a rule has read better: as a thing's name, as another type, or as one cell of a row or
// one line of a form.
func (r *Reader) giveWay(text []byte, spans []tagger.Span, found *finding.List) {
	for start, end := range found.Things() {
		for i := range overlapping(spans, start, end) {
			spans[i].Kind = tagger.Nothing
		}
	}
	for i := range found.Len() {
		known := found.At(i)
		for j := range overlapping(spans, known.Start, known.End) {
			span := &spans[j]
			if known.Info != r.typeOf(*span) && known.Info != r.name || known.Labelled && leavesCell(text, *span, known) {
				span.Kind = tagger.Nothing
			}
		}
	}
}

// leavesCell reports whether a span goes on past a comma or a line break beside a value. It looks only so far,
// since a chain of names can be one span as long as its text, with thousands of values in it.
func leavesCell(text []byte, span tagger.Span, value finding.Span) bool {
	const reach = 128
	start, end := max(span.Start, value.Start-reach), min(span.End, value.End+reach)
	return bytes.ContainsAny(text[min(start, value.Start):value.Start], ",\n") ||
		bytes.ContainsAny(text[value.End:max(end, value.End)], ",\n")
}

// overlapping yields the index of each of the sorted spans that shares a byte with [start, end).
func overlapping(spans []tagger.Span, start, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		i, _ := slices.BinarySearchFunc(spans, start+1, func(s tagger.Span, at int) int { return s.End - at })
		for i < len(spans) && spans[i].Start < end && yield(i) {
			i++
		}
	}
}
