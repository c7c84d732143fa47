// Package field tells what a field name or a label means.
package field

import (
	"bytes"
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/fold"
	"github.com/hushproc/hushproc/detectors/internal/hangul"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// A Meaning is what a field name or a label means.
type Meaning struct {
	Labels []*rule.Label
	Hints  rule.Hint
	// Qualifier holds the hints of the word before: "page" in page_token.
	Qualifier rule.Hint
}

// A Tree holds names spelled backwards, since the last words of a name
// decide its meaning. A name that means nothing is dropped after a few bytes,
// and a label can be read from its colon without knowing where it starts.
type Tree struct {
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
type meanings struct{ alone, asWord, inWord Meaning }

func (t *Tree) letterChild(n *nameNode, letter byte) *nameNode {
	bit := uint32(1) << ((letter - 1) & 31)
	if n.letters&bit == 0 {
		return nil
	}
	return &t.nodes[int(n.firstChild)+bits.OnesCount32(n.letters&(bit-1))]
}

func (t *Tree) child(n *nameNode, b byte) *nameNode {
	if ascii.Is(b, ascii.Letter) {
		return t.letterChild(n, b)
	}
	others := t.nodes[int(n.firstChild)+bits.OnesCount32(n.letters):][:n.others]
	for i := 0; i < len(others) && others[i].edge <= b; i++ {
		if others[i].edge == b {
			return &others[i]
		}
	}
	return nil
}

// Insert adds a meaning to each name of a list written as in a language's labels.yaml.
func (t *Tree) Insert(names []string, l *rule.Label, hints rule.Hint) {
	if t.spelled == nil {
		t.spelled = map[string]*meanings{}
	}
	for _, name := range names {
		backwards := []byte(Spell(strings.TrimLeft(name, "^*")))
		slices.Reverse(backwards)
		m := cmp.Or(t.spelled[string(backwards)], &meanings{})
		t.spelled[string(backwards)] = m
		meanings := []*Meaning{&m.alone, &m.asWord, &m.inWord}
		if name[0] == '^' {
			meanings = meanings[:1]
		} else if name[0] != '*' {
			meanings = meanings[:2]
		}
		for _, f := range meanings {
			f.Hints |= hints
			if l != nil {
				f.Labels = append(f.Labels, l)
			}
		}
	}
}

// Compile ends the inserting.
func (t *Tree) Compile() {
	t.nodes, t.meanings = make([]nameNode, 1), make([]meanings, 1)
	t.grow(0, 0, slices.Collect(maps.Keys(t.spelled)))
	t.spelled = nil
}

// grow fills in a node from the names that share its first depth bytes.
func (t *Tree) grow(node, depth int, names []string) {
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
	edges := slices.SortedFunc(maps.Keys(below), func(a, b byte) int { return cmp.Compare(orderOf(a), orderOf(b)) })
	for _, edge := range edges {
		if t.nodes = append(t.nodes, nameNode{edge: edge}); ascii.Is(edge, ascii.Lower) {
			t.nodes[node].letters |= 1 << (edge - 'a')
		} else {
			t.nodes[node].others++
		}
	}
	for i, edge := range edges {
		t.grow(first+i, depth+1, below[edge])
	}
}

// orderOf puts the letters first, and then the other bytes by their value.
func orderOf(edge byte) int {
	if ascii.Is(edge, ascii.Lower) {
		return int(edge) - 256
	}
	return int(edge)
}

// wideChild follows the folded character that ends the name, and returns where that character starts.
func (t *Tree) wideChild(n *nameNode, name []byte) (*nameNode, int) {
	r, size := utf8.DecodeLastRune(name)
	var room [utf8.UTFMax]byte
	for _, b := range slices.Backward(fold.Append(room[:0], r)) {
		if n != nil && !joinsName(b) {
			n = t.child(n, b)
		}
	}
	return n, len(name) - size
}

func joinsName(b byte) bool { return ascii.Is(b, ascii.NameSeparator) || b == ' ' || b == '\'' }

// suffix returns the meaning of the longest known name that ends the text, and
// where it starts. The hints of shorter names are kept: order_id is an id.
func (t *Tree) suffix(name []byte) (f Meaning, start int) {
	start = len(name)
	for i, n := len(name)-1, &t.nodes[0]; i >= 0; i-- {
		switch b := name[i]; {
		case ascii.Is(b, ascii.Letter):
			n = t.letterChild(n, b)
		case joinsName(b) && i < len(name)-1 && i > 0 && !joinsName(name[i-1]),
			b == ' ' && hangul.At(name, ascii.SkipUpTo(name, i, ascii.Blank, ascii.MaxPadding)): // forms pad a label: 성    명
			continue
		case b < utf8.RuneSelf:
			n = t.child(n, b)
		default:
			n, i = t.wideChild(n, name[:i+1])
		}
		if n == nil {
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
		if meaning.Labels != nil {
			f.Labels, start = meaning.Labels, i
		} else if meaning.Hints != 0 && f.Labels == nil {
			start = i
		}
		if meaning.Labels != nil || meaning.Hints != 0 {
			f.Hints = f.Hints&(rule.Nouns|rule.Traits) | meaning.Hints
		}
	}
	return f, start
}

func standsAlone(name []byte, i int) bool {
	if joinsName(ascii.ByteAt(name, i-1)) && name[i-1] != '\'' {
		i--
		// A label may follow a number, and an attribute its tag.
		if name[i] == ' ' &&
			(ascii.IsAt(name, i-1, ascii.Digit) ||
				ascii.ByteAt(name, ascii.SkipBack(name, i, ascii.Letter, ascii.MaxPadding)-1) == '<') {
			return true
		}
	}
	before, _ := utf8.DecodeLastRune(name[:i])
	return ascii.StartsWord(name, i) && (before < utf8.RuneSelf || !unicode.IsLetter(before) && !unicode.IsMark(before))
}

// startsNameWord also knows the humps of firstName and APIKey.
func startsNameWord(name []byte, i int) bool {
	if fold.InWord(name, i) {
		return ascii.Is(name[i], ascii.Upper) && ascii.IsAt(name, i+1, ascii.Lower|ascii.Wide)
	}
	return ascii.StartsWord(name, i) || ascii.Is(name[i], ascii.Wide) || ascii.IsAt(name, i-1, ascii.Digit) ||
		ascii.Is(name[i], ascii.Upper) && (ascii.IsAt(name, i-1, ascii.Lower) || ascii.IsAt(name, i+1, ascii.Lower))
}

// lastWords is suffix, trying again without a trailing number or plural s.
func (t *Tree) lastWords(name []byte) (f Meaning, start int) {
	name = name[:ascii.SkipBack(name, len(name), ascii.NameSeparator|ascii.Blank, 2)]
	if f, start = t.suffix(name); start < len(name) {
		return f, start
	}
	end := ascii.SkipBack(name, len(name), ascii.Digit, 2)
	if end < len(name) {
		end = ascii.SkipBack(name, end, ascii.NameSeparator|ascii.Blank, 1)
	} else if ascii.ToLower(ascii.ByteAt(name, end-1)) == 's' {
		end--
	} else {
		return f, start
	}
	return t.suffix(name[:end])
}

// Classify tells what the name that ends the text means.
func (t *Tree) Classify(name []byte) Meaning {
	name = withoutColumnType(name[max(0, len(name)-ascii.MaxNameLength):])
	if ascii.ByteAt(name, len(name)-1) == ')' {
		name = sourceColumn(name)
	}
	if ascii.ByteAt(name, len(name)-1) == ')' { // Phone (home)
		name = name[:max(0, bytes.LastIndexByte(name, '('))]
	}
	f, start := t.lastWords(bytes.TrimSuffix(name, []byte("#")))
	for range 2 {
		if f.Labels != nil || f.Hints&rule.SuffixWord == 0 || f.Hints&rule.ValueHolder != 0 {
			break
		}
		name = name[:start]
		f, start = t.lastWords(name)
		f.Hints &^= rule.ValueHolder | rule.NameHolder
	}
	if f.Labels != nil && isResourceType(name, start) {
		return Meaning{}
	}
	if f.Labels != nil {
		before, _ := t.lastWords(name[:start])
		f.Qualifier = before.Hints & rule.Nouns
		if ascii.IsAt(name, start-1, ascii.Underscore) && ascii.ClassesIn(name[start:])&ascii.Lower == 0 {
			f.Qualifier |= rule.AllCapitals
		}
	}
	return f
}

// isResourceType recognises AWS::AppSync::ApiKey, whose last words begin at name[start]. A constant is in capitals.
func isResourceType(name []byte, start int) bool {
	start = ascii.SkipBack(name, start, ascii.Alnum, start)
	service := ascii.SkipBack(name, start-len("::"), ascii.Alnum, start)
	return ascii.HasAt(name, start-len("::"), "::") && ascii.HasAt(name, service-len("::"), "::") &&
		ascii.IsAt(name, start, ascii.Upper) && ascii.IsAt(name, len(name)-1, ascii.Lower)
}

// Spell writes a name as the name tree holds it.
func Spell(name string) string {
	var spelled []byte
	for _, b := range []byte(fold.String(name)) {
		if !joinsName(b) && !ascii.Is(b, ascii.Space) {
			spelled = append(spelled, b)
		}
	}
	return string(spelled)
}

// Whole returns the meaning of the text if all of it is one name.
func (t *Tree) Whole(text []byte) Meaning {
	if f, start := t.suffix(text); start == 0 {
		return f
	}
	return Meaning{}
}
