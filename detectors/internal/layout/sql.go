package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
)

// Inserts reads the rows of SQL statements.
type Inserts struct {
	grid  grid
	cells []extent
	// created is the name of the last table that the text created, and columns holds the names of its columns.
	created extent
	columns []extent
	// isInCreated is set while those are the grid's header. A dump may have a statement for each row.
	isInCreated bool
	// readTo is the end of the last row or definition.
	readTo int
}

func (in *Inserts) finish() { in.created, in.readTo = extent{}, 0 }

var constraints = ascii.NewWordSet(`primary unique constraint foreign check index fulltext`)

// AtCreate notes the columns of CREATE TABLE, since a dump's statements do not name them again.
func (in *Inserts) AtCreate(text []byte, at int) {
	const maxName = 2 * ascii.MaxNameLength
	length := bytes.IndexByte(text[at:min(len(text), at+maxName)], '(')
	if at < in.readTo || length < 0 {
		return
	}
	in.created, in.columns, in.isInCreated = tableBefore(text, at+length), in.columns[:0], false
	in.readTo = in.splitTuple(text, at+length+1)
	for _, definition := range in.cells {
		name := extent{definition.start, ascii.Skip(text, definition.start, ascii.Identifier|ascii.Wide)}
		if quotedName, ok := quoted(text, name.start); ok {
			name = quotedName
		} else if ascii.ByteAt(text, name.start) == '[' {
			name = extent{name.start + 1, ascii.Skip(text, name.start+1, ascii.Identifier|ascii.Wide|ascii.Blank)}
		} else if constraints.Has(name.of(text)) || string(name.of(text)) == "KEY" {
			continue
		}
		in.columns = append(in.columns, name)
	}
}

// tableBefore returns the name that ends before text[at], without its schema and quotes.
func tableBefore(text []byte, at int) extent {
	end := ascii.SkipBack(text, at, ascii.Space|ascii.Quote, ascii.MaxPadding)
	if ascii.ByteAt(text, end-1) == ']' {
		end--
	}
	return extent{ascii.SkipBack(text, end, ascii.Identifier|ascii.Wide, ascii.MaxNameLength), end}
}

// AtValues reads INSERT INTO t (a, b) VALUES (1, 2), (3, 4) as a table. The keyword is text[start:at].
func (in *Inserts) AtValues(text []byte, start, at int) {
	if text[at-1] == '(' { // as SQLite dumps it
		at--
	}
	if start < in.readTo || ascii.ByteAt(text, ascii.SkipUpTo(text, at, ascii.Space, ascii.MaxPadding)) != '(' {
		return
	}
	if closing := ascii.SkipBack(text, start, ascii.Space, ascii.MaxPadding) - 1; ascii.ByteAt(text, closing) == ')' {
		list := extent{openingOf(text, in.readTo, closing) + 1, closing}
		in.cells, _ = comma.split(in.cells[:0], text[:closing], list)
		in.grid.readMarkedRow(text, in.cells, true)
		in.isInCreated = false
	} else if name := tableBefore(text, start); name.isEmpty() || !bytes.Equal(name.of(text), in.created.of(text)) {
		return
	} else if !in.isInCreated {
		in.grid.readMarkedRow(text, in.columns, true)
		in.isInCreated = true
	}
	for {
		if at = ascii.Skip(text, at, ascii.Space); ascii.ByteAt(text, at) != '(' {
			return
		}
		at = in.splitTuple(text, at+1)
		for i, cell := range in.cells {
			in.cells[i] = sqlLiteral(text, cell)
		}
		in.readTo = at
		in.grid.read(text, func(*header) row { return row{cells: in.cells} })
		if ascii.ByteAt(text, at) != ',' {
			return
		}
		at++
	}
}

// openingOf returns the parenthesis that text[closing] closes, looking back no further than text[from].
func openingOf(text []byte, from, closing int) int {
	at := closing - 1
	for depth := 0; at >= from && (text[at] != '(' || depth > 0); at-- {
		switch text[at] {
		case ')':
			depth++
		case '(':
			depth--
		}
	}
	return at
}

// splitTuple puts the expressions of a tuple into in.cells, and returns the tuple's end.
func (in *Inserts) splitTuple(text []byte, at int) int {
	in.cells = in.cells[:0]
	start := at
	for depth, quote := 0, byte(0); at < len(text); at++ {
		switch b := text[at]; {
		case quote != 0:
			if b == quote {
				quote = 0
			} else if b == '\\' && !ascii.HasAt(text, at+1, "',") {
				at++
			}
		case ascii.Is(b, ascii.Quote):
			quote = b
		case b == '(':
			depth++
		case b == ')' && depth > 0:
			depth--
		case b == ';':
			return at
		case depth == 0 && (b == ',' || b == ')'):
			if len(in.cells) < maxColumns {
				in.cells = append(in.cells, extent{start, at}.trimmed(text))
			}
			if start = at + 1; b == ')' {
				return at + 1
			}
		}
	}
	in.cells = append(in.cells, extent{min(start, len(text)), len(text)}.trimmed(text))
	return len(text)
}

// sqlLiteral returns a number, or the string in N'…', DATE '…' or '…'::date. Any other expression is empty.
func sqlLiteral(text []byte, cell extent) extent {
	value := cell.of(text)
	opening := bytes.IndexAny(value, `'"`)
	switch {
	case opening >= 0:
		if closing := bytes.LastIndexByte(value, value[opening]); closing > opening {
			cell.end = cell.start + closing
		}
		cell.start += opening + 1
	case !ascii.Only(value, ascii.Digit):
		cell.end = cell.start
	}
	return cell
}
