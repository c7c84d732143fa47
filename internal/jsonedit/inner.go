package jsonedit

import (
	"cmp"
	"slices"
)

// A Doc that lies in a string of another is held by its reader until Discard, by each value that is kept, and by
// each Doc within it. When nothing holds it, its edits become the string's, and it is released. So a message
// of a million small documents never has them all at once.

// ParseText reads the JSON that a string holds: one value, or several in a
// row as in JSON Lines. Duplicate keys are accepted, since they are the
// string's content and each is visited. Edits to the new Doc become edits to
// the string, and it is released with the string's Doc at the latest.
func (v Value) ParseText() (*Doc, error) {
	child, err := parse(v.Text(), true)
	if err != nil {
		return nil, err
	}
	v.doc.hold(child, v)
	return child, nil
}

// Decoded is ParseText for a string that encodes a text, and returns a [Plain] Doc. If that
// is edited, the string becomes what encode makes of it.
func (v Value) Decoded(text []byte, encode func(text []byte) []byte) *Doc {
	child := Plain(text)
	child.encode = encode
	v.doc.hold(child, v)
	return child
}

func (d *Doc) hold(child *Doc, holder Value) {
	d.mu.Lock()
	defer d.mu.Unlock()
	child.holder, child.position = holder, len(d.children)
	d.children = append(d.children, child)
	d.holds.Add(1)
	child.holds.Add(1)
}

// Outermost returns the string of the whole message within which a value lies, or else the value itself.
func (v Value) Outermost() Value {
	for v.doc.holder.Exists() {
		v = v.doc.holder
	}
	return v
}

// Keep makes the value last until Drop, whatever is discarded.
func (v Value) Keep() {
	if v.doc.holder.Exists() {
		v.doc.holds.Add(1)
	}
}

// Drop undoes Keep. Only the goroutine that edits may call it.
func (v Value) Drop() { v.doc.Discard() }

// Discard ends the reading of a Doc in a string. If that may have edits, only the goroutine that edits may call it.
func (d *Doc) Discard() {
	parent := d.holder.doc
	if parent == nil || d.holds.Add(-1) > 0 {
		return
	}
	d.passEditsOn()
	parent.mu.Lock()
	last := len(parent.children) - 1
	moved := parent.children[last]
	parent.children[d.position], moved.position = moved, d.position
	parent.children[last], parent.children = nil, parent.children[:last]
	parent.mu.Unlock()
	d.Release()
	parent.Discard()
}

func (d *Doc) adoptChildEdits() {
	slices.SortFunc(d.children, func(a, b *Doc) int { return cmp.Compare(a.holder.index, b.holder.index) })
	for position, child := range d.children {
		child.position = position
		child.adoptChildEdits()
		child.passEditsOn()
	}
}

func (d *Doc) passEditsOn() {
	switch {
	case len(d.edits) == d.passedOn:
	case d.encode == nil:
		for e := range d.splices(d.editsWithin(0, len(d.src)), 0, len(d.src)) {
			d.holder.ReplaceText(int(e.start), int(e.end), d.texts[e.text()])
		}
		d.edits = d.edits[:0]
	default:
		// All of the string is replaced, so that takes the place of what was passed on before.
		if parent := d.holder.doc; d.passedOn > 0 {
			start, end := d.holder.bounds()
			parent.edits = slices.DeleteFunc(parent.edits, func(e edit) bool {
				return int(e.start) == start && int(e.end) == end && e.commas() == keepsCommas
			})
		}
		d.holder.ReplaceWithString(d.encode(d.Render(nil)))
		d.passedOn = len(d.edits)
	}
}

// A Scale is one bit, which stands for a list of values that are kept.
type Scale uint8

// Weigh returns the bytes that a value at a place keeps alive, but for those that are on the scale already.
// One goroutine may call it.
func (v Value) Weigh(at *Place, scale Scale) (size int) {
	const containerSize, docSize = 112, 700
	for in := at.in; in != nil && in.weighed&scale == 0; in = in.at.in {
		in.weighed, size = in.weighed|scale, size+containerSize
	}
	for d := v.doc; d != nil && d.weighed&scale == 0; d = d.holder.doc {
		d.weighed, size = d.weighed|scale, size+docSize
	}
	return size
}
