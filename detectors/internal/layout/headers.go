package layout

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/tagger"
	"github.com/hushproc/hushproc/detectors/internal/values/person"
)

// Any line that is no row may be a header, whatever its other headings are. What it looks like
// decides only how far it is trusted.

// mayHoldHeading spares most lines the cutting: it looks for a name of interest wherever a cell could end.
// A heading that is alone on its line counts only if that opens its text, or the next shows it to be one.
func mayHoldHeading(names *field.Cache, text []byte, line, next extent, opensText bool) bool {
	const telling = rule.Traits | rule.ValueHolder | rule.NameHolder
	start := ascii.Skip(text[:line.end], line.start, ascii.Blank)
	// Single spaces may keep headings apart over a rule, and over a data frame's rows, which open with their index.
	if first := ascii.ByteAt(text, next.start); start > line.start && first > ' ' &&
		bytes.Contains(next.of(text), []byte("  ")) ||
		isColumnRule(next.of(text)) {
		return true
	}
	cells := 0
	for at := start; at <= line.end; at++ {
		if at < line.end {
			if d := delimiterOpenedBy[text[at]]; d == noDelimiter || !d.mayOpenAt(text, at) {
				continue
			}
			cells++
		} else if cells == 0 {
			standsOut := opensText || isRule(next.of(text)) || bytes.Contains(next.of(text), []byte("  "))
			if !standsOut && !isIdentifiers(line.of(text)) && !opensRows(line.of(text)) ||
				!isPlainHeading(text[start:at], true) {
				return false
			}
		}
		if at > start+1 {
			if f := headingMeaning(names, text[start:at]); f.Labels != nil || f.Hints&telling != 0 {
				return true
			}
		}
		start = at + 1
	}
	return isIdentifiers(line.of(text)) || opensRows(line.of(text))
}

// opensRows recognises how a header ends in an SQL dump and in LaTeX.
func opensRows(line []byte) bool {
	return bytes.HasSuffix(line, []byte("stdin;")) || bytes.HasSuffix(line, []byte(`\\`))
}

// opensText reports whether the line in hand follows a gap, an introduction or a fence.
func (t *tables) opensText(text []byte) bool {
	return t.previous.isEmpty() || ascii.OneOf(text[t.previous.end-1], ":>") || text[t.previous.start] == '`'
}

// readHeader tries a line as a header, with the lines over which its quoted headings run.
func (t *tables) readHeader(text []byte, line, next extent) {
	if t.readIndexedHeader(text, line, next) {
		return
	}
	whole := withQuotedBreaks(text, line)
	if whole != line {
		_, after := ascii.LineEnd(text, whole.end)
		next, _ = lineAt(text, after)
	}
	if !mayHoldHeading(t.grid.labels.names, text, whole, next, t.opensText(text)) {
		return
	}
	t.readAlone(text, whole, next)
	if h := &t.grid.candidate; whole != line && h.isSet() && h.columns[0].heading.start >= line.start {
		t.headerEnd = whole.end
	}
}

// withQuotedBreaks extends a line while one of its cells opens with a quote that a later line closes.
func withQuotedBreaks(text []byte, line extent) extent {
	const maxBreaks, edges = 8, ",;\t|\r\n"
	whole, quotes := line, bytes.Count(line.of(text), []byte(`"`))
	for breaks := 0; quotes%2 == 1; breaks++ {
		opening := whole.start + bytes.LastIndexByte(whole.of(text), '"')
		closing := whole.end + bytes.IndexByte(text[whole.end:min(len(text), whole.end+maxHeading)], '"')
		if breaks == maxBreaks || closing < whole.end || opening > line.start && !ascii.OneOf(text[opening-1], edges) ||
			closing+1 < len(text) && !ascii.OneOf(text[closing+1], edges) {
			return line
		}
		whole.end, _ = ascii.LineEnd(text, closing)
		quotes += bytes.Count(text[closing:whole.end], []byte(`"`))
	}
	return whole
}

// readAlone tries a line by itself, as a label and its value and as a header.
func (t *tables) readAlone(text []byte, line, next extent) {
	d, origin := t.cutAlone(text, line, next)
	filled := t.spare[:0]
	for _, cell := range t.cells {
		if !cell.isEmpty() {
			filled = append(filled, cell)
		}
	}
	t.spare = filled
	var own, previous census
	own.take(line.of(text))
	previous.take(t.previous.of(text))
	followsItsLike := previous[d] == own[d] && own[d] > 0
	if len(filled) == 2 && t.readPair(text, d, filled[0], filled[1], next, followsItsLike) ||
		len(filled) > 2 && t.grid.readSideways(text, filled) {
		return
	}
	if len(t.grid.hits) > 1 || len(filled) == 0 || !t.grid.draftHeader(text, t.cells, anyValue) {
		return
	}
	h := &t.grid.draft
	h.style = lineStyle{delimiter: d, spaced: d != tab && isSpaced(text, d, t.cells)}
	h.style.isQuoted = ascii.IsAt(text, line.start-1, ascii.Quote)
	if d == aligned {
		placeColumns(h.columns, text, origin, next)
	}
	var ok bool
	if h.trust, ok = t.trustIn(h, text, line, next, followsItsLike); ok {
		t.grid.propose()
		t.isRow = false
	}
}

