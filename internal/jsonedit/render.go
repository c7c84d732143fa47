package jsonedit

import (
	"cmp"
	"iter"
	"slices"
)

// Edited reports whether d, or a Doc parsed from one of its strings, has edits.
func (d *Doc) Edited() bool {
	return len(d.edits) > 0 || slices.ContainsFunc(d.children, (*Doc).Edited)
}

// Render appends the source, with its edits so far, to dst.
func (d *Doc) Render(dst []byte) []byte {
	if d.plain {
		rendered := d.render(dst, 1, len(d.src))
		return rendered[:len(rendered)-1]
	}
	return d.render(dst, 0, len(d.src))
}

// RenderedSize returns a size that Render will not pass.
func (d *Doc) RenderedSize() int {
	d.adoptChildEdits()
	return d.sizeWith(d.edits, len(d.src))
}

func (d *Doc) sizeWith(edits []edit, size int) int {
	for _, e := range edits {
		size += max(0, len(d.texts[e.text()])-int(e.end-e.start))
	}
	return size
}

// Render appends the value, with the edits within it, to dst.
func (v Value) Render(dst []byte) []byte {
	start, end := v.bounds()
	return v.doc.render(dst, start, end)
}

func (d *Doc) render(dst []byte, start, end int) []byte {
	d.adoptChildEdits()
	edits := d.editsWithin(start, end)
	dst = slices.Grow(dst, d.sizeWith(edits, end-start))
	for e := range d.splices(edits, start, end) {
		dst = append(append(dst, d.src[start:e.start]...), d.texts[e.text()]...)
		start = int(e.end)
	}
	return append(dst, d.src[start:end]...)
}

// editsWithin returns, in order, the edits that start within src[start:end].
func (d *Doc) editsWithin(start, end int) []edit {
	if !slices.IsSortedFunc(d.edits, compareEdits) {
		slices.SortStableFunc(d.edits, compareEdits)
	}
	first, _ := slices.BinarySearchFunc(d.edits, start,
		func(e edit, at int) int { return cmp.Compare(int(e.start), at) })
	within := d.edits[first:]
	count, _ := slices.BinarySearchFunc(within, end, func(e edit, at int) int { return cmp.Compare(int(e.start), at) })
	return within[:count]
}

// splices yields sorted edits of src[start:end] disjoint, and with their commas settled.
func (d *Doc) splices(edits []edit, start, end int) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		// Most edits stand by themselves, and come before any that has to do with commas.
		for len(edits) > 1 && edits[0].commas() == keepsCommas && edits[1].commas() == keepsCommas &&
			edits[0].end <= edits[1].start && int(edits[1].end) <= end {
			if !yield(edits[0]) {
				return
			}
			edits = edits[1:]
		}
		// The next edit may still change the latest, so that is held back.
		out := make([]edit, 0, 2)
		for _, e := range edits {
			if int(e.end) > end || e.commas() == removesEntry && int(e.start) == start {
				continue
			}
			if out = d.appendSplice(out, e); len(out) == 2 {
				if !yield(out[0]) {
					return
				}
				out[0], out = out[1], out[:1]
			}
		}
		if len(out) > 0 {
			yield(out[0])
		}
	}
}

func (d *Doc) appendSplice(out []edit, e edit) []edit {
	switch last := len(out) - 1; {
	case last >= 0 && e.start < out[last].end:
		out[last].end = max(out[last].end, e.end)
		return out
	case e.commas() == removesEntry:
		return d.appendRemoval(out, e)
	case e.commas() == addsEntry && d.emptyBefore(out, int(e.start)):
		d.texts = append(d.texts, d.texts[e.text()][1:])
		e.kind = editKind(len(d.texts)-1, addsEntry)
	}
	return append(out, e)
}

func compareEdits(a, b edit) int {
	if a.start != b.start {
		return cmp.Compare(a.start, b.start)
	}
	if inserts := a.start == a.end; inserts != (b.start == b.end) {
		if inserts {
			return -1
		}
		return 1
	}
	// A removed element stays removed, whatever else was to take its place.
	return cmp.Or(cmp.Compare(b.end, a.end), cmp.Compare(b.commas(), a.commas()))
}

// appendRemoval takes the comma after an entry, or for the last entries of a
// container, the comma before them.
func (d *Doc) appendRemoval(out []edit, e edit) []edit {
	if last := len(out) - 1; last >= 0 && out[last].commas() == removesEntry && out[last].end == e.start {
		e.start, out = out[last].start, out[:last]
	}
	if next := skipSpace(d.src, int(e.end)); next < len(d.src) && d.src[next] == ',' {
		e.end = int32(skipSpace(d.src, next+1))
	} else if before := skipSpaceBack(d.src, int(e.start)); before > 0 && d.src[before-1] == ',' {
		e.start = int32(before - 1)
	}
	return append(out, e)
}

// emptyBefore reports whether the container that closes at closer has no entry left.
func (d *Doc) emptyBefore(out []edit, closer int) bool {
	at := skipSpaceBack(d.src, closer)
	if last := len(out) - 1; last >= 0 && int(out[last].end) >= at {
		if out[last].commas() != removesEntry {
			return false
		}
		at = skipSpaceBack(d.src, int(out[last].start))
	}
	return d.src[at-1] == '{' || d.src[at-1] == '['
}
