package layout

import (
	"bytes"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
)

// A delimiter keeps the cells of a line apart.
type delimiter uint8

// Where a line has as many of one as of another, the first in this order is the delimiter.
const (
	noDelimiter delimiter = iota
	comma
	semicolon
	pipe
	tab
	boxLine
	caret
	tilde
	// control is a character that exports use because no value holds it.
	control
	slash
	ampersand
	// aligned columns are kept apart by two spaces or more.
	aligned
	delimiterCount
)

// boxLead is the first byte of every character that draws boxes.
const boxLead = 0xE2

// delimiterOpenedBy tells the bytes at which sizeAt may find something.
var delimiterOpenedBy = [256]delimiter{
	',': comma, ';': semicolon, '|': pipe, '\t': tab, boxLead: boxLine, '/': slash, '&': ampersand, ' ': aligned,
	'^': caret, '~': tilde, 0x01: control, 0x1F: control,
}

// sizeAt returns the length of the delimiter whose first byte is text[at], or 0 if that byte is something else.
func (d delimiter) sizeAt(text []byte, at int) int {
	switch d {
	case boxLine:
		if r, size := utf8.DecodeRune(text[at:]); r == '│' || r == '┃' || r == '║' || r == '┆' {
			return size
		}
		return 0
	case pipe:
		if ascii.ByteAt(text, at-1) == '\\' {
			return 0
		}
	case slash, ampersand:
		if ascii.ByteAt(text, at-1) != ' ' || ascii.ByteAt(text, at+1) != ' ' {
			return 0
		}
	case aligned:
		if ascii.ByteAt(text, at+1) != ' ' {
			return 0
		}
		return len(text[at:]) - len(bytes.TrimLeft(text[at:], " "))
	}
	return 1
}

// mayOpenAt rules out the single spaces and the slashes that most lines are full of.
func (d delimiter) mayOpenAt(text []byte, at int) bool {
	return d < slash || ascii.ByteAt(text, at+1) == ' '
}

// isDrawn reports whether the delimiter is a line, which may also stand before the first cell and after the last.
func (d delimiter) isDrawn() bool { return d == pipe || d == boxLine }

// A census counts each delimiter in a line.
type census [delimiterCount]int32

func (c *census) take(line []byte) {
	*c = census{}
	line = bytes.TrimRight(line, " ")
	for i := ascii.Skip(line, 0, ascii.Blank); i < len(line); i++ {
		if d := delimiterOpenedBy[line[i]]; d != noDelimiter && (d != aligned || ascii.ByteAt(line, i+1) == ' ') {
			if size := d.sizeAt(line, i); size > 0 {
				c[d]++
				if d == aligned {
					for ascii.ByteAt(line, i+1) == ' ' {
						i++
					}
				}
			}
		}
	}
}

// likeliest returns the delimiter of a line, given the line after it. Padding does not count beside a real delimiter.
func (c *census) likeliest(next *census) delimiter {
	best, bestScore := noDelimiter, int32(0)
	for d := comma; d < delimiterCount; d++ {
		score := c[d]
		if d == aligned && (c[pipe] > 0 || c[boxLine] > 0 || c[tab] > 1) {
			break
		}
		if next[d] > 0 {
			score *= 2
		}
		if next[d] == c[d] {
			score *= 2
		}
		if score > bestScore || score == bestScore && d == aligned && c[d] > c[best] {
			best, bestScore = d, score
		}
	}
	return best
}

