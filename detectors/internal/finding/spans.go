package finding

import (
	"math"
	"slices"
)

// Spans holds findings in twelve bytes each, since a large table has millions.
type Spans struct {
	packed []packedSpan
	infos  []*TypeInfo
}

type packedSpan struct {
	start, end int32
	// info is a position in infos.
	info  uint16
	rank  rank
	flags flags
}

type flags uint8

const (
	labelled flags = 1 << iota
	telling
)

// Len counts the spans.
func (s *Spans) Len() int { return len(s.packed) }

// At returns a span.
func (s *Spans) At(i int) Span {
	p := &s.packed[i]
	return Span{int(p.start), int(p.end), s.infos[p.info], p.flags&labelled != 0, p.flags&telling != 0}
}

// All yields the spans in order.
func (s Spans) All(yield func(Span) bool) {
	for i := 0; i < len(s.packed) && yield(s.At(i)); i++ {
	}
}

func (s *Spans) add(span Span, r rank) {
	info := slices.Index(s.infos, span.Info)
	if info < 0 {
		info, s.infos = len(s.infos), append(s.infos, span.Info)
	}
	if span.End > math.MaxInt32 || info > math.MaxUint16 {
		panic("detectors: a text is over 2 GiB, or has too many types")
	}
	if len(s.packed) == cap(s.packed) && len(s.packed) < maxReused { // Doubling leaves less garbage than append.
		s.packed = slices.Grow(s.packed, len(s.packed))
	}
	var set flags
	if span.Labelled {
		set |= labelled
	}
	if span.Telling {
		set |= telling
	}
	s.packed = append(s.packed, packedSpan{int32(span.Start), int32(span.End), uint16(info), r, set})
}
