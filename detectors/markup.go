package detectors

import "bytes"

// In XML an element's name is its label, and in an HTML table the heading above it.

// atClosingTag reads the element that </name> closes.
func (s *Scanner) atClosingTag(text []byte, at, nameStart int) {
	nameEnd := nameStart
	for nameEnd < nameStart+maxNameLength && (isAt(text, nameEnd, base64URL|dot|wide) || byteAt(text, nameEnd) == ':') {
		nameEnd++
	}
	if byteAt(text, nameEnd) != '>' {
		return
	}
	name, value := text[nameStart:nameEnd], extent{at, at}
	switch string(name) {
	case "table":
		s.html = htmlTable{}
		return
	case "tr":
		s.html.column = 0
		return
	}
	if hasAt(text, at-len("]]>"), "]]>") {
		value = extent{at - len("]]>"), at - len("]]>")}
	}
	for value.start > 0 && text[value.start-1] != '>' && text[value.start-1] != '<' {
		value.start--
	}
	content := text[value.start:value.end]
	if bytes.HasPrefix(content, []byte("![CDATA[")) {
		value.start += len("![CDATA[")
	} else if byteAt(text, value.start-1) != '>' {
		return
	}
	if string(name) == "td" || string(name) == "th" || string(name) == "dt" {
		// A cell labels the next one, but a row of headings does not.
		next := skipUpTo(text, nameEnd+1, space, maxPadding)
		if hasAt(text, next, "<td>") || hasAt(text, next, "<dd>") {
			s.afterLabel(s.detector.names.classify(content), text, skipMarkup(text, next))
		}
		s.readHTMLCell(text, value, string(name) == "th" && !hasAt(text, next, "<td"))
		return
	}
	f := s.lookUp(name).field
	if only(content, space) {
		s.sight(field{hints: f.hints &^ (namer | carrier)}, text, at, true)
		return
	}
	// <property name="password"> holds a value; Android's <string name="password"> holds a caption.
	if attribute := s.named.start; f.labels == nil && s.named.end > 0 && attribute < value.start && value.start-attribute < maxNameLength &&
		string(name) != "string" && bytes.IndexByte(text[attribute:value.start], '<') < 0 {
		f.hints |= carrier
	}
	s.readDelimited(s.sight(f, text, value.start, false), text, value)
}

// An htmlTable is how far the scanner has come in one. Its headings are in Scanner.headings.
type htmlTable struct {
	column, width int
	record        hint
}

func (s *Scanner) readHTMLCell(text []byte, cell extent, isHeading bool) {
	t := &s.html
	switch {
	case isHeading && t.column <= t.width:
		f := s.lookUp(bytes.TrimSpace(text[cell.start:cell.end])).field
		s.headings = append(s.headings[:t.column], f)
		t.width, t.record = t.column+1, t.record|f.hints&traits
	case t.column < t.width:
		s.readCell(s.headings[t.column], text, cell, t.record)
	}
	t.column++
}
