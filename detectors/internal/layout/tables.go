package layout

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// A lineStyle is how a header was written, and so how its rows will be.
type lineStyle struct {
	delimiter delimiter
	// spaced is set where a space follows each comma, as in a sentence.
	spaced bool
	// isQuoted is set where each line is in quotes of its own.
	isQuoted bool
	// broken holds the last line if it had too few cells, since the next may be the rest of it.
	broken struct {
		cells int
		last  extent
	}
}

// tables reads tables that have a row on each line: CSV, TSV, Markdown, and drawn or aligned columns.
type tables struct {
	grid grid
	// pairs holds the rows that are a label and its value.
	pairs        tree
	cells, spare []extent
	// previous is the last line but for rules. It is empty after a gap.
	previous extent
	// wasRow is set if that line was a row, and isRow if the one in hand is.
	wasRow, isRow bool
	// quotedTo is the end of the last row that held a line break, and headerEnd that of such a header.
	quotedTo, headerEnd int
	// seriesEnd is the end of the last footer of a data frame's column.
	seriesEnd int
	// overrun holds the lines that the latest row of several took in, by any way of cutting its first.
	overrun extent
	// extra counts the work that no line's own bytes account for.
	extra int
}

// mayDoExtra bounds that work, since a text could otherwise be read again from each of its lines.
func (t *tables) mayDoExtra(text []byte) bool { return t.extra < 4*len(text)+4<<10 }

// split puts the cells of a line into t.cells, and returns the end of the row.
func (t *tables) split(d delimiter, text []byte, line extent) (end int) {
	isWithinRow := t.overrun.start < line.start && line.start < t.overrun.end
	if isWithinRow && !t.mayDoExtra(text) {
		text = text[:line.end]
	}
	t.cells, end = d.split(t.cells[:0], text, line)
	if isWithinRow {
		t.extra += max(0, end-line.end)
	} else if end > max(line.end, t.overrun.end) {
		t.overrun = extent{line.end, end}
	}
	return end
}

func (t *tables) finish(text []byte) {
	t.pairs.finish(text)
	t.grid.reset()
	t.previous, t.wasRow, t.quotedTo, t.headerEnd = extent{}, false, 0, 0
	t.overrun, t.extra, t.seriesEnd = extent{}, 0, 0
}

// read takes one line as a row, as a header, or as a label and its value. next is the line after it.
func (t *tables) read(text []byte, line, next extent) {
	g := &t.grid
	switch {
	case line.start < t.headerEnd:
		return
	case ascii.Only(line.of(text), ascii.Blank):
		t.pairs.finish(text)
		t.previous, t.wasRow = extent{}, false
		g.candidate.noteGap()
		g.current.noteGap()
		return
	case isRule(line.of(text)):
		return
	case g.readSeries(text, t.seriesEnd, line):
		t.seriesEnd = line.end
		return
	}
	found, isQuoted := false, line.start < t.quotedTo
	if t.isRow, g.hits = isQuoted, g.hits[:0]; g.current.isSet() || g.candidate.isSet() {
		if !t.wasRow && g.current.isBorneOut && t.opensAnotherTable(text, line, next) {
			g.reset()
		}
		found = g.read(text, func(h *header) row { return t.rowUnder(h, text, line) })
		g.candidate.forgetIfStale()
		g.current.forgetIfStale()
	}
	couldBeMore := !found || (!t.wasRow || len(g.current.columns) == 2) && !g.current.namesValues()
	if !isQuoted && couldBeMore {
		t.readHeader(text, withinQuotes(text, line), withinQuotes(text, next))
	}
	t.previous, t.wasRow = line, t.isRow
}

// noteGap ends a table that only its next line could bear out.
func (h *header) noteGap() {
	if h.trust < anyValue && !h.isBorneOut || h.style.delimiter == noDelimiter {
		h.clear()
	}
}

// forgetIfStale drops a header after too many lines that are not its rows. The surer the header, the more it takes.
func (h *header) forgetIfStale() {
	patience := 1
	switch {
	case h.style.delimiter == noDelimiter:
	case h.trust == anyValue && h.isBorneOut:
		patience = 100
	case h.trust == anyValue || h.isBorneOut:
		patience = 3
	}
	if h.strays > patience {
		h.clear()
	}
}

