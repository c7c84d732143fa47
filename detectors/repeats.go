package detectors

import (
	"bytes"
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/hangul"
	"github.com/hushproc/hushproc/detectors/internal/values/person"
)

// Repeats finds, in prose, the values that were found elsewhere, and each part of
// such a name. The zero value is ready, for one goroutine.
type Repeats struct {
	// Many results hold no prose, so Add only copies and Find indexes.
	added   []byte
	values  []repeated
	infos   []*TypeInfo
	indexed int

	// lengths has a bit for the length of each key, under a hash of its first
	// bytes. So the work at a word does not grow with the number of values.
	lengths []uint64
	// slots is an open hash table of positions in values, counted from 1.
	slots  []int32
	firsts [256]bool
}

// A repeated value lies within added.
type repeated struct {
	start, end int32
	// info is a position in infos, so that the collector need not read the list.
	info uint16
	// isPart is set for one word of a person's name.
	isPart bool
}

const (
	minRepeat = 3
	// A longer value is known by this many bytes.
	maxRepeatKey = 63
	// maxRepeatProbes bounds the look-ups at one word.
	maxRepeatProbes = 12
	// maxRepeats bounds the values of one message that are looked for.
	maxRepeats = 120_000
	// maxKeptRepeats bounds what a reused Repeats holds on to.
	maxKeptRepeats = 1 << 17
)

var repeatSeed = maphash.MakeSeed()

// WorthRepeating reports whether a finding in a text is one to seek in the rest of its message: a value that
// a label gave away, or a full name or an address. A lone word is too often wrong.
func WorthRepeating(found Span, text []byte) bool {
	if found.Labelled || found.Info.Type != finding.PersonName && found.Info.Type != finding.StreetAddress {
		return found.Labelled
	}
	return found.Telling || hasParts(text[found.Start:found.End]) || hangul.At(text, found.Start)
}

// hasParts looks for a plain space first, as ContainsAny is slow with a character outside ASCII.
func hasParts(name []byte) bool {
	return bytes.IndexByte(name, ' ') >= 0 || bytes.ContainsAny(name, "\n\u00a0")
}

// Add remembers a copy of a value. Values that prose would repeat by chance,
// such as a card's security code, are left out.
func (r *Repeats) Add(info *TypeInfo, value []byte) {
	const minNumber = 5
	if info.Guessable || len(value) < minRepeat || len(value) < minNumber && ascii.Only(value, ascii.Digit) {
		return
	}
	if len(r.values) >= maxRepeats {
		return
	}
	start, typ := len(r.added), slices.Index(r.infos, info)
	if typ < 0 {
		typ, r.infos = len(r.infos), append(r.infos, info)
	}
	if start+len(value) > cap(r.added) { // Doubling leaves less garbage than append.
		r.added = slices.Grow(r.added, start)
	}
	r.added = append(r.added, value...)
	r.note(typ, start, len(r.added), false)
	if info.Type != finding.PersonName || !hasParts(value) {
		return
	}
	for from, to := range person.Parts(value) {
		r.note(typ, start+from, start+to, true)
		if part := value[from:to]; ascii.Only(part, ascii.Upper) { // A header's DOE signs as Doe.
			at := len(r.added)
			r.added = append(r.added, part[0])
			for _, b := range part[1:] {
				r.added = append(r.added, ascii.ToLower(b))
			}
			r.note(typ, at, len(r.added), true)
		}
	}
}

func (r *Repeats) note(info, start, end int, isPart bool) {
	if len(r.values) == cap(r.values) {
		r.values = slices.Grow(r.values, len(r.values))
	}
	r.values = append(r.values, repeated{int32(start), int32(end), uint16(info), isPart})
}

// Empty reports whether there is nothing to look for.
func (r *Repeats) Empty() bool { return len(r.added) == 0 }

