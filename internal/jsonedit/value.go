package jsonedit

import (
	"bytes"
	"iter"
)

// Kind is the type of a JSON value.
type Kind uint8

// Missing is the kind of a value that is not there.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Object
	Array
)

var kinds = [256]Kind{
	'n': Null, 't': Bool, 'f': Bool, '"': String, '{': Object, '[': Array, '-': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number,
	'5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// A Value is a value or a member name in a [Doc]. The zero Value is missing,
// and can be read like an empty one. Reading never shows edits.
type Value struct {
	doc   *Doc
	index int32
}

// Exists reports whether the value is there.
func (v Value) Exists() bool { return v.doc != nil }

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Missing
	}
	return kinds[v.doc.src[v.doc.nodes[v.index].start]]
}

// Raw returns the value as it was written.
func (v Value) Raw() []byte {
	if v.doc == nil {
		return nil
	}
	start, end := v.bounds()
	return v.doc.src[start:end:end]
}

// Offset returns where the value starts in its document.
func (v Value) Offset() int { return int(v.doc.nodes[v.index].start) }

// Text returns a string decoded, a number as it was written, and otherwise nil.
func (v Value) Text() []byte {
	if v.doc == nil {
		return nil
	}
	d, n := v.doc, v.doc.nodes[v.index]
	switch kind := kinds[d.src[n.start]]; {
	case kind == Number:
		return d.src[n.start:n.end:n.end]
	case kind != String:
		return nil
	case n.end&escapedBit == 0:
		return d.src[n.start+1 : n.end-1 : n.end-1]
	}
	return d.decode(v)
}

// Is reports whether the value is the given string.
func (v Value) Is(text string) bool { return v.Kind() == String && string(v.Text()) == text }

// MayHoldJSON reports whether v is a string that is worth giving to ParseText.
func (v Value) MayHoldJSON() bool { return v.Kind() == String && LooksLikeJSON(v.Text()) }

// LooksLikeJSON reports whether text is shaped like an object, an array, or a
// quoted string with escapes in it.
func LooksLikeJSON(text []byte) bool {
	if len(text) < 2 || !opensJSON[text[0]] {
		return false
	}
	start, end := skipSpace(text, bomSize(text)), skipSpaceBack(text, len(text))
	if end-start < 2 {
		return false
	}
	if first, last := text[start], text[end-1]; first != '"' {
		return (first == '{' || first == '[') && (last == '}' || last == ']')
	}
	return text[end-1] == '"' && bytes.IndexByte(text, '\\') >= 0
}

var opensJSON = [256]bool{'{': true, '[': true, '"': true, ' ': true, '\t': true, '\n': true, '\r': true, 0xEF: true}

// Get returns an object's member, or a missing value.
func (v Value) Get(name string) Value {
	for key, value := range v.Members() {
		if string(key.Text()) == name {
			return value
		}
	}
	return Value{}
}

// Members yields an object's names and values, in order.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if v.Kind() != Object {
			return
		}
		d := v.doc
		for i, end := v.index+1, int32(d.nodes[v.index].end); i < end; i = d.after(i + 1) {
			if !yield(Value{d, i}, Value{d, i + 1}) {
				return
			}
		}
	}
}

// Elements yields an array's indexes and values, in order.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		d := v.doc
		for n, i, end := 0, v.index+1, int32(d.nodes[v.index].end); i < end; n, i = n+1, d.after(i) {
			if !yield(n, Value{d, i}) {
				return
			}
		}
	}
}

// Len counts an array's elements or an object's members.
func (v Value) Len() int {
	n := 0
	for range v.Elements() {
		n++
	}
	for range v.Members() {
		n++
	}
	return n
}

// Roots yields the top-level values, of which ParseText allows several.
func (d *Doc) Roots() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := int32(0); int(i) < len(d.nodes); i = d.after(i) {
			if !yield(Value{d, i}) {
				return
			}
		}
	}
}

func (d *Doc) after(index int32) int32 {
	if n := d.nodes[index]; kinds[d.src[n.start]] >= Object {
		return int32(n.end)
	}
	return index + 1
}

func (v Value) bounds() (start, end int) {
	d, n := v.doc, v.doc.nodes[v.index]
	if kinds[d.src[n.start]] < Object {
		return int(n.start), int(n.end &^ escapedBit)
	}
	last := v.index
	for i := v.index + 1; i < int32(n.end); i = d.after(i) {
		last = i
	}
	end = int(n.start) + 1
	if last != v.index {
		_, end = Value{d, last}.bounds()
	}
	return int(n.start), skipSpace(d.src, end) + 1
}