// opensAnotherTable recognises a header after a gap, even one with no column of interest.
func (t *tables) opensAnotherTable(text []byte, line, next extent) bool {
	d := t.grid.current.style.delimiter
	t.split(d, text, line)
	known, numbers := 0, 0
	for _, cell := range t.cells {
		if isKnownName(t.grid.labels.names, cell.of(text)) {
			known++
		} else if ascii.ClassesIn(cell.of(text))&ascii.Digit != 0 {
			numbers++
		}
	}
	isUnderlined := numbers == 0 && t.previous.isEmpty() && isRule(next.of(text))
	return len(t.cells) > 1 && (known*2 > len(t.cells) || known > 1 && numbers == 0 || isUnderlined)
}

func isKnownName(names *field.Cache, cell []byte) bool {
	f := headingMeaning(names, cell)
	return (f.Labels != nil || f.Hints != 0) && ascii.Count(cell, ascii.Digit) < 3
}

// rowUnder cuts the line as the header was cut. It returns no cells if the line is not one of its rows.
func (t *tables) rowUnder(h *header, text []byte, line extent) row {
	r, end := t.cut(h, text, line)
	style, width := &h.style, r.first+len(r.cells)
	broken, surplus := style.broken, width-len(h.columns)
	style.broken.cells = 0
	isNear := h.strays == 0 && !t.previous.isEmpty()
	isInStyle := style.spaced || !isSpaced(text, style.delimiter, r.cells)
	switch {
	case line.start < t.quotedTo:
		// The line is within a cell, unless the quote that opened that was a stray one.
		if surplus != 0 || ascii.ByteAt(text, r.cells[0].end-1) == '"' {
			return row{}
		}
	case style.delimiter == noDelimiter:
		if !isLoneValue(h, text, line, r.cells[0]) {
			return h.stray()
		}
	case broken.cells > 0 && h.strays <= 1 && broken.cells+len(r.cells)-1 == len(h.columns) && len(r.cells) > 1 &&
		!h.isMargin(text, r.cells[0]):
		r.first = broken.cells - 1
		t.readBrokenCell(h, text, r.first, broken.last)
	case surplus == 0 && (isNear || isInStyle):
	case !isNear && (!isInStyle || !h.isBorneOut || width == 1 || max(surplus, -surplus) > 2),
		h.trust < anyValue && (!h.isBorneOut || max(surplus, -surplus) > 1),
		!isInStyle && surplus < 0:
		return h.stray()
	case surplus < 0:
		style.broken.cells, style.broken.last = width, r.cells[len(r.cells)-1]
		if width == 1 && !couldBeLoneCell(r.cells[0].of(text)) {
			return h.stray()
		}
	}
	if end > line.end {
		t.quotedTo = max(t.quotedTo, end)
	}
	h.strays, t.isRow = 0, true
	return r
}

// isLoneValue tells a row of a table that has one column from the text after it.
func isLoneValue(h *header, text []byte, line, cell extent) bool {
	isValue := func(l *rule.Label) bool {
		_, end := l.Delimited(text, cell.start, cell.end)
		return end == cell.end
	}
	return language.IsAbsent(line.trimmed(text).of(text)) || slices.ContainsFunc(h.columns[0].Labels, isValue)
}

// isMargin reports whether a row opens with the same cell as its header, such as a container's name in a log.
func (h *header) isMargin(text []byte, first extent) bool {
	return !first.isEmpty() && bytes.Equal(first.of(text), h.columns[0].heading.of(text))
}

func (h *header) stray() row {
	h.strays++
	return row{}
}

// couldBeLoneCell tells a row of one cell from a word such as "Total".
func couldBeLoneCell(cell []byte) bool {
	return ascii.ClassesIn(cell)&(ascii.Blank|ascii.Digit|ascii.Wide) != 0
}

// readBrokenCell reads the first half of a cell that holds a line break and has no quotes.
func (t *tables) readBrokenCell(h *header, text []byte, column int, half extent) {
	if !couldBeLoneCell(half.of(text)) && column == 0 {
		t.grid.findHit(text, h.columns[column].Meaning, h.record, h.trust, half, -1)
	}
}

