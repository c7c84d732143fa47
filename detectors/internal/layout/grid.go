package layout

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// In a table, the heading of a column does the work of a field name. Each kind of table has a reader
// that cuts it into cells, and a grid does the rest. Every row and every cell is judged by itself, so
// one that makes no sense costs no other.

type column struct {
	field.Meaning
	heading extent
	// place is where the heading stands in its line, in characters, if spaces align the columns.
	place extent
	// hits counts the times that a cell of it was taken.
	hits int
}

// A header is a row that names some column of interest. It has no columns when there is none.
type header struct {
	columns []column
	// labelled counts the columns of interest.
	labelled int
	record   rule.Hint
	trust    trust
	// isBorneOut is set once a row has held a value of interest.
	isBorneOut bool
	// strays counts the lines since the last that was a row.
	strays int
	style  lineStyle
}

func (h *header) isSet() bool { return len(h.columns) > 0 }

func (h *header) clear() { *h = header{columns: h.columns[:0]} }

// A row holds cells for the columns from first on.
type row struct {
	cells []extent
	first int
	// otherwise is another way to cut the row, which counts if it finds more.
	otherwise []extent
}

// A hit is a value in a cell.
type hit struct {
	extent
	label         *rule.Label
	cell, cellEnd int
}

// A grid reads the rows of one table after another.
type grid struct {
	labels *Labels
	// current has been borne out by a row. candidate came later, and takes its place once it explains a row better.
	current, candidate header
	// draft is the last row that was tried as a header.
	draft header
	hits  []hit
	place rowPlace
}

func (g *grid) reset() {
	g.current.clear()
	g.candidate.clear()
}

const (
	maxHeading = 120
	// maxColumns is as many as a spreadsheet has. A cell takes many times the one byte that can make it.
	maxColumns = 1 << 14
)

// headingMeaning looks past what forms put after a question, as in "Passport number? *" and "Phone [home]".
func headingMeaning(names *field.Cache, heading []byte) field.Meaning {
	if len(heading) <= maxHeading && bytes.IndexByte(heading, '\n') >= 0 {
		var room [maxHeading]byte
		heading = inOneLine(room[:0], heading)
	}
	end := len(heading)
	for end > 0 && (ascii.Is(heading[end-1], ascii.Space|ascii.Quote) || ascii.OneOf(heading[end-1], "?*:}")) {
		end--
	}
	if ascii.ByteAt(heading, end-1) == ']' {
		if opening := bytes.LastIndexByte(heading[:end], '['); opening > 0 && heading[opening-1] == ' ' {
			end = opening
		} else {
			end--
		}
	}
	return names.LookUp(heading[:end]).Meaning
}

func inOneLine(line, heading []byte) []byte {
	for _, b := range heading {
		if !ascii.Is(b, ascii.Space) {
			line = append(line, b)
		} else if ascii.ByteAt(line, len(line)-1) != ' ' {
			line = append(line, ' ')
		}
	}
	return line
}

// isData recognises a cell that ends in a label, but is no heading: a setting, an address, a sentence.
func isData(cell []byte) bool {
	return len(cell) > maxHeading || bytes.ContainsAny(cell, "={@") || bytes.Contains(cell, []byte(`:"`)) ||
		ascii.Count(cell, ascii.Digit) > len("2024 1")
}

// draftHeader classifies the cells into g.draft, and reports whether any names a column of interest.
func (g *grid) draftHeader(text []byte, cells []extent, t trust) bool {
	h := &g.draft
	*h = header{columns: h.columns[:0], trust: t}
	for i, cell := range cells[:min(len(cells), maxColumns)] {
		f := headingMeaning(g.labels.names, cell.of(text))
		if f.Labels != nil && i > 0 && isData(cell.of(text)) { // The first cell may hold a margin.
			f = field.Meaning{}
		}
		if f.Labels != nil {
			h.labelled++
		}
		h.record |= f.Hints & (rule.Traits | rule.NameHolder | rule.ValueHolder | rule.SecretFlag)
		h.columns = append(h.columns, column{Meaning: f, heading: cell})
	}
	if h.namesValues() {
		h.labelled++
	}
	// Alone, this word is a statement or a grade.
	isPass := func(c column) bool { return string(c.heading.of(text)) == "pass" }
	isTelling := func(c column) bool { return c.Hints != 0 }
	return h.labelled > 1 ||
		h.labelled == 1 && (!slices.ContainsFunc(h.columns, isPass) || slices.ContainsFunc(h.columns, isTelling))
}

