package jsonedit

import "iter"

// A Run is some elements of an array that follow each other.
type Run struct {
	In *Container
	// Apart says that another goroutine may ask for their places, whenever it likes.
	Apart bool
	// first and end are nodes, and index is the position of the first in the array.
	first, end, index int32
}

// Elements yields the run's indexes and values, in order.
func (r Run) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		d := r.In.value.doc
		for n, i := int(r.index), r.first; i < r.end; n, i = n+1, d.after(i) {
			if !yield(n, Value{d, i}) {
				return
			}
		}
	}
}

// Whole returns the run of all that an array holds.
func (c *Container) Whole() Run {
	return Run{In: c, first: c.value.index + 1, end: int32(c.value.doc.nodes[c.value.index].end)}
}

// Size returns the bytes from the run's start to the next value.
func (r Run) Size() int { return r.In.value.doc.startOf(r.end) - r.In.value.doc.startOf(r.first) }

func (d *Doc) startOf(node int32) int {
	if int(node) == len(d.nodes) {
		return len(d.src)
	}
	return int(d.nodes[node].start)
}

// Runs cuts an array into runs. Those that are apart have at most size bytes.
// Each of the others must have been walked before the next is asked for.
func (c *Container) Runs(size int) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		d, all := c.value.doc, c.Whole()
		if c.isRow() {
			yield(all)
			return
		}
		run := Run{In: c, first: all.first, end: all.first}
		for i, element := range all.Elements() {
			end := d.after(element.index)
			apart := d.startOf(end)-d.startOf(element.index) <= size && !c.mayFindHeaderIn(element)
			if run.end > run.first && (!run.Apart || !apart || d.startOf(end)-d.startOf(run.first) > size) {
				if !yield(run) {
					return
				}
				run = Run{In: c, first: element.index, index: int32(i)}
			}
			run.Apart, run.end = apart, end
		}
		yield(run)
	}
}