// cutAlone puts the cells of a line into t.cells. It returns the delimiter that
// rows would have under it, and where the line opens once any title is left out.
func (t *tables) cutAlone(text []byte, line, next extent) (d delimiter, origin int) {
	if columns, ok := copiedColumns(text, line); ok {
		t.cells, _ = comma.split(t.cells[:0], text[:columns.end], columns)
		return tab, line.start
	}
	var own, following census
	own.take(line.of(text))
	following.take(next.of(text))
	d = own.likeliest(&following)
	isOverColumns := following[aligned] > 0 && following.likeliest(&following) == aligned || isColumnRule(next.of(text))
	if d == aligned || !d.isDrawn() && following[d] != own[d] && isOverColumns ||
		d == noDelimiter && (isOverColumns || isIdentifiers(line.of(text))) {
		t.cells, origin = alignedHeadings(t.cells[:0], text, line, next)
		return aligned, origin
	}
	if title := ascii.TitleLength(line.of(text)); title > 0 && d != noDelimiter {
		var inTitle census
		inTitle.take(line.of(text)[:title])
		isSentence := d == comma && bytes.Count(line.of(text)[:title], []byte(", ")) == int(inTitle[d])
		if !ascii.Is(text[line.start], ascii.Quote) &&
			(inTitle[d] == 0 || isSentence && own[d]-inTitle[d] == following[d]) {
			line.start += title
		}
	}
	t.split(d, text, line)
	if last := len(t.cells) - 1; d.isDrawn() && last > 1 && t.cells[0].isEmpty() && t.cells[last].isEmpty() {
		t.cells = t.cells[:last]
		if ascii.HasAt(text, line.trimmed(text).start, "||") { // Jira doubles the bars of a header.
			t.cells = t.cells[:1+len(slices.DeleteFunc(t.cells[1:], extent.isEmpty))]
		}
	}
	return d, line.start
}

// copiedColumns finds the list in a dump's "COPY people (id, name) FROM stdin;".
func copiedColumns(text []byte, line extent) (columns extent, ok bool) {
	const ending = ") from stdin;"
	if !bytes.HasSuffix(line.of(text), []byte("stdin;")) {
		return extent{}, false
	}
	columns = extent{line.start + bytes.IndexByte(line.of(text), '(') + 1, line.end - len(ending)}
	return columns, columns.start < columns.end && ascii.HasAt(text, columns.end, ending)
}

// trustIn tells how sure it is that a line with a label among its cells is a header.
func (t *tables) trustIn(h *header, text []byte, line, next extent, followsItsLike bool) (_ trust, ok bool) {
	d, filled, isUnderlined := h.style.delimiter, t.spare, isRule(next.of(text))
	if len(filled) == 1 {
		return t.trustInLoneHeading(d, text, line, filled[0], isUnderlined)
	}
	odd := 0
	for i, cell := range filled {
		if !isPlainHeading(cell.of(text), i == 0) {
			odd++
		}
	}
	couldBeProse := h.style.spaced || d == aligned || d == slash || d == ampersand ||
		(d == caret || d == tilde || d == tab && text[line.start] == '\t') && len(filled) < 3
	switch {
	case isUnderlined:
		return anyValue, true
	case isCode(text, line, filled), h.labelled == 1 && (couldBeProse || followsItsLike) && odd*2 > len(filled)-1 &&
		d != aligned:
		return 0, false
	case d == aligned && h.labelled > 1+odd && len(filled) > 2:
		return anyValue, true
	case followsItsLike && h.labelled == 1:
		return digitsOnly, true
	case couldBeProse || followsItsLike || odd*2 > len(filled) && h.labelled == 1:
		return noPlainWords, true
	}
	return anyValue, true
}

// isCode recognises a line of a list or a call that goes on, or of a string or a comment.
func isCode(text []byte, line extent, cells []extent) bool {
	first := cells[0].of(text)
	first = first[ascii.TitleLength(first):]
	isListed := ascii.Is(text[line.start], ascii.Blank) && text[line.trimmed(text).end-1] == ','
	return isListed || isInBrackets(first) || ascii.Count(first, ascii.Quote)%2 == 1 &&
		ascii.Is(text[line.trimmed(text).end-1], ascii.Quote) && !ascii.IsAt(text, cells[0].end-1, ascii.Quote) ||
		slices.ContainsFunc(cells[1:], func(cell extent) bool {
			return ascii.HasAt(text, cell.start, "//") || ascii.HasAt(text, cell.start, "= ")
		})
}

