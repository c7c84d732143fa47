package detectors

import (
	"bytes"
	"slices"
)

// In a table, the heading of a column does the work of a field name: in
// Markdown, CSV, TSV and columns aligned with spaces.

const (
	maxHeading      = 48
	maxHeadingWords = 5
	// aligned is the delimiter of columns that two or more spaces keep apart.
	aligned = ' '
)

// atLineEnd tries the line that just ended as the first row of a table.
func (s *Scanner) atLineEnd(text []byte, at, next int) {
	start := s.lineStart
	s.lineStart = next
	if at < s.tableTo {
		return
	}
	start = skip(text[:at], start, blank)
	delimiter := delimiterOf(text[start:at])
	if delimiter == 0 || !s.split(text, extent{start, at}, delimiter) {
		return
	}
	width := len(s.cells)
	record, isHeader := s.readHeader(text, delimiter)
	if !isHeader && delimiter != '|' {
		return
	}
	if width == 2 && !isRule(text, lineFrom(text, next)) && !s.isKnownName(text, s.cells[1]) {
		s.readPair(text, delimiter)
	}
	// Rows are passed over even under no heading of interest, lest one be taken for a header.
	for next < len(text) {
		line := s.rowAfterGap(text, lineFrom(text, next), delimiter, width)
		if !isRule(text, line) {
			if delimiter == ',' {
				line = withQuotedBreaks(text, line)
			}
			if !s.split(text, line, delimiter) || len(s.cells) != width && !isRagged(text[line.start:line.end], len(s.cells)-width, delimiter) {
				break
			}
			if !s.readPair(text, delimiter) && isHeader {
				s.readRow(text, record)
			}
		}
		next = line.end + 1
	}
	s.tableTo = next
}

// rowAfterGap passes over an empty line between two rows, which spreadsheets and
// doubled line ends leave. It stops at what may be the next table's header.
func (s *Scanner) rowAfterGap(text []byte, line extent, delimiter byte, width int) extent {
	if line.end == len(text) || skip(text[:line.end], line.start, space) < line.end || !oneOf(delimiter, ",;\t") {
		return line
	}
	after := lineFrom(text, line.end+1)
	if !s.split(text, after, delimiter) || len(s.cells) != width || bytes.Contains(text[after.start:after.end], []byte{delimiter, ' '}) ||
		slices.ContainsFunc(s.cells, func(cell extent) bool { return s.isKnownName(text, cell) }) {
		return line
	}
	return after
}

func lineFrom(text []byte, start int) extent {
	if length := bytes.IndexByte(text[start:], '\n'); length >= 0 {
		return extent{start, start + length}
	}
	return extent{start, len(text)}
}

// withQuotedBreaks extends a line over the line breaks within its quoted cells.
func withQuotedBreaks(text []byte, line extent) extent {
	const maxBreaks = 8
	open := bytes.Count(text[line.start:line.end], []byte(`"`))%2 == 1
	for next, n := line, 0; open && n < maxBreaks && next.end < len(text); n++ {
		next = lineFrom(text, next.end+1)
		if bytes.Count(text[next.start:next.end], []byte(`"`))%2 == 1 {
			return extent{line.start, next.end}
		}
	}
	return line
}

// isRagged tells a row with a cell too many or too few from a sentence after the table.
func isRagged(line []byte, surplus int, delimiter byte) bool {
	return (surplus == 1 || surplus == -1) && oneOf(delimiter, ",;\t") && !bytes.Contains(line, []byte{delimiter, ' '})
}

// isRule recognises the line under a header: |---|:--| or ----+----.
func isRule(text []byte, line extent) bool {
	for _, b := range text[line.start:line.end] {
		if !is(b, dash|space) && !oneOf(b, "|:+=") {
			return false
		}
	}
	return bytes.Contains(text[line.start:line.end], []byte("--")) || bytes.Contains(text[line.start:line.end], []byte("-|"))
}

// delimiterOf returns what ends the first heading of the line, or 0.
func delimiterOf(line []byte) byte {
	spaces := 0
	for i, b := range line[:min(len(line), maxHeading)] {
		switch {
		case is(b, alnum|wide):
		case b == ' ':
			if spaces++; spaces >= maxHeadingWords {
				return 0
			}
			if hasAt(line, i, " / ") {
				return '/'
			}
			if byteAt(line, i+1) == ' ' {
				if byteAt(line, skip(line, i, blank)) == '|' {
					return '|'
				}
				return aligned
			}
		case b == ',' || b == ';' || b == '\t' || b == '|':
			return b
		case !is(b, nameSeparator|quote) && b != '#':
			return 0
		}
	}
	return 0
}

