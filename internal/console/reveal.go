package console

import (
	"fmt"
	"strings"
	"unicode"
)

const (
	brailleBlank = '\u2800'
	// More marks than this on one letter can be piled over the lines around it.
	maxStackedMarks = 4
)

// A revealed text is one in which nothing can hide or change direction unseen.
type revealed []piece

// A piece is plain text, or else one character that is shown by its code.
type piece struct {
	Text      string
	Code      string
	LineBreak bool
}

func reveal(text string) revealed {
	var pieces revealed
	first, end := len(text)-len(strings.TrimLeft(text, " ")), len(strings.TrimRight(text, " "))
	plainFrom, stacked := 0, 0
	for i, r := range text {
		if stacked++; !unicode.IsMark(r) {
			stacked = 0
		}
		if atEdge := i < first || i >= end; !atEdge && !isInvisible(r) && stacked <= maxStackedMarks {
			continue
		}
		if plainFrom < i {
			pieces = append(pieces, piece{Text: text[plainFrom:i]})
		}
		pieces = append(pieces, piece{Code: fmt.Sprintf("%U", r), LineBreak: r == '\n'})
		plainFrom = i + len(string(r))
	}
	if plainFrom < len(text) {
		pieces = append(pieces, piece{Text: text[plainFrom:]})
	}
	return pieces
}

// isInvisible covers controls, format and direction characters, every space but
// the plain one, unassigned code points, and letters that are drawn as nothing.
func isInvisible(r rune) bool {
	return !unicode.IsPrint(r) || r == brailleBlank || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// suspicious reports whether the text hid anything but the layout of lines.
func (t revealed) suspicious() bool {
	for _, p := range t {
		switch p.Code {
		case "", "U+0009", "U+000A", "U+000D", "U+0020":
		default:
			return true
		}
	}
	return false
}

// String writes each code in angle brackets.
func (t revealed) String() string {
	var text strings.Builder
	for _, p := range t {
		text.WriteString(p.Text)
		if p.Code != "" {
			text.WriteString("⟨" + p.Code + "⟩")
		}
	}
	return text.String()
}
