package layout

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

// A data frame prints some headings out of place: its index's on a line below the others, a single
// column's after its values, and each row's before it when the frame is turned on its side.

// indexName returns the heading of an index, if the line under a header holds only that and padding.
func indexName(text []byte, header, next extent) (name extent, ok bool) {
	name = next.trimmed(text)
	return name, text[header.start] == ' ' && name.start == next.start && ascii.HasAt(text, name.end, "  ") &&
		ascii.IsAt(text, name.start, ascii.Letter|ascii.Wide) && !bytes.Contains(name.of(text), []byte("  ")) &&
		!bytes.ContainsAny(text[header.start:next.end], ",;\t|") && !isRule(name.of(text))
}

// readIndexedHeader tries a line as a header whose first column is named on the next.
func (t *tables) readIndexedHeader(text []byte, line, next extent) (isHeader bool) {
	name, ok := indexName(text, line, next)
	if !ok {
		return false
	}
	_, after := ascii.LineEnd(text, next.end)
	firstRow, _ := lineAt(text, after)
	var origin int
	t.cells, origin = alignedHeadings(t.cells[:0], text, line, firstRow)
	if !t.grid.draftHeader(text, slices.Insert(t.cells, 0, name), anyValue) {
		return false
	}
	h := &t.grid.draft
	placeColumns(h.columns[1:], text, origin, firstRow)
	h.columns[0].place.end, h.style.delimiter = min(name.end-name.start, h.columns[1].place.start), aligned
	t.grid.propose()
	t.isRow, t.headerEnd = false, next.end
	return true
}

var (
	seriesFooter = match.MustShape(`Name: [\w ]{1,64}, (Length: \d{1,12}, )?dtype: `)
	statistics   = ascii.NewWordSet(`count unique freq`)
)

// readSeries reads the lines of a column that stand before its footer, back to text[from].
func (g *grid) readSeries(text []byte, from int, footer extent) (isFooter bool) {
	if text[footer.start] != 'N' || seriesFooter.Longest(text, footer.start) == 0 {
		return false
	}
	name, _, _ := bytes.Cut(footer.of(text)[len("Name: "):], []byte(","))
	f := headingMeaning(g.labels.names, name)
	for end := footer.start; f.Labels != nil && end > from; {
		row := extent{from + 1 + bytes.LastIndexByte(text[from:end-1], '\n'), end}
		end, row = row.start, row.trimmed(text)
		gap := bytes.LastIndex(row.of(text), []byte("  "))
		if gap < 0 {
			break
		}
		if !statistics.Has(text[row.start:ascii.Skip(text, row.start, ascii.Identifier)]) {
			g.readCell(text, f, 0, anyValue, extent{row.start + gap, row.end})
		}
	}
	return true
}

// readSideways reads a row whose first cell is the label of all the others. In a header they would be no values.
func (g *grid) readSideways(text []byte, cells []extent) (isSideways bool) {
	f, from := headingMeaning(g.labels.names, cells[0].of(text)), len(g.hits)
	for _, cell := range cells[1:] {
		if f.Labels == nil || !language.IsAbsent(cell.of(text)) && !g.findHit(text, f, 0, digitsOnly, cell, 0) {
			g.hits = g.hits[:from]
			return false
		}
	}
	// Bare numbers are more likely figures, as in a report's row for "Mobile".
	if !slices.ContainsFunc(g.hits[from:], func(h hit) bool { return !ascii.Only(h.of(text), ascii.Digit) }) {
		g.hits = g.hits[:from]
	}
	for _, h := range g.hits[from:] {
		g.labels.addLabelled(h.label, h.start, h.end)
	}
	isSideways, g.hits = len(g.hits) > from, g.hits[:from]
	return isSideways
}
