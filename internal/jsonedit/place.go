package jsonedit

import (
	"slices"
	"sync/atomic"
)

// Neighbours longer than this say nothing about a field, and are not decoded.
const maxNeighbourSize = 512

// A Place is where a value stands: the steps that lead to it, and the fields and
// records that they pass through. It carries on into JSON held in a string, and
// stays true when the walk has moved on. Other goroutines may read their own copies meanwhile.
// The zero Place is the root.
type Place struct {
	in *Container
	// field is a member's name, or the column of a cell in a table's row.
	field []byte
	index int32
	// readNeighbours is set once Member has been asked.
	readNeighbours bool
}

// A Container is an object or an array at its place.
type Container struct {
	at    Place
	value Value
	// length is an array's, and 0 for an object.
	length  int32
	depth   int16
	weighed Scale
	// neighbour holds the position and the node of the member that Member gave last, so that counting up is cheap.
	neighbour atomic.Uint64
	// table names the cells of the rows in this array, and header is what it was when this row began.
	table  table
	header *header
	walk   *Containers
	// adopted is its copy that outlasts the walk, if it has one.
	adopted *Container
}

// Containers hands out the containers of one walk from memory that it reuses.
// The zero value is ready.
type Containers struct {
	// IsHeading, if set, knows some names of columns, and so finds a header under titles or over two columns.
	IsHeading func(text []byte) bool
	chunk     []Container
	// allocated counts the containers in this walk's chunks.
	allocated int
}

func (c *Containers) isHeading(text []byte) bool { return c.IsHeading != nil && c.IsHeading(text) }

// Enter returns the container that v is.
func (c *Containers) Enter(v Value, at Place) *Container {
	entered := c.add()
	entered.at, entered.value, entered.depth, entered.walk = at, v, int16(at.Depth())+1, c
	if v.Kind() == Array {
		entered.length = int32(v.Len())
	}
	return entered
}

// Adopt copies those containers around a place that belong to a walk which has ended, so that it can be reset.
func (c *Containers) Adopt(p *Place, from *Containers) {
	for p.in != nil && p.in.walk == from {
		old := p.in
		if old.adopted != nil {
			p.in = old.adopted
			return
		}
		own := c.add()
		own.at, own.value, own.length, own.depth, own.header = old.at, old.value, old.length, old.depth, old.header
		old.adopted, p.in, p = own, own, &own.at
	}
}

func (c *Containers) add() *Container {
	if len(c.chunk) == cap(c.chunk) {
		c.chunk = make([]Container, 0, c.nextChunk())
		c.allocated += cap(c.chunk)
	}
	c.chunk = c.chunk[:len(c.chunk)+1]
	return &c.chunk[len(c.chunk)-1]
}

// nextChunk returns a size. A full chunk is left to the collector, which frees it unless a place in it is
// still held. So in a huge walk, where some always are, a chunk has one container. Even two would
// chain the chunks together, through the parent of each.
func (c *Containers) nextChunk() int {
	const large, huge = 4096, 1 << 15
	if c.allocated > huge {
		return 1
	}
	return min(max(2*cap(c.chunk), 32), large)
}

// Leave takes back the container that was entered last. No place within it may be in use.
func (c *Containers) Leave(container *Container) {
	if last := len(c.chunk) - 1; last >= 0 && container == &c.chunk[last] {
		clear(c.chunk[last:])
		c.chunk = c.chunk[:last]
	}
}

// Reset ends the use of every place of the walk.
func (c *Containers) Reset() {
	clear(c.chunk)
	c.chunk, c.allocated = c.chunk[:0], 0
}

// Value returns the object or the array.
func (c *Container) Value() Value { return c.value }

// Len counts an array's elements, and is 0 for an object.
func (c *Container) Len() int { return int(c.length) }

// Depth counts the steps from the root to what the container holds.
func (c *Container) Depth() int { return int(c.depth) }

// Member returns the place of an object's member.
func (c *Container) Member(name []byte) Place { return Place{in: c, field: name} }

// Element returns the place of an array's element. Ask for them in order.
func (c *Container) Element(index int) Place {
	place := Place{in: c, index: int32(index)}
	if c.isRow() {
		place.field = c.cellName(index)
	}
	return place
}