// split appends the cells of the line, trimmed and unquoted. It returns the end
// of the row, which lies in a later line if a quoted cell holds a line break.
func (d delimiter) split(cells []extent, text []byte, line extent) (_ []extent, end int) {
	if d == aligned {
		line = line.trimmed(text)
	}
	if d == ampersand { // LaTeX
		line.end = line.start + len(bytes.TrimSuffix(line.of(text), []byte(`\\`)))
	}
	for at := line.start; ; {
		start := at
		for at < line.end && text[at] == ' ' {
			at++
		}
		if at < line.end && (text[at] == '\'' || text[at] == '`') {
			at = d.quotedCellEnd(text[:line.end], at)
		} else if at < line.end && text[at] == '"' {
			if at = d.quotedCellEnd(text, at); at > line.end {
				rest, _ := lineAt(text, at)
				line.end = rest.end
			}
		}
		size := 0
		if len(cells) == maxColumns {
			at = line.end
		}
		for ; at < line.end; at++ {
			if delimiterOpenedBy[text[at]] == d && d != noDelimiter {
				if size = d.sizeAt(text[:line.end], at); size > 0 {
					break
				}
			}
		}
		cells = append(cells, unwrapped(text, extent{start, at}))
		if at += size; size == 0 {
			return cells, line.end
		}
	}
}

// quotedCellEnd returns the end of the quoted cell that opens at text[at]. A quote that nothing closes is just
// a character.
func (d delimiter) quotedCellEnd(text []byte, at int) int {
	for i := at + 1; i < len(text); i++ {
		if text[i] != text[at] {
			continue
		}
		next := i + 1
		for ascii.ByteAt(text, next) == ' ' && d != aligned {
			next++
		}
		switch {
		case next == len(text) || ascii.Is(text[next], ascii.LineBreak) || delimiterOpenedBy[text[next]] == d:
			return i + 1
		case text[i+1] == text[at]:
			i++
		case text[i-1] != '\\':
			return at
		}
	}
	return at
}

// unwrapped leaves out a cell's padding, quotes and emphasis, and the target of a Markdown link.
func unwrapped(text []byte, cell extent) extent {
	cell = cell.trimmed(text)
	if cell.isEmpty() || ascii.Is(text[cell.start], ascii.Alnum) {
		return cell
	}
	if ascii.HasAt(text[:cell.end], cell.start, `="`) { // keeps a spreadsheet from making a number of it
		cell.start++
	}
	for cell.end-cell.start >= 2 && ascii.OneOf(text[cell.start], "\"'`*") && text[cell.end-1] == text[cell.start] {
		cell = extent{cell.start + 1, cell.end - 1}
	}
	if value := cell.of(text); ascii.ByteAt(value, 0) == '[' && value[len(value)-1] == ')' {
		if end := bytes.Index(value, []byte("](")); end > 0 {
			return extent{cell.start + 1, cell.start + end}
		}
	}
	return cell
}

// withinQuotes returns the content of a row that is quoted whole, as a list of lines prints it, and as a
// spreadsheet saves a file that it has opened with the wrong delimiter. Only its header tells it from one cell.
func withinQuotes(text []byte, line extent) extent {
	opening := ascii.Skip(text[:line.end], line.start, ascii.Blank)
	if opening == line.end || text[opening] != '"' && text[opening] != '\'' {
		return line
	}
	row := text[opening+1 : line.end]
	length := bytes.IndexByte(row, text[opening])
	if length < 0 || len(bytes.TrimRight(row[length+1:], ",; ")) > 0 || !bytes.ContainsAny(row[:length], ",;|\t") {
		return line
	}
	return extent{opening + 1, opening + 1 + len(bytes.TrimSuffix(row[:length], []byte(`\n`)))}
}

// isRule recognises a line that only draws: |---|:--|, ----+---- or ├───┼───┤.
func isRule(line []byte) bool {
	line = line[ascii.Skip(line, 0, ascii.Blank):]
	if ascii.IsAt(line, 0, ascii.Alnum|ascii.Quote) || ascii.ByteAt(line, 0) == '\\' {
		return string(line) == `\midrule` || string(line) == `\hline`
	}
	strokes := 0
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case b == '-' || b == '=':
			strokes++
		case b == boxLead && i+2 < len(line) && (line[i+1] == "─"[1] || line[i+1] == "═"[1]):
			strokes, i = strokes+1, i+2
		case !ascii.Is(b, ascii.Blank) && !ascii.OneOf(b, "|:+"):
			return false
		}
	}
	return strokes >= 2
}
