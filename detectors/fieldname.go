package detectors

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// A field is what a field name or a label means.
type field struct {
	labels []*label
	hints  hint
	// qualifier holds the hints of the word before: "page" in page_token.
	qualifier hint
}

// A nameTree holds names spelled backwards, since the last words of a name
// decide its meaning. A name that means nothing is dropped after a few bytes,
// and a label can be read from its colon without knowing where it starts.
type nameTree struct {
	edges    []byte
	children []*nameTree
	// The meanings of the name that ends here, by how much may stand before it.
	alone, asWord, inWord field
	known                 bool
}

func (t *nameTree) child(b byte) *nameTree {
	for i, edge := range t.edges {
		if edge == b {
			return t.children[i]
		}
	}
	return nil
}

// insert adds a meaning to each name of a list written as label.fields is.
func (t *nameTree) insert(names string, l *label, hints hint) {
	for name := range strings.FieldsSeq(names) {
		n := t
		spelled := strings.TrimLeft(name, "^*")
		for i := len(spelled) - 1; i >= 0; i-- {
			if n.child(spelled[i]) == nil {
				n.edges, n.children = append(n.edges, spelled[i]), append(n.children, &nameTree{})
			}
			n = n.child(spelled[i])
		}
		n.known = true
		meanings := []*field{&n.alone, &n.asWord, &n.inWord}
		if name[0] == '^' {
			meanings = meanings[:1]
		} else if name[0] != '*' {
			meanings = meanings[:2]
		}
		for _, f := range meanings {
			f.hints |= hints
			if l != nil {
				f.labels = append(f.labels, l)
			}
		}
	}
}

const (
	maxNameLength = 64
	nameSeparator = dash | underscore | dot
)

func joinsName(b byte) bool { return is(b, nameSeparator) || b == ' ' || b == '\'' }

// suffix returns the meaning of the longest known name that ends the text, and
// where it starts. The hints of shorter names are kept: order_id is an id.
func (t *nameTree) suffix(name []byte) (f field, start int) {
	start = len(name)
	for i, n := len(name)-1, t; i >= 0; i-- {
		b := name[i]
		if joinsName(b) && n != t && i > 0 && !joinsName(name[i-1]) {
			continue
		}
		if n = n.child(toLower(b)); n == nil {
			break
		}
		if !n.known {
			continue
		}
		meaning := &n.inWord
		if standsAlone(name, i) {
			meaning = &n.alone
		} else if startsNameWord(name, i) {
			meaning = &n.asWord
		}
		if meaning.labels != nil {
			f.labels, start = meaning.labels, i
		} else if meaning.hints != 0 && f.labels == nil {
			start = i
		}
		if meaning.labels != nil || meaning.hints != 0 {
			f.hints = f.hints&(nouns|traits) | meaning.hints
		}
	}
	return f, start
}

func standsAlone(name []byte, i int) bool {
	if joinsName(byteAt(name, i-1)) && name[i-1] != '\'' {
		i--
		if isAt(name, i-1, digit) && name[i] == ' ' {
			return true
		}
	}
	return startsWord(name, i) && !hangulAt(name, i-hangulSize)
}

// startsNameWord also knows the humps of firstName and APIKey.
func startsNameWord(name []byte, i int) bool {
	return startsWord(name, i) || is(name[i], wide) || isAt(name, i-1, digit) ||
		is(name[i], upper) && (isAt(name, i-1, lower) || isAt(name, i+1, lower))
}

// lastWords is suffix, trying again without a trailing number or plural s.
func (t *nameTree) lastWords(name []byte) (f field, start int) {
	name = name[:skipBack(name, len(name), nameSeparator|blank, 2)]
	if f, start = t.suffix(name); start < len(name) {
		return f, start
	}
	end := skipBack(name, len(name), digit, 2)
	if end < len(name) {
		end = skipBack(name, end, nameSeparator|blank, 1)
	} else if toLower(byteAt(name, end-1)) == 's' {
		end--
	} else {
		return f, start
	}
	return t.suffix(name[:end])
}

// classify tells what the name that ends the text means.
func (t *nameTree) classify(name []byte) field {
	name = name[max(0, len(name)-maxNameLength):]
	if byteAt(name, len(name)-1) == ')' { // Phone (home)
		name = name[:max(0, bytes.LastIndexByte(name, '('))]
	}
	f, start := t.lastWords(name)
	for range 2 {
		if f.labels != nil || f.hints&suffixWord == 0 || f.hints&carrier != 0 {
			break
		}
		name = name[:start]
		f, start = t.lastWords(name)
		f.hints &^= carrier | namer
	}
	if f.labels != nil {
		before, _ := t.lastWords(name[:start])
		f.qualifier = before.hints & nouns
		if isAt(name, start-1, underscore) && classesIn(name[start:])&lower == 0 {
			f.qualifier |= shouted
		}
	}
	return f
}

// A nameCache remembers the names last seen, since a payload repeats a few dozen.
type nameCache [1 << nameCacheBits]cachedName

const nameCacheBits = 10

type cachedName struct {
	field  field
	length uint8
	// clean is set once the name itself is known to hold no finding.
	clean bool
	name  [46]byte
}

// lookUp returns an entry that is valid until the next call.
func (s *Scanner) lookUp(name []byte) *cachedName {
	n := len(name)
	var mixed uint64
	switch {
	case n == 0 || n > len(s.uncached.name):
		s.uncached = cachedName{field: s.detector.names.classify(name)}
		return &s.uncached
	case n >= 8:
		mixed = binary.LittleEndian.Uint64(name)*31 + binary.LittleEndian.Uint64(name[n-8:])
	case n >= 4:
		mixed = uint64(binary.LittleEndian.Uint32(name))<<32 | uint64(binary.LittleEndian.Uint32(name[n-4:]))
	default:
		mixed = uint64(name[0])<<24 | uint64(name[n/2])<<16 | uint64(name[n-1])<<8
	}
	const goldenRatio = 0x9E3779B97F4A7C15
	slot := (mixed + uint64(n)) * goldenRatio >> (64 - nameCacheBits)
	entry, other := &s.names[slot], &s.names[slot^1]
	if string(entry.name[:entry.length]) == string(name) {
		return entry
	}
	if string(other.name[:other.length]) == string(name) {
		return other
	}
	*other = *entry
	*entry = cachedName{field: s.detector.names.classify(name), length: uint8(n)}
	copy(entry.name[:], name)
	return entry
}