// trustInLoneHeading is for a table of one column, as a query for one field gives.
func (t *tables) trustInLoneHeading(d delimiter, text []byte, line, cell extent, isUnderlined bool) (_ trust, ok bool) {
	const maxWords = 3
	heading := cell.of(text)
	heading = heading[ascii.TitleLength(heading):]
	switch {
	case !ascii.Only(heading, ascii.Identifier|ascii.Blank|ascii.Wide) || ascii.Count(heading, ascii.Blank) >= maxWords:
		return 0, false
	case isUnderlined:
		return noPlainWords, true
	case d != noDelimiter && len(t.cells) > 2 && !d.isDrawn(): // The other columns have no heading.
		return digitsOnly, true
	case d != noDelimiter || !t.opensText(text) || ascii.Is(text[line.start], ascii.Blank):
		return 0, false
	case ascii.ClassesIn(heading)&(ascii.Underscore|ascii.Blank) == ascii.Underscore:
		return noPlainWords, true
	}
	return digitsOnly, true
}

// isPlainHeading accepts a few words. Of the first cell, only what follows any title counts.
func isPlainHeading(cell []byte, isFirst bool) bool {
	const maxWords = 5
	start, blanks, classes := len(cell), 0, ascii.Class(0)
	for ; start > 0; start-- {
		b := cell[start-1]
		if isFirst && (b == ':' || b == '\t' || b == '>' || b == ']' || b == '|') {
			break
		}
		if classes |= ascii.ClassOf(b); ascii.Is(b, ascii.Blank) {
			blanks++
		}
		if isCode := ascii.Is(b, ascii.Symbol) && ascii.OneOf(b, "=:{}@;"); isCode || blanks == maxWords {
			return false
		}
	}
	return classes&(ascii.Letter|ascii.Wide) != 0 && (classes&ascii.Symbol == 0 || !isInBrackets(cell[start:]))
}

func isInBrackets(cell []byte) bool {
	depth := 0
	for _, b := range cell {
		switch b {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
	}
	return depth != 0
}

// readPair takes a row of two cells as a label and its value, and reports whether it can be nothing else.
func (t *tables) readPair(text []byte, d delimiter, name, value, next extent, followsPair bool) bool {
	names, hasDigit := t.grid.labels.names, ascii.ClassesIn(value.of(text))&ascii.Digit != 0
	if d == slash || !isKnownName(names, name.of(text)) || !isPlainHeading(name.of(text), true) ||
		!hasDigit && (isKnownName(names, value.of(text)) || t.previous.isEmpty() && isColumnsRule(next.of(text), d)) {
		return false
	}
	sure := digitsOnly
	switch {
	case d.isDrawn() || d == tab && followsPair:
		sure = anyValue
	case d == tab || !isSpaced(text, d, t.cells) &&
		(ascii.Count(value.of(text), ascii.Blank) > 0 || isCapitalised(value.of(text))):
		sure = noPlainWords
	}
	if n := len(t.pairs.nodes); n > 0 && name.start-t.pairs.nodes[n-1].value.end > rowReach {
		t.pairs.finish(text)
	}
	t.pairs.startOverAt(text, name)
	t.pairs.add(text, name, value, form{trust: sure, isBare: true})
	return (followsPair || opensForm(names, name.of(text), value.of(text), next.of(text))) && !isRule(next.of(text))
}

var months = language.Words("months")

// opensForm tells the first row of a form, such as "Last name, Okafor", from a header.
func opensForm(names *field.Cache, label, value, next []byte) bool {
	labels := headingMeaning(names, label).Labels
	if labels == nil || labels[0].Info.Type != finding.PersonName || !isCapitalised(value[:min(len(value), 2)]) {
		return false
	}
	word := value[:person.WordEnd(value, 0)]
	isName := tagger.IsGivenName(word) || tagger.IsSurname(word) || person.IsLikelyFullName(value)
	below := next[:person.WordEnd(next, 0)]
	return isName && !months.Has(word) && (tagger.IsPlainWord(below) || isKnownName(names, below))
}

func isColumnsRule(line []byte, d delimiter) bool {
	return (d.isDrawn() || d == aligned) && isRule(line)
}

// isCapitalised tells a surname from the name of a type, such as NullString.
func isCapitalised(word []byte) bool {
	return ascii.Is(word[0], ascii.Upper) && ascii.Only(word[1:], ascii.Lower|ascii.Wide)
}
