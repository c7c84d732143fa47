package disguise

import (
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
)

// An undo appends what the size bytes at text[i] stand for. size is 0 where nothing is disguised.
type undo func(plain, text []byte, i int) (_ []byte, size int)

// A plainText is a part of a text with its disguises undone. It knows where each of its bytes came from.
type plainText struct {
	text []byte
	// The part is the original's bytes from start to end.
	start, end int
	shifts     []shift
	// passed counts the shifts before the byte that was last traced. Findings come in order.
	passed int
}

// A shift is one disguise, in the original and in the plain text. A text can have one for every three bytes.
type shift struct{ original, plain struct{ start, end int32 } }

// noteShift takes a part of a text, which stands in the plain text from an offset to its end.
func (p *plainText) noteShift(text []byte, original extent, from int) {
	// A long list is sized by its density so far, as growing in steps would take twice the memory.
	const long, densest = 1 << 16, 2
	if count := len(p.shifts); count == cap(p.shifts) && count >= long {
		rest := len(text) - original.start
		p.shifts = slices.Grow(p.shifts, 1+min(count*rest/(original.start-p.start), rest/densest))
	}
	var sh shift
	sh.original.start, sh.original.end = int32(original.start), int32(original.end)
	sh.plain.start, sh.plain.end = int32(from), int32(len(p.text))
	p.shifts = append(p.shifts, sh)
}

func (p *plainText) reset(start int) {
	clear(p.text)
	*p = plainText{text: p.text[:0], start: start, end: start, shifts: p.shifts[:0]}
}

// fill reports whether the part held any disguise.
func (p *plainText) fill(text []byte, part extent, undo undo) bool {
	p.reset(part.start)
	p.end, p.text = part.end, slices.Grow(p.text, part.end-part.start)
	text = text[:part.end]
	for i := part.start; i < part.end; {
		from, size := len(p.text), 0
		if !ascii.Is(text[i], ascii.Alnum|ascii.Space) {
			p.text, size = undo(p.text, text, i)
		}
		if size > 0 {
			p.noteShift(text, extent{i, i + size}, from)
		} else {
			size = ascii.Skip(text, i+1, ascii.Alnum|ascii.Space) - i
			p.text = append(p.text, text[i:i+size]...)
		}
		i += size
	}
	return len(p.shifts) > 0
}

// joinsWords reports whether something that stood between two letters is gone.
func (p *plainText) joinsWords() bool {
	const inWord = ascii.Alnum | ascii.Wide
	return slices.ContainsFunc(p.shifts, func(sh shift) bool {
		at := int(sh.plain.start)
		return sh.plain.end == sh.plain.start && ascii.IsAt(p.text, at-1, inWord) && ascii.IsAt(p.text, at, inWord)
	})
}

// source returns the bytes of the original that the plain text's byte at this offset stands for.
func (p *plainText) source(at int) extent {
	for p.passed > 0 && int(p.shifts[p.passed-1].plain.start) > at {
		p.passed--
	}
	for p.passed < len(p.shifts) && int(p.shifts[p.passed].plain.start) <= at {
		p.passed++
	}
	if p.passed == 0 {
		return extent{p.start + at, p.start + at + 1}
	}
	sh := p.shifts[p.passed-1]
	if at < int(sh.plain.end) {
		return extent{int(sh.original.start), int(sh.original.end)}
	}
	at += int(sh.original.end - sh.plain.end)
	return extent{at, at + 1}
}

// shiftsIn returns the shifts after the plain text's byte at start, up to that before end.
func (p *plainText) shiftsIn(start, end int) []shift {
	p.source(start)
	from := p.passed
	p.source(end - 1)
	return p.shifts[from:p.passed]
}

// inOriginal moves a finding of the plain text to the original.
func (p *plainText) inOriginal(span finding.Span) finding.Span {
	span.Start, span.End = p.source(span.Start).start, p.source(span.End-1).end
	return span
}

// scan adds what the plain text holds. isWhole says that it stands for all of the original.
func (p *plainText) scan(text []byte, isWhole bool, rescan Rescan, found *finding.List) {
	inner := rescan(p.text, isWhole)
	found.HasHeader = found.HasHeader || inner.HasHeader
	for _, whole := range inner.Splits() {
		found.NoteSplit(p.inOriginal(whole))
	}
	for span := range inner.Take().All {
		p.add(text, span, found)
	}
}

// add takes a finding of the plain text.
func (p *plainText) add(text []byte, span finding.Span, found *finding.List) {
	if span = p.inOriginal(span); span.Info.Type != finding.Email || !endsUserinfo(text, span) {
		found.Add(span, finding.ByFormat)
	}
}

type extent struct{ start, end int }
