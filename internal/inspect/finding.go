package inspect

import (
	"context"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/placeholder"
)

// A Source says what a finding is, and so who found it.
type Source uint8

// The sources, in their order of precedence. From Echo on they are values, and
// one that lies within the values of earlier sources is no finding of its own.
const (
	// Dropped is an [Unwanted] value, and Binary an [Unreadable] one.
	Dropped Source = iota
	Binary
	// Untrusted is text to wrap, and Closer a part of it that could end the wrapper.
	Untrusted
	Closer
	Canary
	// Instruction is text that reads like one.
	Instruction

	// Echo is a value that was restored for the call which this message answers.
	Echo
	Placeholder
	Link
	Detected
	// Analyzed is what an outside service has found.
	Analyzed
	// Repeated is, in prose, a value that was found elsewhere in the message, or a part of such a name.
	Repeated
)

// IsValue reports whether the source finds protected values, or what stands for them.
func (s Source) IsValue() bool { return s >= Echo }

// A Finding is something in a span of a value.
type Finding struct {
	Value *Value
	Span
	// Info describes a value's type.
	Info *detectors.TypeInfo
	// Known is set for an Echo, and for a value that its text writes with escapes.
	Known  *Known
	Source Source
	// Recurs says that the value is hidden too where the message's prose repeats it.
	Recurs bool
	// Form is that of a Placeholder.
	Form placeholder.Form

	// many, unless nil, yields the findings in a long text, for which this one only stands in.
	// It is given the value, which may have moved meanwhile.
	many func(*Value) iter.Seq[*Finding]
}

// Known is the value that a finding's text spells.
type Known struct {
	Value []byte
	// Placeholder is the one that the model has for it, if any.
	Placeholder string
	// Partial says that the text is only a part of it.
	Partial bool
}

// Text returns the finding as it is written.
func (f *Finding) Text() []byte { return f.Value.Text[f.Start:f.End] }

// Plain returns the finding with a link's or an echo's escapes undone.
func (f *Finding) Plain() []byte {
	if f.Known != nil {
		return f.Known.Value
	}
	return f.Text()
}

// Whole reports whether the finding is all of its value.
func (f *Finding) Whole() bool { return f.Span == f.Value.All() }

// A Finder looks for one kind of thing.
type Finder interface {
	// Find appends what it sees in a batch. It keeps nothing of the batch.
	Find(ctx context.Context, found []Finding, batch []Value) ([]Finding, error)
}

// Cover holds the spans of one text that are dealt with, in order and apart.
type Cover []Span

// Add returns the cover with more spans.
func (c Cover) Add(spans ...Span) Cover {
	all := append(c, spans...)
	slices.SortFunc(all, func(a, b Span) int { return a.Start - b.Start })
	joined := all[:0]
	for _, span := range all {
		if last := len(joined) - 1; last >= 0 && span.Start < joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// Covers reports whether a part of text has no letter or digit outside the cover.
func (c Cover) Covers(text []byte, part Span) bool {
	overlaps, at := false, part.Start
	for _, span := range c.From(part.Start) {
		if span.Start >= part.End {
			break
		}
		if span.Start > at && hasAlphanumeric(text[at:span.Start]) {
			return false
		}
		overlaps, at = true, max(at, span.End)
	}
	return overlaps && !hasAlphanumeric(text[min(at, part.End):part.End])
}

// From leaves out the spans that end before a byte. That is quick if they are few.
func (c Cover) From(at int) Cover {
	for first, span := range c[:min(len(c), 4)] {
		if span.End > at {
			return c[first:]
		}
	}
	first, _ := slices.BinarySearchFunc(c, at+1, func(span Span, from int) int { return span.End - from })
	return c[first:]
}

func hasAlphanumeric(text []byte) bool {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return true
		}
		text = text[size:]
	}
	return false
}
