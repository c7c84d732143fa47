// Package sheet reads as one text what JSON holds in pieces: a file's lines as a list of strings, and a
// spreadsheet's cells as objects. Only so can a heading speak for the values under it.
package sheet

import (
	"bytes"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
)

// A Sheet holds what was found in the pieces of one container. Goroutines may share it.
type Sheet struct {
	// parts are in the order of the document.
	parts []part
}

// A part is as much of a finding as lies in the value that starts at an offset.
type part struct {
	offset, start, end int32
	labelled           bool
	info               *detectors.TypeInfo
}

// A Scan returns the findings in a text, in order.
type Scan func(text []byte) iter.Seq[detectors.Span]

// A TextOf returns a value's text, as [jsonedit.Value.Text] does, or what is to take its place.
type TextOf func(jsonedit.Value) []byte

// Read returns nil unless the container is in pieces, and something is found in them.
func Read(container *jsonedit.Container, textOf TextOf, scan Scan) *Sheet {
	if f := formOf(container); f != noForm {
		return f.read(container.Value(), textOf, scan)
	}
	return nil
}

func (f form) read(container jsonedit.Value, textOf TextOf, scan Scan) *Sheet {
	// Lists that grow by appending would leave several times a huge sheet behind.
	page := page{text: make([]byte, 0, len(container.Raw())), places: make([]place, 0, count(f.pieces(container)))}
	for p := range f.pieces(container) {
		page.write(p, textOf(p.value), f == lines)
	}
	spans := scan(page.text)
	found := count(spans)
	if found == 0 {
		return nil
	}
	next, stop := iter.Pull(spans)
	defer stop()
	span, more := next()
	s, places := &Sheet{make([]part, 0, found)}, page.places
	var own []part
	for p := range f.pieces(container) {
		start, end := int(places[0].start), int(places[0].end)
		for places, own = places[1:], own[:0]; more && span.Start < end; span, more = next() {
			if from, to := max(span.Start, start), min(span.End, end); from < to {
				own = append(own, part{0, int32(from - start), int32(to - start), span.Labelled, span.Info})
			}
			if span.End > end {
				break
			}
		}
		if len(own) > 0 {
			s.add(p.holder, textOf, textOf(p.value), own, maxCellDepth)
		}
	}
	return s
}

func count[T any](all iter.Seq[T]) (n int) {
	for range all {
		n++
	}
	return n
}

const (
	// maxCellDepth reaches {"userEnteredValue": {"stringValue": …}}.
	maxCellDepth = 2
	// MaxDepth is how many containers a value may lie in, counting the sheet: a row, its list and a cell's.
	MaxDepth = 3 + maxCellDepth
)

// add gives the parts to each copy of a text within a cell, which often has its value in several forms.
func (s *Sheet) add(v jsonedit.Value, textOf TextOf, text []byte, parts []part, depth int) {
	own := textOf(v)
	for at := range copiesIn(own, text) {
		for _, p := range parts {
			p.offset, p.start, p.end = int32(v.Offset()), int32(at)+p.start, int32(at)+p.end
			if v.Kind() == jsonedit.Number { // A number is hidden whole.
				p.start, p.end = 0, int32(len(own))
			}
			s.parts = append(s.parts, p)
		}
	}
	for _, member := range v.Members() {
		if depth > 0 {
			s.add(member, textOf, text, parts, depth-1)
		}
	}
}

// Join adds the sheet's findings in a value to those that the value has by itself. Two that overlap become one,
// of the type of the longer.
func (s *Sheet) Join(v jsonedit.Value, own []detectors.Span) []detectors.Span {
	offset := int32(v.Offset())
	at, found := slices.BinarySearchFunc(s.parts, offset, func(p part, offset int32) int { return int(p.offset - offset) })
	if !found {
		return own
	}
	all := slices.Clone(own)
	for ; at < len(s.parts) && s.parts[at].offset == offset; at++ {
		p := s.parts[at]
		all = append(all, detectors.Span{Start: int(p.start), End: int(p.end), Info: p.info, Labelled: p.labelled})
	}
	slices.SortStableFunc(all, func(a, b detectors.Span) int { return a.Start - b.Start })
	joined := all[:1]
	for _, span := range all[1:] {
		last := &joined[len(joined)-1]
		if span.Start >= last.End {
			joined = append(joined, span)
			continue
		}
		if span.End-span.Start > last.End-last.Start {
			last.Info = span.Info
		}
		last.End, last.Labelled = max(last.End, span.End), last.Labelled || span.Labelled
	}
	return joined
}

// copiesIn yields where a value holds a cell's text, and not as a part of some word.
func copiesIn(value, text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; len(value) < longestPiece; {
			at := bytes.Index(value[from:], text)
			if at < 0 {
				return
			}
			at, from = from+at, from+at+len(text)
			before, _ := utf8.DecodeLastRune(value[:at])
			after, _ := utf8.DecodeRune(value[from:])
			if !unicode.In(before, unicode.L, unicode.N) && !unicode.In(after, unicode.L, unicode.N) && !yield(at) {
				return
			}
		}
	}
}
