package detectors

import (
	"bytes"
	"cmp"
	"maps"
	"math/bits"
	"slices"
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
	// nodes holds the root first, and the children of each node side by side.
	nodes    []nameNode
	meanings []meanings
	// spelled gathers the names, until compile makes nodes of them.
	spelled map[string]*meanings
}

type nameNode struct {
	// letters has a bit for each child from a to z. The other children follow those.
	letters    uint32
	firstChild int32
	meaning    int32 // 0 where no name ends
	edge       byte
	others     uint8
}

// meanings are those of one name, by how much may stand before it.
type meanings struct{ alone, asWord, inWord field }

func (t *nameTree) child(n *nameNode, b byte) *nameNode {
	if is(b, letter) {
		bit := uint32(1) << (b&31 - 1)
		if n.letters&bit == 0 {
			return nil
		}
		return &t.nodes[int(n.firstChild)+bits.OnesCount32(n.letters&(bit-1))]
	}
	others := t.nodes[int(n.firstChild)+bits.OnesCount32(n.letters):][:n.others]
	for i := range others {
		if others[i].edge == b {
			return &others[i]
		}
	}
	return nil
}

// insert adds a meaning to each name of a list written as label.fields is.
func (t *nameTree) insert(names string, l *label, hints hint) {
	for name := range strings.FieldsSeq(names) {
		backwards := []byte(strings.TrimLeft(name, "^*"))
		slices.Reverse(backwards)
		m := cmp.Or(t.spelled[string(backwards)], &meanings{})
		t.spelled[string(backwards)] = m
		meanings := []*field{&m.alone, &m.asWord, &m.inWord}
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

func (t *nameTree) compile() {
	t.nodes, t.meanings = make([]nameNode, 1), make([]meanings, 1)
	t.grow(0, 0, slices.Collect(maps.Keys(t.spelled)))
	t.spelled = nil
}

// grow fills in a node from the names that share its first depth bytes.
func (t *nameTree) grow(node, depth int, names []string) {
	below := map[byte][]string{}
	for _, name := range names {
		if len(name) > depth {
			below[name[depth]] = append(below[name[depth]], name)
		} else {
			t.nodes[node].meaning, t.meanings = int32(len(t.meanings)), append(t.meanings, *t.spelled[name])
		}
	}
	first := len(t.nodes)
	t.nodes[node].firstChild = int32(first)
	edges := slices.SortedFunc(maps.Keys(below), func(a, b byte) int { return cmp.Compare(a-'a', b-'a') })
	for _, edge := range edges {
		if t.nodes = append(t.nodes, nameNode{edge: edge}); is(edge, lower) {
			t.nodes[node].letters |= 1 << (edge - 'a')
		} else {
			t.nodes[node].others++
		}
	}
	for i, edge := range edges {
		t.grow(first+i, depth+1, below[edge])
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
	for i, n := len(name)-1, &t.nodes[0]; i >= 0; i-- {
		b := name[i]
		if joinsName(b) && i < len(name)-1 && i > 0 && !joinsName(name[i-1]) {
			continue
		}
		if b == ' ' && hangulAt(name, skipUpTo(name, i, blank, maxPadding)) { // forms pad a label: 성    명
			continue
		}
		if n = t.child(n, b); n == nil {
			break
		}
		if n.meaning == 0 {
			continue
		}
		meaning := &t.meanings[n.meaning].inWord
		if standsAlone(name, i) {
			meaning = &t.meanings[n.meaning].alone
		} else if startsNameWord(name, i) {
			meaning = &t.meanings[n.meaning].asWord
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
		// A label may follow a number, and an attribute its tag.
		if name[i] == ' ' && (isAt(name, i-1, digit) || byteAt(name, skipBack(name, i, letter, maxPadding)-1) == '<') {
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
	f, start := t.lastWords(bytes.TrimSuffix(name, []byte("#")))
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
