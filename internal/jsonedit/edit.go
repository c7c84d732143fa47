package jsonedit

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// An edit puts text in place of src[start:end].
type edit struct {
	start, end int32
	// kind holds a position in the Doc's texts and a commaRule, which keeps a long list of edits small.
	kind int32
}

const commaBits = 2

func editKind(text int, commas commaRule) int32 { return int32(text)<<commaBits | int32(commas) }

func (e edit) text() int32 { return e.kind >> commaBits }

func (e edit) commas() commaRule { return commaRule(e.kind & (1<<commaBits - 1)) }

// A commaRule says how an edit keeps its container's commas right, which
// depends on the edits beside it.
type commaRule uint8

const (
	keepsCommas commaRule = iota
	removesEntry
	addsEntry
)

// Replace puts raw JSON in the value's place.
//
// Edits may come in any order. Of two that overlap, the one that starts first
// wins, then the longer, then the earlier; it takes the place of both.
func (v Value) Replace(raw []byte) {
	start, end := v.bounds()
	v.doc.record(start, end, keepsCommas, append(v.doc.reserve(len(raw)), raw...))
}

// ReplaceWithString puts a string in the value's place.
func (v Value) ReplaceWithString(text []byte) {
	start, end := v.bounds()
	v.doc.record(start, end, keepsCommas, AppendString(v.doc.reserve(len(text)+2), text))
}

// ReplaceText changes Text()[start:end] of a string. An empty range inserts.
func (v Value) ReplaceText(start, end int, text []byte) {
	written := append(v.doc.reserve(len(text)+2), text...)
	// Placeholders need no escapes.
	if !v.doc.plain && (plainEnd(text, 0) < len(text) || !utf8.Valid(text)) {
		quoted := AppendString(written[:0], text)
		written = append(quoted[:0], quoted[1:len(quoted)-1]...)
	}
	v.doc.record(v.rawOffset(start), v.rawOffset(end), keepsCommas, written)
}

// RawText returns Text()[start:end] of a string as it is written, with its escapes.
func (v Value) RawText(start, end int) []byte { return v.doc.src[v.rawOffset(start):v.rawOffset(end)] }

// ReplaceRawText is ReplaceText for text that has its escapes already.
func (v Value) ReplaceRawText(start, end int, raw []byte) {
	v.doc.record(v.rawOffset(start), v.rawOffset(end), keepsCommas, append(v.doc.reserve(len(raw)), raw...))
}

// Remove deletes an element, or a member given its value.
func (v Value) Remove() {
	d := v.doc
	start, end := v.bounds()
	if before := skipSpaceBack(d.src, start); before > 0 && d.src[before-1] == ':' {
		start = int(d.nodes[v.index-1].start)
	}
	d.record(start, end, removesEntry, nil)
}

// Add appends a member to an object.
func (v Value) Add(name string, raw []byte) {
	entry := append(v.doc.reserve(len(name)+len(raw)+4), ',')
	v.addEntry(append(append(AppendString(entry, name), ':'), raw...))
}

// Set replaces an object's member, or adds it.
func (v Value) Set(name string, raw []byte) {
	if member := v.Get(name); member.Exists() {
		member.Replace(raw)
	} else {
		v.Add(name, raw)
	}
}

// Append adds an element to an array.
func (v Value) Append(raw []byte) {
	v.addEntry(append(append(v.doc.reserve(len(raw)+1), ','), raw...))
}

func (v Value) addEntry(commaAndEntry []byte) {
	_, end := v.bounds()
	v.doc.record(end-1, end-1, addsEntry, commaAndEntry)
}

func (d *Doc) record(start, end int, commas commaRule, text []byte) {
	d.edits = append(d.edits, edit{int32(start), int32(end), editKind(d.noteText(text), commas)})
}

// ExpectEdits makes room for so many more in the value's Doc, whose texts have a size in all.
func (v Value) ExpectEdits(count, size int) {
	v.doc.reserve(size + size/16 + 2) // A notice or two may follow.
	v.doc.edits, v.doc.texts = slices.Grow(v.doc.edits, count), slices.Grow(v.doc.texts, count)
}

// InSameDoc reports whether two values belong to one Doc.
func (v Value) InSameDoc(other Value) bool { return v.doc == other.doc }

// noteText keeps a text, unless one of the latest is the same, as markers often are.
func (d *Doc) noteText(text []byte) int {
	const longList, latest = 1 << 14, 16
	for i := len(d.texts) - 1; i >= max(longList, len(d.texts)-latest); i-- {
		if bytes.Equal(d.texts[i], text) {
			return i
		}
	}
	d.texts = append(d.texts, d.arena.keep(text))
	return len(d.texts) - 1
}

// AppendString appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString[Text []byte | string](dst []byte, text Text) []byte {
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}