// namesValues reports whether one cell of each row says what another holds, as under "name,value".
func (h *header) namesValues() bool {
	return h.record&rule.ValueHolder != 0 && h.record&(rule.NameHolder|rule.SecretFlag) != 0
}

// propose makes the draft the candidate. With nothing current, the last candidate stays in play.
func (g *grid) propose() {
	if !g.current.isSet() {
		g.current, g.candidate = g.candidate, g.current
	}
	g.candidate, g.draft = g.draft, g.candidate
	g.labels.hadHeader = g.labels.hadHeader || g.candidate.trust == anyValue || g.candidate.labelled > 1
}

// declare makes the draft the only header, for a row that its layout marks as one.
func (g *grid) declare() {
	g.reset()
	if g.draft.labelled > 0 {
		g.current, g.draft, g.labels.hadHeader = g.draft, g.current, true
	}
}

// read adds the values of a row, under whichever header finds more, and reports whether there were any.
// They stay in g.hits. rowUnder returns no cells for what is no row under that header.
func (g *grid) read(text []byte, rowUnder func(*header) row) bool {
	g.hits = g.hits[:0]
	if g.current.isSet() {
		g.findHits(text, &g.current, rowUnder(&g.current))
	}
	if underCurrent := len(g.hits); g.candidate.isSet() {
		g.findHits(text, &g.candidate, rowUnder(&g.candidate))
		underCandidate := len(g.hits) - underCurrent
		isTie := underCandidate > 0 && underCandidate == underCurrent
		switch {
		case underCandidate > underCurrent || isTie && g.candidate.trust >= g.current.trust:
			g.current, g.candidate = g.candidate, g.current
			g.candidate.clear()
			g.hits = slices.Delete(g.hits, 0, underCurrent)
		case !isTie: // In a tie, either may be one half of a header of two rows.
			g.hits = g.hits[:underCurrent]
		}
	}
	g.current.isBorneOut = g.current.isBorneOut || len(g.hits) > 0
	for _, h := range g.hits {
		g.labels.addLabelled(h.label, h.start, h.end)
		g.labels.readMore(h.label, text[:h.cellEnd], h.end)
	}
	return len(g.hits) > 0
}

func (g *grid) findHits(text []byte, h *header, r row) {
	from := len(g.hits)
	g.findInRow(text, h, r)
	if found := len(g.hits); r.otherwise != nil && found-from < h.labelled {
		if g.findInRow(text, h, row{cells: r.otherwise}); len(g.hits)-found > found-from {
			g.hits = slices.Delete(g.hits, from, found)
		} else {
			g.hits = g.hits[:found]
		}
	}
}

func (g *grid) findInRow(text []byte, h *header, r row) {
	from := len(g.hits)
	columns := h.columns[min(r.first, len(h.columns)):]
	g.findInCells(text, h, h.trust, columns, r.cells)
	switch found, surplus := len(g.hits)-from, len(r.cells)-len(columns); {
	case surplus != 0 && len(r.cells) > 1:
		g.findShifted(text, h, columns, r.cells, from)
	case h.trust < anyValue && found < h.labelled && (found > 1 || found == 1 && h.isBorneOut):
		// The values that speak for themselves speak for the rest of their row.
		g.hits = g.hits[:from]
		g.findInCells(text, h, anyValue, columns, r.cells)
	}
}

func (g *grid) findInCells(text []byte, h *header, t trust, columns []column, cells []extent) {
	for i := range min(len(columns), len(cells)) {
		c := &columns[i]
		if c.Hints&rule.ValueHolder != 0 && h.namesValues() {
			g.place = rowPlace{text, columns, cells, i}
			g.findNamedValue(text, h, cells[i], i)
			g.place.text = nil
		} else if c.Labels != nil && g.findHit(text, c.Meaning, h.record, t, cells[i], i) {
			c.hits++
		} else if c.hits >= provingHits {
			g.findAmongOthers(text, c, cells[i], i)
		}
	}
}

// provingHits takes two rows at least, as a row may be read more than once.
const provingHits = 5

func (g *grid) findAmongOthers(text []byte, c *column, cell extent, i int) {
	start := ascii.Skip(text[:cell.end], cell.start, ascii.Space)
	value := extent{start, ascii.SkipBack(text, cell.end, ascii.Space, cell.end-start)}
	for _, l := range c.Labels {
		if l.AmongOthers != nil && l.AmongOthers(value.of(text)) {
			g.hits = append(g.hits, hit{value, l, i, cell.end})
			return
		}
	}
}

