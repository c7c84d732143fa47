// Package jsonedit reads JSON in one strict walk and changes it by splicing,
// so that every byte which no edit touches comes out as it went in.
//
// The walk leaves a flat index of eight bytes a value. That is what lets a
// reader find a member that comes last, such as a request's id, without a tree.
// Several goroutines may read a Doc, while one edits it.
package jsonedit

import (
	"bytes"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// MaxDepth is how deep objects and arrays may nest.
const MaxDepth = 128

// Errors of parsing. None quotes the input.
var (
	ErrSyntax    = errors.New("not valid JSON")
	ErrTrailing  = errors.New("bytes follow the JSON value")
	ErrDuplicate = errors.New("an object has the same key twice")
	ErrEncoding  = errors.New("not valid UTF-8")
	ErrDepth     = errors.New("nested too deeply")
)

// Buffers past this size are left to the collector, so that one huge message
// does not stay in memory for good.
const maxPooled = 4 << 20

// A node locates a value or a member name. For a scalar, end is the offset
// after it; for a container, the index of the node after all that it holds.
type node struct{ start, end uint32 }

// escapedBit marks the end of a string that holds a backslash.
const escapedBit = 1 << 31

// A Doc is parsed JSON and the edits made to it.
type Doc struct {
	src   []byte
	nodes []node
	arena arena // replacement text
	edits []edit
	texts [][]byte
	plain bool // see Plain

	offsets  offsetMap
	holder   Value // the string that this Doc was parsed from, if any
	position int   // among its holder's children, which are in no order
	holds    atomic.Int32
	weighed  Scale
	// encode is set by Decoded, and passedOn then counts the edits that the holder has.
	encode   func(text []byte) []byte
	passedOn int

	// mu guards what readers change.
	mu          sync.Mutex
	children    []*Doc
	strings     arena // those that had escapes, decoded
	decodedNode int32 // the string decoded last, as it is often asked for again
	decoded     []byte
}

var docs = sync.Pool{New: func() any { return new(Doc) }}

// Parse reads exactly one JSON value, after a byte order mark if there is one.
// It accepts the lone surrogate escape that a cut emoji leaves behind.
// src must not change until Release.
func Parse(src []byte) (*Doc, error) {
	if !utf8.Valid(src) {
		return nil, ErrEncoding
	}
	return parse(src, false)
}

// Plain returns a Doc whose root is one string that holds text, which need not
// be UTF-8. It renders as that text, with no quotes and no escapes.
func Plain(text []byte) *Doc {
	doc := newDoc(append(append(append(make([]byte, 0, len(text)+2), '"'), text...), '"'))
	doc.nodes, doc.plain = append(doc.nodes, node{0, uint32(len(doc.src))}), true
	return doc
}

func newDoc(src []byte) *Doc {
	doc := docs.Get().(*Doc)
	doc.src, doc.decodedNode, doc.offsets.node = src, -1, -1
	return doc
}

func parse(src []byte, embedded bool) (*Doc, error) {
	if len(src) > math.MaxInt32 {
		return nil, ErrSyntax
	}
	doc := newDoc(src)
	// A long document starts with enough to measure its density by.
	if expected := min(len(src)/16, 1<<15); cap(doc.nodes) < expected {
		doc.nodes = make([]node, 0, expected)
	}
	// Other cores may have read this memory last. Clearing takes it back at once, and not line by line.
	clear(doc.nodes[:min(cap(doc.nodes), len(src)/8)])
	if err := index(doc, embedded); err != nil {
		doc.Release()
		return nil, err
	}
	return doc, nil
}

// Root returns the first top-level value.
func (d *Doc) Root() Value { return Value{d, 0} }

// Release ends the use of d, of its values, and of all text got from them.
func (d *Doc) Release() {
	for _, child := range d.children {
		child.Release()
	}
	clear(d.children)
	clear(d.texts)
	*d = Doc{
		nodes: d.nodes[:0], arena: d.arena[:0], strings: d.strings[:0],
		edits: d.edits[:0], texts: d.texts[:0], children: d.children[:0],
	}
	if cap(d.arena)+cap(d.strings) <= maxPooled && cap(d.nodes) <= maxPooled/8 && cap(d.edits) <= maxPooled/32 {
		docs.Put(d)
	}
}

// An arena holds texts that last as long as their Doc.
type arena []byte

// reserve returns an empty slice with room for n bytes; keep then claims what was appended to it. A full
// arena is replaced, never copied, as slices of it are still in use. It doubles up to the size of the source.
func (a *arena) reserve(n int, src []byte) []byte {
	if cap(*a)-len(*a) < n {
		*a = make(arena, 0, max(n, min(2*cap(*a), len(src), maxPooled/4), 256))
	}
	return (*a)[len(*a):]
}

func (a *arena) keep(appended []byte) []byte {
	// What outgrew the arena was moved elsewhere by append.
	if len(appended) <= cap(*a)-len(*a) {
		*a = (*a)[:len(*a)+len(appended)]
	}
	return appended[:len(appended):len(appended)]
}

// reserve is for the text of an edit.
func (d *Doc) reserve(n int) []byte { return d.arena.reserve(n, d.src) }

func (d *Doc) decode(v Value) []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	if raw := v.Raw(); d.decodedNode != v.index {
		d.decodedNode, d.decoded = v.index, d.strings.keep(unquote(d.strings.reserve(len(raw), d.src), raw))
	}
	return d.decoded
}

var space = [256]bool{' ': true, '\t': true, '\n': true, '\r': true}

// BOM is the byte order mark that some writers put before UTF-8 text.
const BOM = "\uFEFF"

func bomSize(src []byte) int {
	if bytes.HasPrefix(src, []byte(BOM)) {
		return len(BOM)
	}
	return 0
}

func skipSpace(src []byte, at int) int {
	for at < len(src) && space[src[at]] {
		at++
	}
	return at
}

// skipSpaceBack returns the offset after the last byte before at that is no space.
func skipSpaceBack(src []byte, at int) int {
	for at > 0 && space[src[at-1]] {
		at--
	}
	return at
}