// Depth counts the steps from the root.
func (p *Place) Depth() int {
	if p.in == nil {
		return 0
	}
	return int(p.in.depth)
}

// Container returns the object or array that holds the place, which is missing at the root.
func (p *Place) Container() Value {
	if p.in == nil {
		return Value{}
	}
	return p.in.value
}

// Containers returns at most so many of the objects and arrays around the place, the innermost first.
func (p *Place) Containers(most int) (around []*Container) {
	for in := p.in; in != nil && len(around) < most; in = in.at.in {
		around = append(around, in)
	}
	return around
}

// Steps returns the steps that lead on from a depth to the place, in the memory of buffer.
func (p *Place) Steps(buffer []Step, from int) []Step {
	count := p.Depth() - from
	steps := slices.Grow(buffer[:0], count)[:count]
	for i := count - 1; i >= 0; i, p = i-1, &p.in.at {
		if p.in.length > 0 {
			steps[i] = Step{Index: int(p.index), Len: int(p.in.length)}
		} else {
			steps[i] = Step{Name: p.field}
		}
	}
	return steps
}

// Name returns the name of the field that is up fields above the place:
// 0 is its own. An element takes its array's name. It is nil past the top.
func (p *Place) Name(up int) []byte { return p.fieldAbove(up).field }

// Member returns member i of the record that holds the field Name(up). Its
// text is nil unless it is a short string, a number or a boolean.
func (p *Place) Member(up, i int) (name, text []byte, ok bool) {
	p.readNeighbours = true
	record := p.fieldAbove(up).in
	if record == nil {
		return nil, nil, false
	}
	if record.length > 0 {
		if columns := record.header.columns; i < len(columns) {
			return columns[i], nil, true
		}
		return nil, nil, false
	}

	d, end := record.value.doc, int32(record.value.doc.nodes[record.value.index].end)
	last := record.neighbour.Load()
	position, node := int(last>>32), int32(last&(1<<31-1))
	if last == 0 || i < position {
		position, node = 0, record.value.index+1
	}
	for ; position < i && node < end; position++ {
		node = d.after(node + 1)
	}
	if node >= end {
		return nil, nil, false
	}
	record.neighbour.Store(uint64(position)<<32 | uint64(node))
	return shortText(Value{d, node}), shortText(Value{d, node + 1}), true
}

// IsListed reports whether the record that holds its field is an element of an array, or a table's row.
func (p *Place) IsListed() bool {
	record := p.fieldAbove(0).in
	return record != nil && record.at.in != nil && record.at.in.length > 0
}

// ReadNeighbours reports whether anyone has asked this copy of the place for more than its names.
func (p *Place) ReadNeighbours() bool { return p.readNeighbours }

// Field returns the place's own name, which an element has only as a table's cell.
func (p *Place) Field() []byte { return p.field }

func shortText(v Value) []byte {
	if v.Kind() >= Object || len(v.Raw()) > maxNeighbourSize {
		return nil
	}
	if v.Kind() == Bool {
		return v.Raw()
	}
	// Neighbours are read again and again, so their text must not pile up.
	if v.doc.nodes[v.index].end&escapedBit != 0 {
		return unquote(nil, v.Raw())
	}
	return v.Text()
}

// fieldAbove returns the root if there is no such field.
func (p *Place) fieldAbove(up int) *Place {
	for ; p.in != nil; p = &p.in.at {
		if p.field != nil {
			if up == 0 {
				break
			}
			up--
		}
	}
	return p
}

// Walk visits every string and number within v. place is valid during the visit.
func Walk(v Value, visit func(value Value, place *Place)) {
	w := walker{visit: visit}
	w.walk(v, Place{})
}

type walker struct {
	containers Containers
	current    Place
	visit      func(Value, *Place)
}

func (w *walker) walk(v Value, at Place) {
	switch v.Kind() {
	case String, Number:
		w.current = at
		w.visit(v, &w.current)
	case Object, Array:
		container := w.containers.Enter(v, at)
		for name, member := range v.Members() {
			w.walk(member, container.Member(name.Text()))
		}
		for i, element := range v.Elements() {
			w.walk(element, container.Element(i))
		}
	case Missing, Null, Bool:
	}
}