// split puts the line's cells, trimmed and unquoted, into s.cells, and reports whether it is a row.
func (s *Scanner) split(text []byte, line extent, delimiter byte) bool {
	s.cells = s.cells[:0]
	text = text[:skipBack(text, line.end, lineBreak, line.end-line.start)]
	at := line.start
	if delimiter == '|' || delimiter == aligned {
		at = skip(text, at, blank)
		text = text[:skipBack(text, len(text), blank, len(text)-at)]
		if byteAt(text, at) == '|' {
			at++
			text = text[:max(at, len(bytes.TrimSuffix(text, []byte("|"))))]
		}
	}
	for at <= len(text) {
		for byteAt(text, at) == ' ' {
			at++
		}
		end, quoted := at, byteAt(text, at) == '"'
		for inQuotes := false; end < len(text); end++ {
			if text[end] == delimiter && !inQuotes && (delimiter != aligned && delimiter != '/' || byteAt(text, end+1) == ' ') {
				break
			}
			if quoted && text[end] == '"' {
				inQuotes = !inQuotes
			}
		}
		cell := extent{at, skipBack(text, end, blank, end-at)}
		for cell.end-cell.start > 2 && oneOf(text[cell.start], "\"`*") && text[cell.end-1] == text[cell.start] {
			cell = extent{cell.start + 1, cell.end - 1}
		}
		s.cells = append(s.cells, cell)
		at = end + 1
	}
	return len(s.cells) > 2 || len(s.cells) == 2 && delimiter != aligned
}

// readHeader classifies the cells as headings, if they can be.
func (s *Scanner) readHeader(text []byte, delimiter byte) (record hint, ok bool) {
	s.header = s.header[:0]
	for i, cell := range s.cells {
		heading := text[cell.start:cell.end]
		if len(heading) > maxHeading || count(heading, blank) >= maxHeadingWords || count(heading, digit) > 3 ||
			len(heading) == 0 && i > 0 && (i < len(s.cells)-1 || i < 2) && delimiter != '|' || bytes.ContainsAny(heading, "=:{@") {
			return 0, false
		}
	}
	// Source code lists names with a comma and a space, and aligns its declarations.
	couldBeCode := delimiter == aligned || delimiter == '/' || delimiter == ',' && byteAt(text, s.cells[1].start-1) == ' '
	for _, cell := range s.cells {
		f := s.lookUp(text[cell.start:cell.end]).field
		if couldBeCode && f.labels != nil && f.labels[0].info.Kind == Secret {
			f.labels = nil
		}
		s.header = append(s.header, f)
		record |= f.hints & traits
	}
	return record, true
}

func (s *Scanner) readRow(text []byte, record hint) {
	for i, f := range s.header[:min(len(s.header), len(s.cells))] {
		s.readCell(f, text, s.cells[i], record)
	}
}

func (s *Scanner) readCell(heading field, text []byte, cell extent, record hint) {
	for _, l := range heading.labels {
		start, end := l.delimited(text, cell.start, cell.end)
		if end > 0 && l.allows(text[start:end], record|heading.qualifier) {
			s.addLabelled(l, start, end)
			return
		}
	}
}

func (s *Scanner) isKnownName(text []byte, cell extent) bool {
	f := &s.lookUp(text[cell.start:cell.end]).field
	return (f.labels != nil || f.hints != 0) && count(text[cell.start:cell.end], digit) < 3
}

// readPair reads a row of two cells as a label and its value, and reports whether it is one.
func (s *Scanner) readPair(text []byte, delimiter byte) bool {
	if len(s.cells) != 2 || delimiter != '|' && delimiter != '\t' || !s.isKnownName(text, s.cells[0]) {
		return false
	}
	name, value := s.cells[0], s.cells[1]
	f := s.lookUp(text[name.start:name.end]).field
	s.readOpen(s.sight(f, text, value.start, false), text[:value.end], value.start)
	return f.labels != nil || f.hints&traits != 0
}
