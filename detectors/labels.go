package detectors

// In text, a label does the work of a field name: key: value, key=value,
// 'key': 'value', <key>value</key>. Text has no records, so the labels nearby
// stand in for a record's other fields.

// A sighting is a label that tells something about its neighbours.
type sighting struct {
	at    int
	hints hint
}

// A doubt is a value that waits for the labels after it.
type doubt struct {
	extent
	label     *label
	qualifier hint
	sightings int // how many came before
}

const (
	maxPadding = 24
	maxQuoted  = 8 << 10
	// A neighbour is one of the next few telling labels on either side, if it is this close.
	neighbourCount = 3
	neighbourReach = 160
)

// atSeparator looks at a colon or an equals sign.
func (s *Scanner) atSeparator(text []byte, at, after int) {
	next := byteAt(text, after)
	if next == text[at] || next == '/' && byteAt(text, after+1) == '/' || at < s.labelledTo {
		return
	}
	end := skipBack(text, at, blank, maxPadding)
	for stop := end - 3; end > max(0, stop) && (is(text[end-1], quote) || oneOf(text[end-1], `*]\`)); {
		end--
	}
	if byteAt(text, end-1) == '#' {
		end = skipBack(text, end-1, blank, 1)
	}
	if before := byteAt(text, end-1); !is(before, alnum|wide|dot) && before != ')' || is(before, digit) && is(next, digit) && text[at] == ':' {
		return
	}
	f := s.detector.names.classify(text[:end])
	if f.labels == nil && f.hints&^(opaque|suffixWord|wrapper) == 0 {
		return
	}
	if next == '=' || next == '>' { // := and =>
		after++
	}
	s.afterLabel(f, text, skipMarkup(text, after))
}

// skipMarkup passes over padding, Markdown's bold and a few HTML tags.
func skipMarkup(text []byte, at int) int {
	if hasAt(text, at, "** ") {
		at += len("**")
	}
	for range 4 {
		at = skipUpTo(text, at, blank, maxPadding)
		if byteAt(text, at) != '<' {
			break
		}
		name := skipUpTo(text, at+1, plusSlash, 1)
		end := skipUpTo(text, name, letter, maxPadding)
		if byteAt(text, end) != '>' || !isInlineTag(text[name:end]) {
			break
		}
		at = end + 1
	}
	if hasAt(text, at, "**") && isAt(text, at+2, alnum|wide) {
		at += len("**")
	}
	return at
}

func isInlineTag(name []byte) bool {
	switch string(name) {
	case "b", "strong", "em", "i", "span", "code", "label", "td", "th", "dt", "dd":
		return true
	}
	return false
}

var typeAnnotation = mustShape(`(&?str|[sS]tring|SecretStr) = `)

// afterLabel reads the value at text[at], or each value of a list.
func (s *Scanner) afterLabel(f field, text []byte, at int) {
	opensRecord := at == len(text) || oneOf(text[at], "{[\r\n")
	f = s.sight(f, text, at, opensRecord)
	if f.labels == nil {
		return
	}
	if isAt(text, at, lineBreak) && s.readItems(f, text, at) {
		return
	}
	at = max(at, typeAnnotation.longest(text, at))
	inList := byteAt(text, at) == '[' && isAt(text, at+1, quote) && !isAt(text, at-1, alnum)
	if inList {
		at++
	}
	for {
		value, quoted := quotedAt(text, at)
		if !quoted {
			s.readOpen(f, text, at)
			return
		}
		s.readDelimited(f, text, value)
		if !inList || byteAt(text, value.end+1) != ',' {
			return
		}
		if at = skipUpTo(text, value.end+2, space, maxPadding); !isAt(text, at, quote) {
			return
		}
	}
}

// readItems reads the YAML list under a label, and reports whether there is one.
// A list of secrets holds their names.
func (s *Scanner) readItems(f field, text []byte, at int) (isList bool) {
	for f.labels[0].info.Kind != Secret {
		if at = skipUpTo(text, at, space, maxPadding); !hasAt(text, at, "- ") {
			break
		}
		end := s.readOpen(f, text, skipUpTo(text, at+len("- "), quote, 1))
		if at = skipUpTo(text, end, quote, 1); end == 0 || !isAt(text, at, lineBreak) {
			break
		}
		isList = true
	}
	return isList
}

// atPair reads ("name", "value"), as in a tuple or a setter's call.
func (s *Scanner) atPair(text []byte, at, after int) {
	name := skipBack(text, at, base64URL|dot, maxNameLength)
	if byteAt(text, name-2) != '(' || text[name-1] != text[at] {
		return
	}
	f := s.lookUp(text[name:at]).field
	if f.labels == nil {
		return
	}
	// Code lists the names of fields in the same way.
	if value, ok := quotedAt(text, after-1); ok && byteAt(text, value.end+1) == ')' && !only(text[value.start:value.end], lower|underscore) &&
		(f.labels[0].info.Kind != Secret || !isVariable(text[value.start:value.end])) {
		s.readDelimited(f, text, value)
	}
}

// sight notes a label whose value is at text[at], and returns its meaning:
// for "value", that of the name just before.
func (s *Scanner) sight(f field, text []byte, at int, opensRecord bool) field {
	hints := f.hints & traits
	if opensRecord {
		hints |= f.hints & nouns
	}
	if hints != 0 {
		s.sightings = append(s.sightings, sighting{at, hints})
	}
	switch {
	case f.hints&namer != 0:
		start := skipUpTo(text, at, quote, 1)
		s.named = extent{start, start + 1}
	case f.hints&carrier != 0 && s.named.end > 0 && s.named.start < at && at-s.named.start < neighbourReach:
		start, end := s.named.start, s.named.start
		for end < at && !is(text[end], quote|lineBreak) && !oneOf(text[end], `,<\`) {
			end++
		}
		s.named = extent{}
		if named := s.detector.names.classify(systemName(text[start:end])); named.labels != nil {
			return named
		}
	}
	return f
}

// quotedAt returns what stands between the quotes that open at text[at].
func quotedAt(text []byte, at int) (value extent, ok bool) {
	escaped := byteAt(text, at) == '\\'
	if escaped || oneOf(byteAt(text, at), "bur") { // \"x\" and Python's b'x'
		at++
	}
	if !isAt(text, at, quote) {
		return extent{}, false
	}
	for i := at + 1; i < min(len(text), at+maxQuoted) && !is(text[i], lineBreak); i++ {
		switch {
		case text[i] == text[at] && !isAt(text, i+1, letter), escaped && text[i] == '\\' && byteAt(text, i+1) == text[at]:
			return extent{at + 1, i}, true
		case text[i] == text[at] && (text[i] != '\'' || !is(text[i-1], letter)): // but O'Brien
			return extent{}, false
		case text[i] == '\\':
			i++
		}
	}
	return extent{}, false
}

// readOpen reads a value that has no delimiters, and returns its end if it is settled as a finding.
func (s *Scanner) readOpen(f field, text []byte, at int) int {
	for _, l := range f.labels {
		if l.read == nil || l.needs == shouted && f.qualifier&shouted == 0 {
			continue
		}
		if end := l.read(text, at); end > 0 && s.propose(l, f, text, extent{at, end}) {
			return end
		}
	}
	return 0
}

func (s *Scanner) readDelimited(f field, text []byte, value extent) {
	for _, l := range f.labels {
		if start, end := l.delimited(text, value.start, value.end); end > 0 && s.propose(l, f, text, extent{start, end}) {
			return
		}
	}
}

// propose reports whether the value is settled as a finding.
func (s *Scanner) propose(l *label, f field, text []byte, value extent) bool {
	if f.qualifier&l.unless != 0 {
		return false
	}
	if value.end-value.start > longRun {
		s.labelledTo = value.end
	}
	if l.fits == nil && (l.needs == 0 || f.qualifier&l.needs != 0) {
		s.addLabelled(l, value.start, value.end)
		s.readMore(l, text, value.end)
		return true
	}
	s.doubts = append(s.doubts, doubt{value, l, f.qualifier, len(s.sightings)})
	return false
}

var listSeparator = mustShape(`[,;] ?| (or|and|/) `)

// readMore reads the values that are listed after the one ending at text[at].
func (s *Scanner) readMore(l *label, text []byte, at int) {
	for l.more != nil {
		start := listSeparator.longest(text, at)
		if start == 0 {
			return
		}
		if at = l.more(text, start); at == 0 {
			return
		}
		s.addLabelled(l, start, at)
	}
}

func (s *Scanner) settleDoubts(text []byte) {
	for _, d := range s.doubts {
		record := d.qualifier
		for _, near := range s.sightings[max(0, d.sightings-neighbourCount):min(len(s.sightings), d.sightings+neighbourCount)] {
			if d.start-neighbourReach < near.at && near.at < d.end+neighbourReach {
				// A noun opens the record after it, but for XML's, which closes the one before.
				if closing := byteAt(text, near.at) == '<'; closing == (near.at < d.start) {
					near.hints &^= nouns
				}
				record |= near.hints
			}
		}
		if d.label.allows(text[d.start:d.end], record) {
			s.addLabelled(d.label, d.start, d.end)
		}
	}
	s.doubts, s.sightings = s.doubts[:0], s.sightings[:0]
}
