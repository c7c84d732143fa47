package jsonedit

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// An indexer checks JSON's grammar and notes where each value is. Asking
// jsontext for each token would be the guard's largest cost. FuzzParse holds
// the two to the same verdicts.
type indexer struct {
	open []container
	// names are those of the open objects' members, outermost first.
	names   []name
	slots   []uint32
	decoded []byte
}

type container struct {
	node, firstName int
	closer          byte
}

// A name's hash is only a sketch until its object ends.
type name struct{ hash, node uint32 }

var (
	indexers = sync.Pool{New: func() any { return new(indexer) }}
	nameSeed = maphash.MakeSeed()
)

// index fills in doc's nodes. An embedded document may have several roots, and the same key twice.
func index(doc *Doc, embedded bool) error {
	x := indexers.Get().(*indexer)
	x.open, x.names = x.open[:0], x.names[:0]
	at, err := x.readRoot(doc, skipSpace(doc.src, bomSize(doc.src)), embedded)
	for err == nil && at < len(doc.src) && embedded {
		at, err = x.readRoot(doc, at, embedded)
	}
	if max(cap(x.names)*8, cap(x.decoded)) <= maxPooled {
		indexers.Put(x)
	}
	if err == nil && at < len(doc.src) {
		return ErrTrailing
	}
	return err
}

// readRoot reads the value that starts at src[at], and the space after it.
func (x *indexer) readRoot(doc *Doc, at int, embedded bool) (int, error) {
	src, nodes := doc.src, doc.nodes
	// closer is that of the innermost container, or 0.
	for closer := byte(0); ; {
		if len(nodes)+2 > cap(nodes) {
			nodes = grow(nodes, at, len(src))
		}
		if closer == '}' {
			end, mark := stringEnd(src, at)
			if end < 0 {
				return 0, ErrSyntax
			}
			if !embedded {
				x.noteName(src[at:end], mark, len(nodes))
			}
			nodes = append(nodes, node{uint32(at), uint32(end) | mark})
			if at = skipSpace(src, end); byteAt(src, at) != ':' {
				return 0, ErrSyntax
			}
			at = skipSpace(src, at+1)
		}

		if first := byteAt(src, at); first == '{' || first == '[' {
			if len(x.open) == MaxDepth {
				return 0, ErrDepth
			}
			closer = first + '}' - '{'
			x.open = append(x.open, container{len(nodes), len(x.names), closer})
			nodes = append(nodes, node{start: uint32(at)})
			if at = skipSpace(src, at+1); byteAt(src, at) != closer {
				continue
			}
		} else {
			end, mark := scalarEnd(src, at)
			if end < 0 {
				return 0, ErrSyntax
			}
			nodes = append(nodes, node{uint32(at), uint32(end) | mark})
			at = skipSpace(src, end)
		}

		for closer != 0 && byteAt(src, at) == closer {
			closed := x.open[len(x.open)-1]
			nodes[closed.node].end = uint32(len(nodes))
			if names := x.names[closed.firstName:]; len(names) > 1 && x.holdsDuplicate(names, src, nodes) {
				return 0, ErrDuplicate
			}
			x.open, x.names, closer = x.open[:len(x.open)-1], x.names[:closed.firstName], 0
			if len(x.open) > 0 {
				closer = x.open[len(x.open)-1].closer
			}
			at = skipSpace(src, at+1)
		}
		switch {
		case closer == 0:
			doc.nodes = nodes
			return at, nil
		case byteAt(src, at) != ',':
			return 0, ErrSyntax
		}
		at = skipSpace(src, at+1)
	}
}

// grow sizes the index from the density so far, which wastes less than doubling.
func grow(nodes []node, read, total int) []node {
	expected := min(len(nodes)*total/max(read, 1), total/2)
	return append(make([]node, 0, max(expected+expected/16, len(nodes)+len(nodes)/4)+16), nodes...)
}

func (x *indexer) noteName(quoted []byte, mark uint32, node int) {
	text := quoted[1 : len(quoted)-1]
	if mark == escapedBit {
		x.decoded = unquote(x.decoded[:0], quoted)
		text = x.decoded
	}
	x.names = append(x.names, name{sketchOf(text), uint32(node)})
}

// sketchOf tells most names of one record apart.
func sketchOf(text []byte) uint32 {
	n := len(text)
	if n == 0 {
		return 0
	}
	return uint32(n)<<24 | uint32(text[0])<<16 | uint32(text[n/2])<<8 | uint32(text[n-1])
}

