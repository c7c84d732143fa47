package jsonedit

import (
	"encoding/binary"
	"math/bits"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// An indexer checks JSON's grammar and notes where each value is. Asking
// jsontext for each token would be the guard's largest cost. FuzzParse holds
// the two to the same verdicts.
type indexer struct {
	open   [1 + MaxDepth]container
	shapes shapes
	check  nameCheck
}

// A container is one that is open.
type container struct {
	node uint32
	// shape is that of its current member, which for an array is the one that holds it.
	shape shapeID
	// novel says that it has a name which was not expected.
	novel  bool
	closer byte
}

var indexers = sync.Pool{New: func() any { return new(indexer) }}

// index fills in doc's nodes. An embedded document may have several roots, and the same key twice.
func index(doc *Doc, embedded bool) error {
	x := indexers.Get().(*indexer)
	x.open[0].shape = rootShape
	x.shapes.reset()
	at, err := x.readRoot(doc, skipSpace(doc.src, bomSize(doc.src)), embedded)
	for err == nil && at < len(doc.src) && embedded {
		at, err = x.readRoot(doc, at, embedded)
	}
	if cap(x.check.names)*8 <= maxPooled {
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
	// in is the innermost container. That around the root has no closer.
	for depth, in := 0, &x.open[0]; ; {
		if len(nodes)+2 > cap(nodes) {
			nodes = grow(nodes, at, len(src))
		}
		at = skipSpace(src, at)
		if first := byteAt(src, at); first == '{' || first == '[' {
			if depth == MaxDepth {
				return 0, ErrDepth
			}
			depth++
			in, x.open[depth].shape = &x.open[depth], in.shape
			if in.node, in.novel, in.closer = uint32(len(nodes)), false, first+'}'-'{'; first == '{' {
				in.shape = x.shapes.enter(in.shape)
			}
			nodes, at = append(nodes, node{start: uint32(at)}), at+1
		} else {
			end, mark := scalarEnd(src, at)
			if end < 0 {
				return 0, ErrSyntax
			}
			nodes, at = append(nodes, node{uint32(at), uint32(end) | mark}), end
		}

		// This loop ends before the next value.
		for {
			if in.closer == '}' {
				var count int
				in.shape, at, count = x.shapes.follow(in.shape, src, at, nodes[len(nodes):cap(nodes)])
				if nodes = nodes[:len(nodes)+count]; count%2 == 1 {
					break
				}
			}
			lead := at
			if at = skipSpace(src, at); in.closer == 0 {
				doc.nodes = nodes
				return at, nil
			}
			if byteAt(src, at) == in.closer {
				if nodes[in.node].end = uint32(len(nodes)); in.novel && !embedded {
					if x.shapes.endAt(in.shape); x.check.holdsDuplicate(int(in.node), src, nodes) {
						return 0, ErrDuplicate
					}
				}
				depth--
				in, at = &x.open[depth], at+1
				continue
			}
			if isFirst := int(in.node) == len(nodes)-1; !isFirst {
				if byteAt(src, at) != ',' {
					return 0, ErrSyntax
				}
				at++
			}
			if in.closer == '}' {
				var name node
				if name, at = readName(src, skipSpace(src, at)); at < 0 {
					return 0, ErrSyntax
				}
				if len(nodes) == cap(nodes) {
					nodes = grow(nodes, at, len(src))
				}
				nodes, in.shape, in.novel = append(nodes, name), x.shapes.learn(in.shape, src, lead, at, name), true
			}
			break
		}
	}
}

// readName returns the name at src[at] and where its value starts, or -1.
func readName(src []byte, at int) (name node, value int) {
	end, mark := stringEnd(src, at)
	if end < 0 || byteAt(src, skipSpace(src, end)) != ':' {
		return node{}, -1
	}
	return node{uint32(at), uint32(end) | mark}, skipSpace(src, skipSpace(src, end)+1)
}

// grow sizes the index from the density so far, which wastes less than doubling.
func grow(nodes []node, read, total int) []node {
	expected := len(nodes) * total / max(read, 1)
	return append(make([]node, 0, max(min(expected+expected/4, total/2), len(nodes)+len(nodes)/4)+16), nodes...)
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

// specialBytes has its lowest bit in the word's first quote, backslash or control character.
func specialBytes(word uint64) uint64 {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	return ((word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones) | (word - ones*' ')) &^ word & highBits
}

// plainEnd returns where the next quote, backslash or control character is, reading eight bytes at a time.
func plainEnd(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if special := specialBytes(binary.LittleEndian.Uint64(text[at:])); special != 0 {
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