// Reset forgets every value.
func (r *Repeats) Reset() {
	const usualLength = 16
	clear(r.added)
	if max(cap(r.values), cap(r.added)/usualLength) > maxKeptRepeats {
		*r = Repeats{}
	}
	*r = Repeats{
		added: r.added[:0], values: r.values[:0], infos: r.infos[:0], lengths: r.lengths[:0], slots: r.slots[:0],
	}
}

func (r *Repeats) lengthsAt(text []byte) *uint64 {
	const goldenRatio = 0x9E3779B1
	return &r.lengths[int((uint32(text[0])|uint32(text[1])<<8|uint32(text[2])<<16)*goldenRatio>>8)&(len(r.lengths)-1)]
}

func (r *Repeats) key(value repeated) []byte {
	return r.added[value.start:min(value.end, value.start+maxRepeatKey)]
}

// slot returns the slot that holds the key, or else the empty one where it belongs.
func (r *Repeats) slot(key []byte) *int32 {
	for i := maphash.Bytes(repeatSeed, key); ; i++ {
		if slot := &r.slots[i&uint64(len(r.slots)-1)]; *slot == 0 || bytes.Equal(r.key(r.values[*slot-1]), key) {
			return slot
		}
	}
}

func (r *Repeats) index() {
	if size := 2 << bits.Len(uint(len(r.values))|63); size > len(r.slots) {
		r.lengths, r.slots, r.indexed = slices.Grow(r.lengths[:0], size)[:size], slices.Grow(r.slots[:0], size)[:size],
			0
		clear(r.lengths)
		clear(r.slots)
	}
	for ; r.indexed < len(r.values); r.indexed++ {
		key := r.key(r.values[r.indexed])
		if slot := r.slot(key); *slot == 0 {
			*slot = int32(r.indexed + 1)
			*r.lengthsAt(key) |= 1 << len(key)
			r.firsts[key[0]] = true
		} else if !r.values[r.indexed].isPart {
			r.values[*slot-1].isPart = false
		}
	}
}

// Find returns the places where prose repeats a value as whole words. The spans are sorted and disjoint.
func (r *Repeats) Find(prose []byte) []Span { return slices.Collect(r.All(prose)) }

// All yields what Find returns, for prose in which that may be a lot.
func (r *Repeats) All(prose []byte) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for span := r.next(prose, 0); span.Info != nil && yield(span); {
			span = r.next(prose, span.End)
		}
	}
}

func (r *Repeats) next(prose []byte, i int) Span {
	if r.indexed < len(r.values) {
		r.index()
	}
	for i+minRepeat <= len(prose) {
		if r.firsts[prose[i]] {
			if end, info := r.longestAt(prose, i); info != nil {
				return Span{Start: i, End: end, Info: info, Labelled: true}
			}
		}
		if prose[i] == '\\' && ascii.IsEscapeLetter(prose[i+1]) {
			i += len(`\n`)
		} else {
			i = max(i+1, ascii.Skip(prose, i, ascii.Alnum))
		}
	}
	return Span{}
}

func (r *Repeats) longestAt(prose []byte, at int) (end int, info *TypeInfo) {
	for lengths, probes := *r.lengthsAt(prose[at:]), 0; lengths != 0 && probes < maxRepeatProbes; {
		length := bits.Len64(lengths) - 1
		lengths &^= 1 << length
		if end = at + length; end > len(prose) ||
			length < maxRepeatKey &&
				(ascii.Is(prose[end-1], ascii.Alnum) && ascii.IsAt(prose, end, ascii.Alnum) ||
					!utf8.RuneStart(ascii.ByteAt(prose, end))) {
			continue
		}
		probes++
		if position := *r.slot(prose[at:end]); position > 0 {
			value := r.values[position-1]
			if value.isPart && !person.IsMention(prose, at, end) {
				continue
			}
			if whole := r.added[value.start:value.end]; bytes.HasPrefix(prose[at:], whole) {
				return at + len(whole), r.infos[value.info]
			}
			return ascii.Skip(prose, end, ascii.AnyBase64|ascii.Wide), r.infos[value.info]
		}
	}
	return 0, nil
}
