package layout

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

// colons reads the tables in which lists of accounts come: "user:password:dob". So many other lines have
// colons that such a table needs two known headings, and ends at the first line that is no row.
type colons struct {
	grid  grid
	cells []extent
}

func (c *colons) read(text []byte, line extent) {
	first := bytes.IndexByte(line.of(text), ':')
	if first < 0 || ascii.IsAt(text, line.start+first+1, ascii.Space) {
		if c.grid.current.isSet() {
			c.grid.reset()
		}
		return
	}
	h := &c.grid.current
	switch {
	case h.isSet() && c.cut(text, line) >= len(h.columns):
		c.joinSurplus()
		c.grid.read(text, func(*header) row { return row{cells: c.cells} })
	case isMailAddress(text[line.start : line.start+first]):
		c.readLogin(text, extent{line.start + first + 1, line.end})
	default:
		c.grid.reset()
		c.readHeader(text, line)
	}
}

// cut returns the number of cells.
func (c *colons) cut(text []byte, line extent) int {
	c.cells = c.cells[:0]
	for at := line.start; at <= line.end; at++ {
		cell := extent{at, line.end}
		if length := bytes.IndexByte(cell.of(text), ':'); length >= 0 && len(c.cells) < maxListCells {
			cell.end = at + length
		}
		c.cells, at = append(c.cells, cell), cell.end
	}
	return len(c.cells)
}

// joinSurplus gives the colons that are too many to a password, or else to the last column.
func (c *colons) joinSurplus() {
	columns := c.grid.current.columns
	surplus := len(c.cells) - len(columns)
	isSecret := func(c column) bool { return c.Labels != nil && c.Labels[0].Info.Kind == finding.Secret }
	at := slices.IndexFunc(columns, isSecret)
	if at < 0 {
		at = len(columns) - 1
	}
	c.cells[at].end = c.cells[at+surplus].end
	c.cells = slices.Delete(c.cells, at+1, at+1+surplus)
}

func (c *colons) readHeader(text []byte, line extent) {
	line.start += len(line.of(text)) - len(bytes.TrimLeft(line.of(text), "# "))
	for _, b := range line.of(text) {
		if b != ':' && !ascii.Is(b, ascii.Letter|ascii.Underscore|ascii.Dash|ascii.Blank|ascii.Wide) {
			return
		}
	}
	c.cut(text, line)
	known := 0
	for _, cell := range c.cells {
		if cell.isEmpty() { // A::B
			return
		}
		if isKnownName(c.grid.labels.names, cell.of(text)) {
			known++
		}
	}
	sure := anyValue
	if len(c.cells) == 2 {
		sure = noPlainWords
	}
	if known > 1 && c.grid.draftHeader(text, c.cells, sure) {
		c.grid.declare()
	}
}

var (
	passwordName = []byte(password)
	idShape      = match.MustShape(`[A-Za-z]{1,32}([-_.]([A-Za-z]{1,16}|\d{1,16})){1,4}`)
)

// readLogin reads what follows "ada@example.com:", unless that reads as an id, or as a file on a host.
func (c *colons) readLogin(text []byte, rest extent) {
	value := rest.of(text)
	if idShape.Longest(value, 0) < len(value) && !bytes.ContainsAny(value, "/~") {
		c.grid.readCell(text, c.grid.labels.names.LookUp(passwordName).Meaning, 0, noPlainWords, rest)
	}
}
