package detectors

import "bytes"

// atValues reads INSERT INTO t (a, b) VALUES (1, 2), (3, 4) as a table.
func (s *Scanner) atValues(text []byte, closing, at int) {
	const maxColumnList = 2 << 10
	opening := closing - 1
	for opening > max(0, closing-maxColumnList) && text[opening] != '(' && text[opening] != ')' {
		opening--
	}
	if byteAt(text, opening) != '(' || closing < s.tableTo {
		return
	}
	var record hint
	s.header = s.header[:0]
	for column := range bytes.SplitSeq(text[opening+1:closing], []byte(",")) {
		f := s.lookUp(bytes.Trim(column, " \t\r\n\"`[]")).field
		s.header, record = append(s.header, f), record|f.hints&traits
	}
	for {
		if at = skip(text, at, space); byteAt(text, at) != '(' {
			return
		}
		at = s.splitTuple(text, at+1)
		if s.tableTo = at; len(s.cells) != len(s.header) {
			return
		}
		if s.readRow(text, record); byteAt(text, at) != ',' {
			return
		}
		at++
	}
}

// splitTuple puts a tuple's strings and numbers into s.cells, with an empty
// cell for each other expression, and returns the tuple's end.
func (s *Scanner) splitTuple(text []byte, at int) int {
	s.cells = s.cells[:0]
	for start, depth, quoted := at, 0, false; at < len(text); at++ {
		switch b := text[at]; {
		case b == '\'':
			quoted = !quoted
		case quoted:
			if b == '\\' && byteAt(text, at+1) == '\'' {
				at++
			}
		case b == '(':
			depth++
		case b == ')' && depth > 0:
			depth--
		case b == ';':
			return at
		case depth == 0 && (b == ',' || b == ')'):
			s.cells, start = append(s.cells, sqlLiteral(text[:at], start)), at+1
			if b == ')' {
				return at + 1
			}
		}
	}
	return at
}

func sqlLiteral(text []byte, start int) extent {
	start = skip(text, start, space)
	end := skipBack(text, len(text), space, len(text)-start)
	switch {
	case end-start > 2 && text[start] == '\'' && text[end-1] == '\'':
		return extent{start + 1, end - 1}
	case only(text[start:end], digit):
		return extent{start, end}
	}
	return extent{start, start}
}