// sketchesDiffer spares a small object the hashing.
func sketchesDiffer(names []name) bool {
	const small = 16
	for i := 1; i < len(names) && len(names) <= small; i++ {
		for _, earlier := range names[:i] {
			if earlier.hash == names[i].hash {
				return false
			}
		}
	}
	return len(names) <= small
}

func (x *indexer) holdsDuplicate(names []name, src []byte, nodes []node) bool {
	if sketchesDiffer(names) {
		return false
	}
	textOf := func(n name) []byte {
		if at := nodes[n.node]; at.end&escapedBit == 0 {
			return src[at.start+1 : at.end-1]
		}
		return unquote(nil, src[nodes[n.node].start:nodes[n.node].end&^escapedBit])
	}
	for i := range names {
		names[i].hash = uint32(maphash.Bytes(nameSeed, textOf(names[i])))
	}
	// An open hash table of positions in names, counted from 1.
	size := uint32(2) << bits.Len(uint(len(names)))
	x.slots = slices.Grow(x.slots[:0], int(size))[:size]
	clear(x.slots)
	for i, n := range names {
		slot := n.hash & (size - 1)
		for ; x.slots[slot] != 0; slot = (slot + 1) & (size - 1) {
			if other := names[x.slots[slot]-1]; other.hash == n.hash && bytes.Equal(textOf(other), textOf(n)) {
				return true
			}
		}
		x.slots[slot] = uint32(i + 1)
	}
	return false
}

func unquote(dst, quoted []byte) []byte {
	// The only error left is a lone surrogate, which decodes to U+FFFD.
	dst, _ = jsontext.AppendUnquote(dst, quoted)
	return dst
}

func byteAt(src []byte, at int) byte {
	if at < len(src) {
		return src[at]
	}
	return 0
}

// scalarEnd returns the offset after the value at src[at], or -1, and escapedBit if it holds an escape.
func scalarEnd(src []byte, at int) (end int, mark uint32) {
	var literal string
	switch byteAt(src, at) {
	case '"':
		return stringEnd(src, at)
	case 't':
		literal = "true"
	case 'f':
		literal = "false"
	case 'n':
		literal = "null"
	default:
		return numberEnd(src, at), 0
	}
	if end = at + len(literal); end > len(src) || string(src[at:end]) != literal {
		return -1, 0
	}
	return end, 0
}

func stringEnd(src []byte, at int) (end int, mark uint32) {
	if byteAt(src, at) != '"' {
		return -1, 0
	}
	for at++; ; mark = escapedBit {
		if at = plainEnd(src, at); byteAt(src, at) != '\\' {
			break
		}
		switch byteAt(src, at+1) {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
			at += len(`\n`)
		case 'u':
			end := at + len(`\u0000`)
			if end > len(src) || !hexDigit[src[at+2]] || !hexDigit[src[at+3]] || !hexDigit[src[at+4]] ||
				!hexDigit[src[at+5]] {
				return -1, 0
			}
			at = end
		default:
			return -1, 0
		}
	}
	if byteAt(src, at) != '"' {
		return -1, 0
	}
	return at + 1, mark
}

var hexDigit = func() (is [256]bool) {
	for _, c := range []byte("0123456789abcdefABCDEF") {
		is[c] = true
	}
	return is
}()

// plainEnd returns where the next quote, backslash or control character is, reading eight bytes at a time.
func plainEnd(text []byte, at int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		special := ((word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones) | (word - ones*' ')) &^ word & highBits
		if special != 0 {
			return at + bits.TrailingZeros64(special)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}

func numberEnd(src []byte, at int) int {
	if byteAt(src, at) == '-' {
		at++
	}
	if byteAt(src, at) == '0' {
		at++
	} else if at = digitsEnd(src, at); at < 0 {
		return -1
	}
	if byteAt(src, at) == '.' {
		if at = digitsEnd(src, at+1); at < 0 {
			return -1
		}
	}
	if c := byteAt(src, at); c != 'e' && c != 'E' {
		return at
	}
	if c := byteAt(src, at+1); c == '+' || c == '-' {
		at++
	}
	return digitsEnd(src, at+1)
}

// digitsEnd returns -1 unless a digit is at src[at].
func digitsEnd(src []byte, at int) int {
	end := at
	for byteAt(src, end)-'0' <= 9 {
		end++
	}
	if end == at {
		return -1
	}
	return end
}
