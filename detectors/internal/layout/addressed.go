package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

// addressed reads a spreadsheet that is listed with a cell on each line, as in "B2: Okafor".
type addressed struct {
	grid grid
	// cells are those of the row in hand, whose number is row. listed counts those that had a line.
	cells  []extent
	row    extent
	listed int
}

var cellAddress = match.MustShape(`(- )?(Cell )?[A-Z]{1,2}\d{1,7}(: | = |=|\t)`)

const alphabet, maxAddressedColumns = 'Z' - 'A' + 1, 64

func (a *addressed) read(text []byte, line extent) {
	line = line.trimmed(text)
	if line.end-line.start < len("A1=x") || !ascii.Is(text[line.start], ascii.Upper|ascii.Dash) {
		return
	}
	value := cellAddress.Longest(text[:line.end], line.start)
	if value == 0 {
		return
	}
	row := extent{end: ascii.SkipBack(text, value, ascii.Blank|ascii.Symbol, len(" = "))}
	row.start = ascii.SkipBack(text, row.end, ascii.Digit, row.end)
	column := 0
	for _, letter := range text[ascii.SkipBack(text, row.start, ascii.Upper, len("AA")):row.start] {
		column = column*alphabet + int(letter-'A') + 1
	}
	if !bytes.Equal(row.of(text), a.row.of(text)) || column <= len(a.cells) {
		a.readRow(text)
	}
	if a.row = row; column <= maxAddressedColumns {
		for len(a.cells) < column-1 {
			a.cells = append(a.cells, extent{value, value})
		}
		a.cells, a.listed = append(a.cells, unwrapped(text, extent{value, line.end})), a.listed+1
	}
}

func (a *addressed) readRow(text []byte) {
	// Alone in its row, H1 is more likely the level of a title.
	if g := &a.grid; a.listed > 1 || len(a.cells) == 1 || a.listed == 1 && (g.current.isSet() || g.candidate.isSet()) {
		g.readMarkedRow(text, a.cells, false)
	}
	a.cells, a.listed = a.cells[:0], 0
}

func (a *addressed) finish(text []byte) {
	a.readRow(text)
	a.grid.reset()
	a.row = extent{}
}
