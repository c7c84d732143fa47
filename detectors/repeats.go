package detectors

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Repeats finds, in prose, values that were found elsewhere by their field
// name. The zero value is ready, for one goroutine.
type Repeats struct {
	// A value is indexed by its first bytes, and then by its length, so the
	// work at a word does not grow with the number of values.
	lengths map[uint32][]int
	values  map[string]*TypeInfo
	firsts  byteSet
	spans   []Span
	// Most results hold no prose, so Add only copies and Find indexes.
	added   []byte
	pending []Span
}

const (
	minRepeat = 3
	maxRepeat = 256
)

// Add remembers a copy of a value. Values that prose would repeat by chance,
// such as a card's security code, are left out.
func (r *Repeats) Add(info *TypeInfo, value []byte) {
	const minNumber = 5
	if info.Guessable || len(value) < minRepeat || len(value) > maxRepeat || len(value) < minNumber && only(value, digit) {
		return
	}
	r.pending = append(r.pending, Span{Start: len(r.added), End: len(r.added) + len(value), Info: info})
	r.added = append(r.added, value...)
}

// Empty reports whether there is nothing to look for.
func (r *Repeats) Empty() bool { return len(r.added) == 0 }

// Reset forgets every value.
func (r *Repeats) Reset() {
	clear(r.added)
	*r = Repeats{added: r.added[:0], pending: r.pending[:0], spans: r.spans[:0]}
}

func firstBytes(text []byte) uint32 {
	return uint32(binary.LittleEndian.Uint16(text)) | uint32(text[minRepeat-1])<<16
}

func (r *Repeats) index() {
	if r.values == nil {
		r.lengths, r.values = map[uint32][]int{}, map[string]*TypeInfo{}
	}
	for _, p := range r.pending {
		value := r.added[p.Start:p.End]
		r.indexValue(p.Info, value)
		// Prose calls "Jane Doe" by either name.
		if p.Info.Type == "person_name" && bytes.IndexByte(value, ' ') > 0 {
			for part := range bytes.FieldsSeq(value) {
				if len(part) > minRepeat && is(part[0], upper) && !is(part[len(part)-1], dot|symbol) {
					r.indexValue(p.Info, part)
				}
			}
		}
	}
	r.pending = r.pending[:0]
}

func (r *Repeats) indexValue(info *TypeInfo, value []byte) {
	if r.values[string(value)] != nil {
		return
	}
	r.values[string(value)] = info
	r.firsts.add(value[0])
	lengths := r.lengths[firstBytes(value)]
	if at, known := slices.BinarySearch(lengths, len(value)); !known {
		r.lengths[firstBytes(value)] = slices.Insert(lengths, at, len(value))
	}
}

// Find returns the places where prose repeats a value as whole words. The
// spans are sorted, disjoint, and valid until the next call.
func (r *Repeats) Find(prose []byte) []Span {
	r.index()
	r.spans = r.spans[:0]
	for i := 0; i+minRepeat <= len(prose); i++ {
		if !r.firsts.has(prose[i]) || is(prose[i], alnum) && !startsWord(prose, i) {
			continue
		}
		for _, length := range slices.Backward(r.lengths[firstBytes(prose[i:])]) {
			end := i + length
			if end > len(prose) || is(prose[end-1], alnum) && isAt(prose, end, alnum) {
				continue
			}
			if info := r.values[string(prose[i:end])]; info != nil {
				r.spans = append(r.spans, Span{Start: i, End: end, Info: info, Labelled: true})
				i = end - 1
				break
			}
		}
	}
	return r.spans
}