func (g *grid) findHit(text []byte, f field.Meaning, record rule.Hint, t trust, cell extent, i int) bool {
	for _, l := range f.Labels {
		start, end := l.Delimited(text, cell.start, cell.end)
		if end == 0 {
			continue
		}
		if value := text[start:end]; !l.Allows(value, record|f.Qualifier) {
			g.labels.noteThing(l, record, extent{start, end})
		} else if t.admits(l, value) && !g.labels.isCaption(l, value) {
			g.hits = append(g.hits, hit{extent{start, end}, l, i, cell.end})
			return true
		}
	}
	return false
}

func (g *grid) findNamedValue(text []byte, h *header, cell extent, i int) {
	around := surroundings{g.labels.names, &g.place}
	named, _ := around.carried(cell.of(text))
	if !g.findHit(text, named, h.record, h.trust, cell, i) && around.flagsSecret() {
		g.findHit(text, around.declaredSecret(), h.record, anyValue, cell, i)
	}
}

// findShifted looks to the side of each column in a row that has too many cells or too few,
// since nothing tells where the row went wrong. The row's hits so far are g.hits[from:].
func (g *grid) findShifted(text []byte, h *header, columns []column, cells []extent, from int) {
	const maxShift, maxWidth = 3, 256
	surplus := len(cells) - len(columns)
	if len(cells) > maxWidth {
		return
	}
	inPlace := len(g.hits)
	hitIn := func(hits []hit, cell int) int {
		return slices.IndexFunc(hits, func(h hit) bool { return h.cell == cell })
	}
	for i := range min(len(columns), len(cells)+maxShift) {
		if columns[i].Labels == nil {
			continue
		}
		if own := hitIn(g.hits[from:inPlace], i); own >= 0 && isWhole(text, g.hits[from+own], surplus) {
			continue
		}
		for at := max(0, i+max(min(surplus, 0), -maxShift)); at <= i+min(max(surplus, 0), maxShift) &&
			at < len(cells); at++ {
			t := min(h.trust, noPlainWords)
			if surplus < 0 && ascii.Count(cells[at].of(text), ascii.Blank) == 0 {
				t = digitsOnly
			}
			if at != i && hitIn(g.hits[from:], at) < 0 {
				g.findHit(text, columns[i].Meaning, h.record, t, cells[at], at)
			}
		}
	}
}

// isWhole reports whether a hit in an odd row settles its column. Nearly anything passes for
// a password, and one word may be half of a name that a delimiter has cut in two.
func isWhole(text []byte, h hit, surplus int) bool {
	isHalfName := surplus > 0 && h.label.Info.Type == finding.PersonName && ascii.Count(h.of(text), ascii.Blank) == 0
	return h.label.Info.Kind != finding.Secret && !isHalfName
}

// A rowPlace is the [Place] of a cell.
type rowPlace struct {
	text    []byte
	columns []column
	cells   []extent
	cell    int
}

func (p *rowPlace) Name(up int) []byte {
	if up > 0 {
		return nil
	}
	return p.columns[p.cell].heading.of(p.text)
}

func (p *rowPlace) Member(up, i int) (name, text []byte, ok bool) {
	if up > 0 || i >= min(len(p.columns), len(p.cells)) {
		return nil, nil, false
	}
	return p.columns[i].heading.of(p.text), p.cells[i].of(p.text), true
}

// readCell adds the value of a cell that stands by itself, and reports whether there was one.
func (g *grid) readCell(text []byte, f field.Meaning, record rule.Hint, t trust, cell extent) bool {
	g.hits = g.hits[:0]
	if !g.findHit(text, f, record, t, cell, 0) {
		return false
	}
	g.labels.addLabelled(g.hits[0].label, g.hits[0].start, g.hits[0].end)
	return true
}

// readMarkedRow reads a row of a table whose markup tells its cells, and perhaps its header.
func (g *grid) readMarkedRow(text []byte, cells []extent, isHeader bool) {
	if isHeader {
		// A header of two rows has each heading in one of them.
		for i, above := range g.current.columns {
			if !g.current.isBorneOut && len(cells) == len(g.current.columns) && cells[i].trimmed(text).isEmpty() {
				cells[i] = above.heading
			}
		}
		g.hits = g.hits[:0]
		g.draftHeader(text, cells, anyValue)
		g.declare()
		return
	}
	if len(cells) > 2 && g.readSideways(text, cells) ||
		g.read(text, func(*header) row { return row{cells: cells} }) || !g.draftHeader(text, cells, noPlainWords) {
		return
	}
	isPair := len(cells) == 2 && g.draft.labelled == 1 &&
		g.readCell(text, g.draft.columns[0].Meaning, 0, noPlainWords, cells[1])
	if !isPair && !g.current.isSet() {
		g.propose()
	}
}
