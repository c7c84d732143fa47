package jsonedit

import (
	"encoding/binary"
	"math/bits"
)

// shapes remember the names of the latest object at each path. Records repeat those, and a name that is
// expected needs neither a search for its end nor a check against the other names.
type shapes []shape

// A shapeID is a position in shapes. The shape at 0 expects nothing, and leads to itself.
type shapeID uint16

// A shape is a member, or the start of an object.
type shape struct {
	// lead is all that stands between the member's value and the one before, or the brace. It has size bytes.
	lead [longestLead / 8]uint64
	size uint8
	// name is where the name is within lead.
	name node
	// next is the following member, and within the start of the objects in this one's value.
	next, within shapeID
}

const (
	rootShape   shapeID = 1
	maxShapes           = 1 << 10
	longestLead         = 32
)

func (s *shapes) reset() { *s = append((*s)[:0], shape{}, shape{}) }

func (s *shapes) add(after shapeID) shapeID {
	if after == 0 || len(*s) == maxShapes {
		return 0
	}
	*s = append(*s, shape{})
	return shapeID(len(*s) - 1)
}

// enter returns the start of an object in a member's value.
func (s *shapes) enter(member shapeID) shapeID {
	if (*s)[member].within == 0 {
		added := s.add(member)
		(*s)[member].within = added
	}
	return (*s)[member].within
}

// leadMasks keep so many bytes of a lead.
var leadMasks = func() (masks [longestLead + 1][longestLead / 8]uint64) {
	for size := range masks {
		for i := range size {
			masks[size][i/8] |= 0xFF << (i % 8 * 8)
		}
	}
	return masks
}()

func wordOf(text *[longestLead]byte, i int) uint64 { return binary.LittleEndian.Uint64(text[8*i:]) }

// learn notes the member that has come after another, with its lead at src[start:end], and returns its shape.
func (s *shapes) learn(after shapeID, src []byte, start, end int, name node) shapeID {
	id := (*s)[after].next
	if id == 0 {
		id = s.add(after)
		(*s)[after].next = id
	}
	learnt := &(*s)[id]
	if learnt.size = 0; id != 0 && end-start <= longestLead && start+longestLead <= len(src) {
		text := (*[longestLead]byte)(src[start:])
		learnt.lead = [...]uint64{wordOf(text, 0), wordOf(text, 1), wordOf(text, 2), wordOf(text, 3)}
		learnt.size, learnt.name = uint8(end-start), node{name.start - uint32(start), name.end - uint32(start)}
	}
	return id
}

// follow indexes the members that are as expected after the last, and returns how far it has come. It stops
// before a value, with an odd count of nodes, unless that is a whole number or a string with no escapes.
// It calls nothing, so its state stays in registers.
func (s shapes) follow(last shapeID, src []byte, at int, nodes []node) (_ shapeID, end, count int) {
	for ; count+2 <= len(nodes) && at+longestLead <= len(src); count += 2 {
		expected, text := &s[s[last].next], (*[longestLead]byte)(src[at:])
		lead, mask := &expected.lead, &leadMasks[expected.size]
		if expected.size == 0 || (wordOf(text, 0)^lead[0])&mask[0]|(wordOf(text, 1)^lead[1])&mask[1]|
			(wordOf(text, 2)^lead[2])&mask[2]|(wordOf(text, 3)^lead[3])&mask[3] != 0 {
			break
		}
		nodes[count] = node{uint32(at) + expected.name.start, uint32(at) + expected.name.end}
		last, at = s[last].next, at+int(expected.size)
		end = at + 1
		switch first := byteAt(src, at); {
		case first == '"':
			for end+8 <= len(src) {
				if special := specialBytes(binary.LittleEndian.Uint64(src[end:])); special != 0 {
					end += bits.TrailingZeros64(special) / 8
					break
				}
				end += 8
			}
			if byteAt(src, end) != '"' {
				return last, at, count + 1
			}
			end++
		case first-'1' <= 8:
			for byteAt(src, end)-'0' <= 9 {
				end++
			}
			if next := byteAt(src, end); next == '.' || next|0x20 == 'e' {
				return last, at, count + 1
			}
		default:
			return last, at, count + 1
		}
		nodes[count+1], at = node{uint32(at), uint32(end)}, end
	}
	return last, at, count
}

// endAt expects nothing after the last name of an object that was checked, since older names could repeat its own.
func (s shapes) endAt(last shapeID) { s[s[last].next].size = 0 }
