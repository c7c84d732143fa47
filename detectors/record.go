package detectors

import "bytes"

// maxMembers bounds the look at a record, which keeps a huge one linear.
const maxMembers = 40

// readField applies the field's name to its whole value.
func (s *Scanner) readField(f field, text []byte) {
	if f.hints&carrier != 0 {
		if carried, up := s.carried(text); s.readFieldAt(carried, up, text) {
			return
		}
	}
	s.readFieldAt(f, 0, text)
}

// readFieldAt reports whether the value is what f, the meaning of field up, announces.
func (s *Scanner) readFieldAt(f field, up int, text []byte) bool {
	for _, l := range f.labels {
		start, end := l.delimited(text, 0, len(text))
		if end > 0 && (!l.asks() || l.allows(text[start:end], f.qualifier|s.recordHints(l, up))) {
			s.addLabelled(l, start, end)
			s.readMore(l, text, end)
			return true
		}
	}
	return false
}

// delimited reads the value that fills text[start:end], or at least opens it.
func (l *label) delimited(text []byte, start, end int) (valueStart, valueEnd int) {
	start = skip(text[:end], start, space)
	end = skipBack(text, end, space, end-start)
	switch {
	case start == end:
		return 0, 0
	case l.whole == nil:
		return start, l.read(text[:end], start)
	case l.whole(text[start:end]):
		return start, end
	}
	return 0, 0
}

func (l *label) asks() bool { return l.needs|l.unless != 0 || l.fits != nil }

func (l *label) allows(value []byte, record hint) bool {
	return record&l.unless == 0 && (l.needs == 0 || record&l.needs != 0) && (l.fits == nil || l.fits(value, record))
}

// recordHints gathers what the label needs to know of the record holding field up.
func (s *Scanner) recordHints(l *label, up int) hint {
	hints := s.lookUp(s.place.Name(up + 1)).field.hints
	if hints&wrapper != 0 {
		hints = s.lookUp(s.place.Name(up + 2)).field.hints
	}
	if hints &= nouns; l.fits == nil && (l.needs&traits == 0 || hints&l.needs != 0) {
		return hints
	}
	if up > 0 {
		hints |= s.siblingTraits(0)
	}
	return hints | s.siblingTraits(up)
}

func (s *Scanner) siblingTraits(up int) hint {
	var hints hint
	for i := range maxMembers {
		name, text, ok := s.place.Member(up, i)
		if !ok {
			break
		}
		own := s.lookUp(name).field.hints
		switch hints |= own; {
		case own&addressNoun != 0 && bytes.IndexByte(text, '@') > 0:
			hints |= emailTrait
		case string(name) == "reference" && (hasAt(text, 0, "patient/") || hasAt(text, 0, "practitioner/")): // FHIR
			hints |= personTrait
		}
	}
	return hints & traits
}

// carried finds the meaning of a field such as "value": in the member that
// names it, or else in the field above. up tells which level it came from.
func (s *Scanner) carried(text []byte) (f field, up int) {
	isValue := hasAt(s.place.Name(0), 0, "val")
	for i := range maxMembers {
		name, named, ok := s.place.Member(0, i)
		if !ok {
			break
		}
		if len(named) == 0 || s.lookUp(name).field.hints&namer == 0 {
			continue
		}
		if f = s.lookUp(systemName(named)).field; f.carries(isValue) {
			return f, 0
		}
	}
	parent := s.place.Name(1)
	if string(parent) == "identifier" && isValue && s.siblingTraits(1)&personTrait != 0 && !isUUID(text) {
		return s.lookUp(patientIdentifier).field, 1
	}
	if f = s.lookUp(s.place.Name(1)).field; f.carries(isValue) {
		return f, 1
	}
	return field{}, 0
}

// carries keeps {"password": {"code": "too_short"}} from being a password.
func (f field) carries(isValue bool) bool {
	return f.labels != nil && (isValue || f.labels[0].info.Kind != Secret)
}

var patientIdentifier = []byte("patient identifier")

// hl7Systems are the identifier systems that FHIR records give as an OID.
var hl7Systems = []struct{ arc, name []byte }{
	{[]byte("1."), []byte("ssn")},
	{[]byte("3."), []byte("driver license")},
	{[]byte("6."), []byte("npi")},
	{[]byte("330."), []byte("passport")},
}

func systemName(system []byte) []byte {
	arcs, ok := bytes.CutPrefix(system, []byte("urn:oid:2.16.840.1.113883.4."))
	if !ok {
		return system
	}
	for _, known := range hl7Systems {
		if bytes.HasPrefix(arcs, known.arc) || bytes.Equal(arcs, known.arc[:len(known.arc)-1]) {
			return known.name
		}
	}
	return system
}

var uuidShape = mustShape(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

func isUUID(value []byte) bool { return len(value) == 36 && uuidShape.longest(value, 0) == 36 }

// saidToBeOpaque reports whether the words before text[at], or failing those
// the field's name, call the value an id, a version or the like.
func (s *Scanner) saidToBeOpaque(text []byte, at int) bool {
	end := skipBack(text, at, blank|quote|symbol, 6)
	if hasAt(text, end-len(" at"), " at") { // the word, not the end of created_at
		return false
	}
	var f field
	if end > 0 {
		f = s.detector.names.classify(text[:end])
	} else if s.place != nil {
		f = s.lookUp(s.place.Name(0)).field
	}
	return f.hints&opaque != 0 && f.labels == nil
}
