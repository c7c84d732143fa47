package sheet

import "bytes"

// A page is the text of some pieces: a line for each row, and tabs between its cells.
type page struct {
	text []byte
	// places has one for each piece.
	places      []place
	row, column int
	// left is the number of the first column, as some count from 0 and some from 1.
	left int
	// padded counts the empty cells that were written.
	padded int
}

type place struct{ start, end int32 }

// longestPiece is the length from which a value is left off the page, being a text in its own right.
const longestPiece = 8 << 10

func (p *page) write(piece piece, text []byte, isLine bool) {
	if len(p.places) == 0 {
		p.left, p.column = min(piece.column, 1), min(piece.column, 1)
	} else if piece.row != p.row || piece.column <= p.column {
		p.text, p.column = append(p.text, '\n'), p.left
	}
	const mostEach, slack = 4, 256 // Such a bound on them keeps a sparse sheet small.
	tabs := min(piece.column-p.column, 1+slack+mostEach*len(p.places)-p.padded)
	for range tabs {
		p.text = append(p.text, '\t')
	}
	p.row, p.column, p.padded = piece.row, piece.column, p.padded+max(0, tabs-1)

	start := len(p.text)
	if len(text) < longestPiece {
		p.text = append(p.text, bytes.TrimRight(text, "\r\n")...)
	}
	for i := start; i < len(p.text) && !isLine; i++ {
		if b := p.text[i]; b == '\t' || b == '\n' || b == '\r' {
			p.text[i] = ' '
		}
	}
	p.places = append(p.places, place{int32(start), int32(len(p.text))})
}
