package layout

import (
	"bytes"
	"cmp"
)

// A tree holds the nesting of the data in a text, so that each value can be read as a document's would be.
// It is the [Place] of the value that it is reading.
type tree struct {
	record *Record
	// nodes are in the order of the text.
	nodes []node
	// open holds the nodes that are not closed yet, the outermost first.
	open []int32

	text    []byte
	reading int32
	member  memberCursor
}

// A node is a value, or a record or list that holds the nodes up to end.
type node struct {
	// name is empty for an element of a list.
	name, value extent
	// parent is -1 at the top, and end is 0 while the node is open.
	parent, end int32
	children    int32
	form        form
}

// A form is how a value is written.
type form struct {
	trust trust
	// isBare is set where no quotes or tags mark the value's ends, so that it may be code or a comment.
	isBare bool
	// isNested is set for a string that holds escapes or brackets, and so is read as a text of its own.
	isNested bool
}

var delimited, bare = form{trust: anyValue}, form{trust: anyValue, isBare: true}

const (
	maxTreeDepth = 64
	// Past this many nodes, a tree reads and drops what no later value will ask about.
	maxNodes = 4096
)

func (t *tree) depth() int { return len(t.open) }

// top returns the innermost open node.
func (t *tree) top() *node { return &t.nodes[t.open[len(t.open)-1]] }

// enter opens a record or a list.
func (t *tree) enter(name extent) {
	parent := int32(-1)
	if len(t.open) > 0 {
		parent = t.open[len(t.open)-1]
		t.nodes[parent].children++
	}
	t.open = append(t.open, int32(len(t.nodes)))
	t.nodes = append(t.nodes, node{name: name, parent: parent})
}

// leave closes the innermost open node.
func (t *tree) leave(text []byte) {
	at := t.open[len(t.open)-1]
	t.open = t.open[:len(t.open)-1]
	n := &t.nodes[at]
	n.end = int32(len(t.nodes))
	isAskedAbout := !n.name.isEmpty() && (n.parent < 0 || t.nodes[n.parent].children <= maxMembers) && at < 8*maxNodes
	if at >= maxNodes && !isAskedAbout {
		t.readFrom(text, at)
	}
}

func (t *tree) add(text []byte, name, value extent, f form) {
	t.enter(name)
	t.top().value, t.top().form = value, f
	t.leave(text)
}

// startOverAt ends a record at the top level when its first name comes again, as in a list of records with no
// marks between.
func (t *tree) startOverAt(text []byte, name extent) {
	if len(t.nodes) > 0 && bytes.Equal(t.nodes[0].name.of(text), name.of(text)) {
		t.finish(text)
	}
}

// finish closes whatever is open, reads every value, and empties the tree.
func (t *tree) finish(text []byte) {
	for len(t.open) > 0 {
		t.leave(text)
	}
	if len(t.nodes) > 0 {
		t.readFrom(text, 0)
	}
}

func (t *tree) readFrom(text []byte, first int32) {
	t.text = text
	for t.reading = first; int(t.reading) < len(t.nodes); t.reading++ {
		if n := &t.nodes[t.reading]; !n.value.isEmpty() {
			t.record.read(t, text, n.value, n.form)
		}
	}
	t.text, t.nodes = nil, t.nodes[:first]
}

// field returns the node that has the name Name(up), or nil.
func (t *tree) field(up int) *node {
	for at := t.reading; at >= 0; at = t.nodes[at].parent {
		if n := &t.nodes[at]; !n.name.isEmpty() {
			if up == 0 {
				return n
			}
			up--
		}
	}
	return nil
}

// Name is a method of [Place].
func (t *tree) Name(up int) []byte {
	if n := t.field(up); n != nil {
		return n.name.of(t.text)
	}
	return nil
}

// IsListed is the method of [listedPlace].
func (t *tree) IsListed() bool {
	n := t.field(0)
	return n != nil && n.parent >= 0 && t.nodes[n.parent].name.isEmpty()
}

// Member is a method of [Place].
func (t *tree) Member(up, i int) (name, text []byte, ok bool) {
	n := t.field(up)
	if n == nil {
		return nil, nil, false
	}
	// Callers count up, so the search goes on from the last member.
	if i == 0 || t.member.parent != n.parent || t.member.index > i {
		t.member = memberCursor{parent: n.parent, node: n.parent + 1}
	}
	m := &t.member
	for ; m.index < i && t.isChild(m.node, n.parent); m.index++ {
		m.node = cmp.Or(t.nodes[m.node].end, int32(len(t.nodes)))
	}
	if !t.isChild(m.node, n.parent) {
		return nil, nil, false
	}
	member := &t.nodes[m.node]
	return member.name.of(t.text), member.value.of(t.text), true
}

func (t *tree) isChild(at, parent int32) bool {
	return int(at) < len(t.nodes) && t.nodes[at].parent == parent
}

type memberCursor struct {
	parent, node int32
	index        int
}