// cut splits a line into at least one cell, and returns the end of the row.
func (t *tables) cut(h *header, text []byte, line extent) (r row, end int) {
	d := h.style.delimiter
	if inner := withinQuotes(text, line); inner != line && (h.style.isQuoted || t.isWholeRow(h, text, line, inner)) {
		line = inner
	}
	if d == comma && len(h.columns) > 1 {
		line = withinBrackets(text, line)
	}
	end = t.split(d, text, line)
	r.cells = t.cells
	switch {
	case d == aligned && len(h.columns) > line.end-line.start && !t.mayDoExtra(text):
	case d == aligned:
		t.extra += max(0, len(h.columns)-(line.end-line.start))
		t.spare = cellsByPosition(t.spare[:0], text, h.columns, line)
		if len(r.cells) == len(h.columns) {
			r.otherwise = t.spare
		} else if isCut := len(r.cells) > 1; h.trust == anyValue && (isCut || !t.previous.isEmpty()) ||
			isCut && linesUp(text, h.columns, t.spare, line) {
			r.cells = t.spare
		}
	case d.isDrawn(): // Markdown's outer bars are optional, line by line.
		surplus := len(r.cells) - len(h.columns)
		if surplus > 0 && r.cells[len(r.cells)-1].isEmpty() {
			r.cells, surplus = r.cells[:len(r.cells)-1], surplus-1
		}
		if opensHeader, opensRow := h.columns[0].heading.isEmpty(), r.cells[0].isEmpty(); opensRow && surplus > 0 &&
			!opensHeader {
			r.cells = r.cells[1:]
		} else if opensHeader && !opensRow && surplus < 0 {
			r.first = 1
		}
	}
	if r.first == 0 && h.columns[0].Labels != nil && h.columns[0].Labels[0].Info.Kind != finding.Secret {
		r.cells[0] = pastMargin(text, r.cells[0])
	}
	return r, end
}

// isWholeRow recognises, under a header without quotes, a line whose quotes hold a cell for each of several columns.
func (t *tables) isWholeRow(h *header, text []byte, line, inner extent) bool {
	t.cells, _ = h.style.delimiter.split(t.cells[:0], text[:inner.end], inner)
	return inner.end+1 == line.end && len(h.columns) > 2 && len(t.cells) == len(h.columns) &&
		!isSpaced(text, h.style.delimiter, t.cells)
}

// withinBrackets returns the cells of a row that is printed as a tuple or a list.
func withinBrackets(text []byte, line extent) extent {
	row := bytes.TrimRight(line.of(text), ", ")
	if last := len(row) - 1; last > 0 && (row[0] == '(' && row[last] == ')' || row[0] == '[' && row[last] == ']') &&
		bytes.IndexByte(row, row[last]) == last {
		return extent{line.start + 1, line.start + last}
	}
	return line
}

var rowMargin = match.MustShape(`([\w./-]{1,80}:(\d{1,7}:)?|[<>]|//|--|[-+*] |\d{1,4}\. ) {0,3}`)

// pastMargin is for a row that has a margin or a bullet which its header lacks.
func pastMargin(text []byte, cell extent) extent {
	if ascii.Only(cell.of(text), ascii.Alnum|ascii.Blank|ascii.Wide) {
		return cell
	}
	if end := rowMargin.Longest(text[:cell.end], cell.start); end > 0 &&
		bytes.Count(text[end:cell.end], []byte(":")) == 0 {
		return unwrapped(text, extent{end, cell.end})
	}
	return cell
}

// isSpaced recognises the commas of a sentence or a program, most of which a space follows.
func isSpaced(text []byte, d delimiter, cells []extent) bool {
	if d != comma && d != semicolon {
		return false
	}
	spaced := 0
	for _, cell := range cells[min(1, len(cells)):] {
		if before := ascii.SkipBack(text, cell.start, ascii.Quote, 1); ascii.ByteAt(text, before-1) == ' ' {
			spaced++
		}
	}
	return spaced*2 >= len(cells)
}
