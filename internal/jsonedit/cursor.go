package jsonedit

import "slices"

// Neighbours longer than this say nothing about a field, and are not decoded.
const maxNeighbourSize = 512

// A Cursor is the position of a walk: the steps taken, and the fields and
// records that they pass through. It carries on into JSON held in a string.
type Cursor struct {
	steps  []Step
	levels []level
}

// A level is a container that the walk is in.
type level struct {
	container Value
	// field names the current entry. It is nil for an element, unless the
	// array is a row of a table.
	field []byte
	// columns names the cells of the rows in this array; see Cursor.cellName.
	columns     [][]byte
	columnsRead bool
	// The member that Member gave last, so that counting up is cheap.
	neighbour     int
	neighbourNode int32
}

// Steps returns the steps from the start of the walk. It is valid until the
// cursor moves.
func (c *Cursor) Steps() []Step { return c.steps }

// Container returns the object or array entered last.
func (c *Cursor) Container() Value { return c.levels[len(c.levels)-1].container }

// Reset forgets the walk, and the memory that it pointed to.
func (c *Cursor) Reset() {
	clear(c.steps[:cap(c.steps)])
	clear(c.levels[:cap(c.levels)])
	c.steps, c.levels = c.steps[:0], c.levels[:0]
}

// Enter moves into a container. ToMember or ToElement must follow.
func (c *Cursor) Enter(container Value) {
	// Filling in the reused entries is cheaper than appending new ones.
	top := len(c.steps)
	c.steps, c.levels = slices.Grow(c.steps, 1)[:top+1], slices.Grow(c.levels, 1)[:top+1]
	step, entered := &c.steps[top], &c.levels[top]
	*step = Step{}
	if container.Kind() == Array {
		step.Len = container.Len()
	}
	entered.container, entered.field, entered.columns, entered.columnsRead = container, nil, nil, false
	entered.neighbour, entered.neighbourNode = 0, container.index+1
}

// Leave moves out of the container entered last.
func (c *Cursor) Leave() {
	c.steps, c.levels = c.steps[:len(c.steps)-1], c.levels[:len(c.levels)-1]
}

// ToMember moves to a member of the object entered last.
func (c *Cursor) ToMember(name []byte) {
	top := len(c.steps) - 1
	c.steps[top].Name, c.levels[top].field = name, name
}

// ToElement moves to an element of the array entered last.
func (c *Cursor) ToElement(index int) {
	top := len(c.steps) - 1
	c.steps[top].Index = index
	if top > 0 && c.steps[top-1].IsElement() && c.levels[top-1].container.doc == c.levels[top].container.doc {
		c.levels[top].field = c.cellName(top, index)
	}
}

// cellName names an element of an array in an array. SQL and spreadsheet
// tools answer in that shape, with the names beside the rows or in the first
// row; rows of two with no such names are read as a name and its value.
func (c *Cursor) cellName(top, index int) []byte {
	rows := &c.levels[top-1]
	if !rows.columnsRead {
		rows.columnsRead = true
		if top > 1 {
			rows.columns = declaredColumns(c.levels[top-2].container)
		}
	}
	row, width := c.levels[top].container, c.steps[top].Len
	switch {
	case index < len(rows.columns):
		return rows.columns[index]
	case width == 2 && index == 1:
		if first := (Value{row.doc, row.index + 1}); first.Kind() == String {
			return first.Text()
		}
	case width > 2 && index == width-1 && c.steps[top-1].Index == 0:
		rows.columns = columnNames(row)
	}
	return nil
}

var columnMembers = []string{"columns", "column_names", "columnNames", "headers", "header", "fields", "cols"}

func declaredColumns(record Value) [][]byte {
	const searched = 16 // keeps a huge record of tables linear
	seen := 0
	for name, member := range record.Members() {
		if slices.Contains(columnMembers, string(name.Text())) {
			return columnNames(member)
		}
		if seen++; seen == searched {
			break
		}
	}
	return nil
}

func columnNames(list Value) (names [][]byte) {
	const maxColumns = 256
	for i, column := range list.Elements() {
		if column.Kind() == Object {
			column = column.Get("name")
		}
		if column.Kind() != String || i == maxColumns {
			break
		}
		names = append(names, column.Text())
	}
	return names
}

// Name returns the name of the field that is up fields above the position:
// 0 is its own. An element takes its array's name. It is nil past the top.
func (c *Cursor) Name(up int) []byte {
	if at := c.fieldLevel(up); at >= 0 {
		return c.levels[at].field
	}
	return nil
}

// Member returns member i of the record that holds the field Name(up). Its
// text is nil unless it is a short string or a number.
func (c *Cursor) Member(up, i int) (name, text []byte, ok bool) {
	at := c.fieldLevel(up)
	if at < 0 {
		return nil, nil, false
	}
	record := &c.levels[at]
	if record.container.Kind() == Array {
		if columns := c.levels[at-1].columns; i < len(columns) {
			return columns[i], nil, true
		}
		return nil, nil, false
	}

	d, end := record.container.doc, int32(record.container.doc.nodes[record.container.index].end)
	if i < record.neighbour {
		record.neighbour, record.neighbourNode = 0, record.container.index+1
	}
	for ; record.neighbour < i && record.neighbourNode < end; record.neighbour++ {
		record.neighbourNode = d.after(record.neighbourNode + 1)
	}
	if record.neighbourNode >= end {
		return nil, nil, false
	}
	return shortText(Value{d, record.neighbourNode}), shortText(Value{d, record.neighbourNode + 1}), true
}

func shortText(v Value) []byte {
	if v.Kind() >= Object || len(v.Raw()) > maxNeighbourSize {
		return nil
	}
	// Neighbours are read again and again, so their text must not pile up.
	if v.doc.nodes[v.index].end&escapedBit != 0 {
		return unquote(nil, v.Raw())
	}
	return v.Text()
}

func (c *Cursor) fieldLevel(up int) int {
	for at := len(c.levels) - 1; at >= 0; at-- {
		if c.levels[at].field != nil {
			if up == 0 {
				return at
			}
			up--
		}
	}
	return -1
}

// Walk visits every string and number within v.
func Walk(v Value, visit func(value Value, place *Cursor)) {
	new(Cursor).walk(v, visit)
}

func (c *Cursor) walk(v Value, visit func(Value, *Cursor)) {
	switch v.Kind() {
	case String, Number:
		visit(v, c)
	case Object, Array:
		c.Enter(v)
		for name, member := range v.Members() {
			c.ToMember(name.Text())
			c.walk(member, visit)
		}
		for i, element := range v.Elements() {
			c.ToElement(i)
			c.walk(element, visit)
		}
		c.Leave()
	case Missing, Null, Bool:
	}
}
