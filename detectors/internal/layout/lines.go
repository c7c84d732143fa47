package layout

import "github.com/hushproc/hushproc/detectors/internal/ascii"

// Lines hands each line of a text to the readers of layouts that are made of lines.
type Lines struct {
	tables    tables
	indented  indented
	sections  sections
	addressed addressed
	colons    colons
	snapshot  snapshot
	// wanted is set once the text is known to have such a layout's marks.
	wanted bool
}

// Want has the lines read when the text is finished.
func (l *Lines) Want() { l.wanted = true }

// AtTyping looks at the call text[closing:at], such as ").fill(".
func (l *Lines) AtTyping(text []byte, closing, at int) { l.snapshot.readTyping(text, closing, at) }

// AtFilling looks at the arguments that open at text[at], as in page.fill('#password', '…').
func (l *Lines) AtFilling(text []byte, at int) {
	if selector, ok := quoted(text, at); ok && ascii.ByteAt(text, selector.end+1) == ',' {
		l.snapshot.readTyping(text, selector.end, ascii.SkipUpTo(text, selector.end+len("',"), ascii.Blank, 1))
	}
}

func (l *Lines) read(text []byte) {
	areWords := false
	for line, at := lineAt(text, 0); line.start < len(text); {
		next, after := lineAt(text, at)
		nextIsWords := isWords(next.of(text))
		if areWords = areWords && nextIsWords; areWords && l.isIdle(text) {
			l.tables.previous, l.tables.wasRow = line, false
		} else if !l.snapshot.read(text, line) {
			l.indented.read(text, line)
			l.sections.read(text, line)
			l.addressed.read(text, line)
			l.colons.read(text, line)
			l.tables.read(text, line, next)
		}
		line, at, areWords = next, after, nextIsWords
	}
	l.tables.finish(text)
	l.indented.finish(text)
	l.sections.tree.finish(text)
	l.addressed.finish(text)
	l.colons.grid.reset()
	l.snapshot.finish(text)
	l.wanted = false
}

// isIdle reports whether no reader is within a layout, or expects one to open.
func (l *Lines) isIdle(text []byte) bool {
	t := &l.tables
	return len(l.indented.tree.nodes) == 0 && l.sections.tree.depth() == 0 && !l.colons.grid.current.isSet() &&
		!t.grid.current.isSet() && !t.grid.candidate.isSet() && !t.opensText(text) &&
		max(t.quotedTo, t.headerEnd) <= t.previous.end
}

// isWords recognises a line that has nothing by which a layout could open: only words, and single spaces between.
func isWords(line []byte) bool {
	for i, b := range line {
		if !ascii.Is(b, ascii.Alnum|ascii.Dot|ascii.PlusSlash) &&
			(b != ' ' || i == 0 || !ascii.Is(line[i-1], ascii.Alnum|ascii.Dot)) {
			return false
		}
	}
	return len(line) > 0
}
