package sheet

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

// A form is a way to hold a text in pieces.
type form uint8

const (
	noForm form = iota
	// lines are ["name,dob", "Ada,1984-03-12"], as a notebook has its outputs.
	lines
	// namedCells are {"A1": "name", "B1": "dob", …}.
	namedCells
	// placedCells are [{"address": "A1", "value": "name"}, …], or the same with a row and a column.
	placedCells
	// rowsOfCells are [[{"value": "name"}, …], …], where a row may be in an object of its own.
	// Cells may be plain values too, if their header is missing or out of place.
	rowsOfCells
)

// A piece is a line or a cell. Its value is a string or a number within the holder, or is missing.
type piece struct {
	holder, value jsonedit.Value
	row, column   int
}

// formOf looks only at how a container opens, since every container is asked.
func formOf(at *jsonedit.Container) form {
	const maxSettings = 2 // such as "!ref"
	container, passed := at.Value(), 0
	for name := range container.Members() {
		if text := name.Text(); len(text) == 0 || text[0] > 'Z' {
			return noForm
		}
		if _, _, ok := readAddress(name); ok {
			return namedCells
		}
		if passed++; passed > maxSettings {
			return noForm
		}
	}
	for _, first := range container.Elements() {
		switch {
		case at.Len() < 2, first.Kind() == jsonedit.Object && !mayHoldCell(first):
		case first.Kind() == jsonedit.String && areLines(container):
			return lines
		case isPlaced(first):
			return placedCells
		case isRow(first), isRowOfValues(first) && !at.HasPlainHeader():
			return rowsOfCells
		}
		break
	}
	return noForm
}

// areLines wants, among the first few strings, a line's ending, a key's first line, or two rows that are cut alike.
func areLines(list jsonedit.Value) bool {
	const searched, reach = 12, 512
	var above uint8
	for i, element := range list.Elements() {
		if i == searched || element.Kind() != jsonedit.String {
			break
		}
		raw, own := element.Raw(), uint8(0)
		if bytes.HasSuffix(raw, []byte(`\n"`)) || bytes.HasPrefix(raw, []byte(`"-----BEGIN `)) {
			return true
		}
		for raw, at := raw[:min(len(raw), reach)], 1; at < len(raw); at++ {
			own |= delimiters[raw[at]] | delimiterPair(raw[at-1], raw[at])
		}
		if own&above != 0 {
			return true
		}
		above = own
	}
	return false
}

var delimiters = [256]uint8{',': 1, ';': 2, '|': 4}

func delimiterPair(a, b byte) uint8 {
	switch {
	case a == '\\' && b == 't':
		return 8
	case a == ' ' && b == ' ':
		return 16
	}
	return 0
}

// mayHoldCell spares most records a closer look, by how the names of a cell's value and of a row's cells open.
func mayHoldCell(record jsonedit.Value) bool {
	seen := 0
	for name := range record.Members() {
		switch text := name.Text(); string(text[:min(len(text), len("val"))]) {
		case "v", "val", "tex", "for", "cel":
			return true
		}
		if seen++; seen == maxMembers {
			break
		}
	}
	return false
}

func isPlaced(cell jsonedit.Value) bool {
	p, isPlaced := readCell(cell)
	return isPlaced && p.value.Exists()
}

func isRow(row jsonedit.Value) bool {
	for _, cell := range cellsOf(row).Elements() {
		p, _ := readCell(cell)
		return cell.Kind() == jsonedit.Object && p.value.Exists()
	}
	return false
}

// isRowOfValues leaves out the lists of numbers, such as coordinates.
func isRowOfValues(row jsonedit.Value) bool {
	for i, cell := range row.Elements() {
		if kind := cell.Kind(); kind >= jsonedit.String || i == maxMembers {
			return kind == jsonedit.String
		}
	}
	return false
}

// maxMembers bounds the look at a row or a cell.
const maxMembers = 8

func cellsOf(row jsonedit.Value) jsonedit.Value {
	seen := 0
	for name, member := range row.Members() {
		if raw := name.Raw(); string(raw) == `"values"` || string(raw) == `"cells"` {
			return member
		}
		if seen++; seen == maxMembers {
			break
		}
	}
	return row
}

// readCell finds the value of a cell, and reports whether the cell says where it stands.
func readCell(cell jsonedit.Value) (p piece, isPlaced bool) {
	if p.holder = cell; cell.Kind() != jsonedit.Object {
		p.value = cell
	}
	hasRow, hasColumn, seen := false, false, 0
	for name, member := range cell.Members() {
		switch string(name.Raw()) {
		case `"value"`, `"v"`, `"text"`, `"formattedValue"`:
			if !p.value.Exists() && member.Kind() < jsonedit.Object {
				p.value = member
			}
		case `"address"`, `"cell"`, `"ref"`, `"coordinate"`:
			if row, column, ok := readAddress(member); ok {
				p.row, p.column, isPlaced = row, column, true
			}
		case `"row"`, `"rowIndex"`, `"row_index"`:
			if !isPlaced {
				p.row, hasRow = readNumber(member.Text())
			}
		case `"column"`, `"col"`, `"columnIndex"`, `"column_index"`:
			if !isPlaced {
				p.column, hasColumn = readNumber(member.Text())
			}
		}
		if seen++; seen == maxMembers {
			break
		}
	}
	return p, isPlaced || hasRow && hasColumn
}

func readNumber(digits []byte) (number int, ok bool) {
	if len(digits) == 0 || digits[0] < '0' || digits[0] > '9' { // An error would be allocated.
		return 0, false
	}
	parsed, err := strconv.ParseUint(string(digits), 10, 24)
	return int(parsed), err == nil
}

// readAddress reads "B12".
func readAddress(v jsonedit.Value) (row, column int, ok bool) {
	const alphabet, maxLetters = 'Z' - 'A' + 1, 3
	text, letters := bytes.Trim(v.Raw(), `"`), 0
	for ; letters < min(len(text), maxLetters) && 'A' <= text[letters] && text[letters] <= 'Z'; letters++ {
		column = column*alphabet + int(text[letters]-'A') + 1
	}
	if letters > 0 {
		row, ok = readNumber(text[letters:])
	}
	return row, column, ok
}

// pieces yields them in the order of the document.
func (f form) pieces(container jsonedit.Value) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for name, cell := range container.Members() {
			p, _ := readCell(cell)
			var ok bool
			if p.row, p.column, ok = readAddress(name); ok && !yield(p) {
				return
			}
		}
		for i, element := range container.Elements() {
			if !f.yieldElement(i, element, yield) {
				return
			}
		}
	}
}

func (f form) yieldElement(index int, element jsonedit.Value, yield func(piece) bool) bool {
	switch f {
	case lines:
		return yield(piece{holder: element, value: element, row: index})
	case placedCells:
		p, isPlaced := readCell(element)
		return !isPlaced || yield(p)
	}
	for column, cell := range cellsOf(element).Elements() {
		p, _ := readCell(cell)
		if p.row, p.column = index, column; !yield(p) {
			return false
		}
	}
	return true
}
