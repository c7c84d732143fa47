package layout

import (
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
)

// Columns that spaces align may have empty cells, a first column with no heading, or
// a single space between two cells. Then only its position tells a cell's column.

// A ruler measures a line in characters, going forward only.
type ruler struct {
	text         []byte
	at, position int
}

func (r *ruler) positionOf(at int) int {
	r.position += utf8.RuneCount(r.text[r.at:at])
	r.at = at
	return r.position
}

// words goes through the words of a line, with their positions.
type words struct {
	ruler
	// word is in bytes and place in characters. gap counts the spaces before the word.
	word, place extent
	gap         int
}

func wordsOf(text []byte, line extent) words {
	return words{ruler: ruler{text: text[:line.end], at: line.start}, word: extent{line.start, line.start}}
}

func (w *words) next() bool {
	start := ascii.Skip(w.text, w.word.end, ascii.Blank)
	end := start
	for end < len(w.text) && !ascii.Is(w.text[end], ascii.Blank) {
		end++
	}
	w.gap, w.word, w.place = start-w.word.end, extent{start, end}, extent{w.positionOf(start), w.positionOf(end)}
	return start < end
}

// endsCell reports whether two spaces or the end of the line follow the word.
func (w *words) endsCell() bool {
	return w.word.end == len(w.text) || ascii.HasAt(w.text, w.word.end, "  ")
}

// isColumnRule recognises "----- ---", which underlines each heading by itself.
func isColumnRule(line []byte) bool {
	first := ascii.Skip(line, 0, ascii.Blank)
	if stroke := ascii.ByteAt(line, first); stroke != '-' && stroke != '=' {
		return false
	}
	strokes := 0
	for i, b := range line {
		if b != line[first] && b != ' ' {
			return false
		}
		if b != ' ' && ascii.ByteAt(line, i-1) != b {
			strokes++
		}
	}
	return strokes > 1
}

// alignedHeadings appends the cells of a line that may be a header. origin is
// where its positions count from, which is after any title that throws them out.
func alignedHeadings(cells []extent, text []byte, line, next extent) (_ []extent, origin int) {
	cells, edges := cutOver(cells, text, line, next)
	title := ascii.TitleLength(line.of(text))
	if title == 0 {
		return cells, line.start
	}
	whole := len(cells)
	cells, edgesPastTitle := cutOver(cells, text, extent{line.start + title, line.end}, next)
	if edgesPastTitle > edges {
		return append(cells[:0], cells[whole:]...), line.start + title
	}
	return cells[:whole], line.start
}

// cutOver cuts a line at its gaps, and at a single space where the line below has the edge of a cell.
// It counts the edges that the two lines share.
func cutOver(cells []extent, text []byte, line, next extent) (_ []extent, edges int) {
	above, below := wordsOf(text, line), wordsOf(text, next)
	isRule, hasBelow := isColumnRule(next.of(text)), below.next()
	first, isAtEdge, isToTheLeft := len(cells), false, false
	for len(cells)-first < maxColumns && above.next() {
		for hasBelow && below.place.end <= above.place.start {
			hasBelow = below.next()
		}
		opensCell := hasBelow && below.place.start == above.place.start && (below.gap != 1 || isRule)
		last := len(cells) - 1
		switch {
		case last < first:
		case isRule && above.gap == 1 && (isAtEdge || opensCell), above.gap > 1:
		case !isRule && (isAtEdge || opensCell || areIdentifiers(cells[last].of(text), above.word.of(text))):
		default:
			above.word.start, cells = cells[last].start, cells[:last]
		}
		isToTheLeft = opensCell || isToTheLeft && len(cells) == last
		cells = append(cells, above.word)
		for hasBelow && below.place.end < above.place.end {
			hasBelow = below.next()
		}
		// A cell that is aligned to the left may end under a heading's first word by chance.
		isAtEdge = hasBelow && below.place.end == above.place.end && (isRule || below.endsCell() && !isToTheLeft)
		if opensCell || isAtEdge {
			edges++
		}
	}
	return cells, edges
}

// areIdentifiers recognises "full_name date_of_birth", as a data frame prints it.
func areIdentifiers(a, b []byte) bool {
	return ascii.Only(a, ascii.Identifier) && ascii.Only(b, ascii.Identifier) &&
		(ascii.ClassesIn(a)|ascii.ClassesIn(b))&ascii.Underscore != 0
}

func isIdentifiers(text []byte) bool {
	const telling = ascii.Underscore | ascii.Blank
	return ascii.Only(text, ascii.Identifier|ascii.Blank) && ascii.ClassesIn(text)&telling == telling
}

// placeColumns notes the position of each heading, or of the stroke under it.
func placeColumns(columns []column, text []byte, origin int, next extent) {
	above, strokes := ruler{text: text, at: origin}, wordsOf(text, next)
	hasStroke := isColumnRule(next.of(text)) && strokes.next()
	for i := range columns {
		c := &columns[i]
		c.place = extent{above.positionOf(c.heading.start), above.positionOf(c.heading.end)}
		for hasStroke && strokes.place.end <= c.place.start {
			hasStroke = strokes.next()
		}
		if hasStroke && strokes.place.start <= c.place.start && c.place.end <= strokes.place.end {
			c.place = strokes.place
		}
	}
}

// cellsByPosition appends a cell for each column: the words that stand under its heading.
// A word that stands under none joins the word that it is a single space from.
func cellsByPosition(cells []extent, text []byte, columns []column, line extent) []extent {
	for range columns {
		cells = append(cells, extent{line.start, line.start})
	}
	n, last := 0, -1 // the column that the word is under or before, and that of the word before it
	loose := -1      // where the words start that stand under no heading
	for w := wordsOf(text, line); w.next(); {
		for n < len(columns) && columns[n].place.end <= w.place.start {
			n++
		}
		if w.gap != 1 {
			last, loose = -1, -1
		}
		switch {
		case n < len(columns) && w.place.end > columns[n].place.start:
			if heading := columns[n].place; cells[n].isEmpty() {
				cells[n].start = w.word.start
				if isToTheLeft := w.place.start == heading.start && w.place.end != heading.end; loose >= 0 &&
					!isToTheLeft {
					cells[n].start = loose
				}
			}
			cells[n].end, last, loose = w.word.end, n, -1
		case last >= 0:
			cells[last].end = w.word.end
			fallthrough
		default:
			if loose < 0 && w.place.start > 0 { // The first may be a row's index.
				loose = w.word.start
			}
		}
	}
	return cells
}

// linesUp reports whether nearly every cell has an edge under that of its heading, which prose and code have not.
func linesUp(text []byte, columns []column, cells []extent, line extent) bool {
	r, in, out := ruler{text: text, at: line.start}, 0, 0
	for i, cell := range cells {
		if cell.isEmpty() || cell.start < r.at {
			continue
		}
		if start, end := r.positionOf(cell.start), r.positionOf(cell.end); start == columns[i].place.start ||
			end == columns[i].place.end {
			in++
		} else {
			out++
		}
	}
	return in > 1 && in >= 3*out
}
