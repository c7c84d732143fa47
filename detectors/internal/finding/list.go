package finding

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
)

// A List gathers the findings of one text, which may still overlap.
type List struct {
	found        Spans
	placeholders []extent
	things       []extent
	splits       []Span
	// HasHeader says that the text had a table's header, in some plain form.
	HasHeader bool
}

// maxReused bounds what one huge text leaves behind.
const maxReused = 1 << 16

// Len counts the findings so far.
func (l *List) Len() int { return l.found.Len() }

// At returns a finding, in the order in which they were added.
func (l *List) At(i int) Span { return l.found.At(i) }

// Among overlapping findings, the highest rank names the type.
type rank uint8

const (
	ByVagueLabel rank = iota
	ByFormat
	ByLabel
	ByOperator
)

// Add notes a finding. An operator's type always has the highest rank.
func (l *List) Add(span Span, r rank) {
	if span.Info.Pack == "" {
		r = ByOperator
	}
	l.found.add(span, r)
}

// AddAll moves the findings of another list to this one.
func (l *List) AddAll(other *List, r rank) {
	l.splits, l.HasHeader = append(l.splits, other.splits...), l.HasHeader || other.HasHeader
	for span := range other.Take().All {
		l.Add(span, r)
	}
}

// NoteSplit says that a value is added line by line. Those pieces take the place of any finding
// of its type that runs over lines within it.
func (l *List) NoteSplit(whole Span) { l.splits = append(l.splits, whole) }

// Splits returns those values.
func (l *List) Splits() []Span { return l.splits }

func isSplit(text []byte, f, whole Span) bool {
	return f.Info == whole.Info && whole.Start <= f.Start && f.End <= whole.End &&
		bytes.ContainsAny(text[f.Start:f.End], "\r\n")
}

// Merge joins overlapping findings, so that no byte of either stays visible, and puts them in order.
func (l *List) Merge(text []byte) {
	if l.Len() < 2 && len(l.placeholders) == 0 {
		return
	}
	slices.SortStableFunc(l.found.packed, func(a, b packedSpan) int { return int(a.start - b.start) })
	slices.SortFunc(l.splits, func(a, b Span) int { return a.Start - b.Start })
	merged, placeholders, splits := l.found.packed[:0], l.placeholders, l.splits
	var best packedSpan
	for i, f := range l.found.packed {
		for len(placeholders) > 0 && placeholders[0].end <= int(f.start) {
			placeholders = placeholders[1:]
		}
		for len(splits) > 0 && splits[0].End <= int(f.start) {
			splits = splits[1:]
		}
		if len(placeholders) > 0 && isPlaceholder(text, l.At(i), placeholders) ||
			len(splits) > 0 && isSplit(text, l.At(i), splits[0]) {
			continue
		}
		if count := len(merged); count == 0 || merged[count-1].end <= f.start {
			merged, best = append(merged, f), f
			continue
		}
		if l.outranks(f, best) {
			best = f
		}
		last := &merged[len(merged)-1]
		last.end, last.info, last.flags = max(last.end, f.end), best.info, last.flags|f.flags
	}
	l.found.packed = merged
}

// Take empties the list, and returns its spans, which are valid until the next finding is added.
func (l *List) Take() Spans {
	taken := l.found
	l.Reset()
	return taken
}

// outranks prefers a secret; among secrets the better rank, and among personal data the longer.
func (l *List) outranks(f, other packedSpan) bool {
	longer, better := int((f.end-f.start)-(other.end-other.start)), cmp.Compare(f.rank, other.rank)
	switch kind := l.found.infos[f.info].Kind; {
	case kind != l.found.infos[other.info].Kind:
		return kind == Secret
	case kind == Secret:
		return cmp.Or(better, longer) > 0
	}
	return cmp.Or(longer, better) > 0
}

// Reset empties the list.
func (l *List) Reset() {
	if cap(l.found.packed) > maxReused {
		l.found = Spans{}
	}
	l.found.packed, l.found.infos = l.found.packed[:0], l.found.infos[:0]
	l.placeholders, l.things, l.splits = l.placeholders[:0], l.things[:0], l.splits[:0]
	l.HasHeader = false
}

// Detach is Take for spans that stay valid.
func (l *List) Detach() Spans {
	taken := l.Take()
	if l.found.packed == nil { // The list has let go of them.
		return taken
	}
	return Spans{slices.Clone(taken.packed), slices.Clone(taken.infos)}
}

// AddThing notes a value that its record shows to be the name of a thing, and so no person's.
func (l *List) AddThing(start, end int) { l.things = append(l.things, extent{start, end}) }

// Things yields the start and end of each such value.
func (l *List) Things() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for _, thing := range l.things {
			if !yield(thing.start, thing.end) {
				return
			}
		}
	}
}

type extent struct{ start, end int }
