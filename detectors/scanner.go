package detectors

import (
	"cmp"
	"slices"
)

// Scanner holds the buffers and caches of one goroutine.
type Scanner struct {
	detector *Detector
	names    *nameCache
	uncached cachedName
	spans    []Span

	// inner scans what this scanner has folded or decoded into buffer.
	inner    *Scanner
	depth    int
	buffer   []byte
	shifts   []shift
	cells    []extent
	header   []field
	headings []field

	place        Place
	found        []finding
	placeholders []extent
	disguised    []extent
	sightings    []sighting
	doubts       []doubt
	nearWords    []nearWord
	// dirty is set once an action has run, so that clean values skip the reset.
	dirty bool
	progress
}

// progress keeps the actions from reading any stretch of a text twice.
type progress struct {
	spent      extent // the last long run that a format read
	labelledTo int
	decodedTo  int
	tableTo    int
	lineStart  int
	named      extent // the value of the last label such as name: or key=
	html       htmlTable
}

type extent struct{ start, end int }

// A finding is a span that may still overlap others.
type finding struct {
	Span
	rank rank
}

// Among overlapping findings, the highest rank names the type.
type rank uint8

const (
	byVagueLabel rank = iota
	byFormat
	byLabel
	byOperator
)

// NewScanner returns a scanner, which is worth reusing.
func (d *Detector) NewScanner() *Scanner { return &Scanner{detector: d, names: &nameCache{}} }

// Scan inspects a decoded string. place may be nil. The spans are sorted,
// disjoint, and valid until the scanner's next call. A placeholder that the
// guard wrote is never a finding.
func (s *Scanner) Scan(text []byte, place Place) []Span {
	s.place = place
	a := s.detector.automaton
	for i, state := 0, uint32(0); i < len(text); {
		if i, state = a.advance(text, i, state); state >= a.firstMatch {
			s.dirty = true
			for _, h := range a.hitsOf(state) {
				h.action.run(s, text, i-h.length, i)
			}
		}
	}
	return s.finish(text)
}

// ScanNumber inspects a JSON number, which is found whole or not at all.
func (s *Scanner) ScanNumber(literal []byte, place Place) []Span {
	const shortestBareNumber = 11
	var spans []Span
	if len(literal) >= shortestBareNumber {
		spans = s.Scan(literal, place)
	} else {
		s.place = place
		spans = s.finish(literal)
	}
	if len(spans) != 1 || spans[0].Start != 0 || spans[0].End != len(literal) {
		return nil
	}
	return spans
}

// ScanName inspects the name of a member.
func (s *Scanner) ScanName(name []byte) []Span {
	if s.lookUp(name).clean {
		return nil
	}
	spans := s.Scan(name, nil)
	s.lookUp(name).clean = len(spans) == 0
	return spans
}

// finish does what needs no trigger, and turns the findings into spans.
func (s *Scanner) finish(text []byte) []Span {
	if s.place != nil {
		if f := &s.lookUp(s.place.Name(0)).field; f.labels != nil || f.hints&carrier != 0 {
			s.readField(*f, text)
		}
	}
	for _, p := range s.detector.patterns {
		p.scan(s, text)
	}
	if s.dirty {
		s.settleDoubts(text)
		s.scanDisguised(text)
		s.dirty, s.progress, s.nearWords = false, progress{}, s.nearWords[:0]
	}
	var spans []Span
	if len(s.found) > 0 {
		s.findNamesBeside(text)
		spans = s.merge(text)
	}
	s.place, s.placeholders = nil, s.placeholders[:0]
	return spans
}

func (s *Scanner) add(span Span, r rank) {
	if span.Info.Pack == "" {
		r = byOperator
	}
	s.found = append(s.found, finding{span, r})
}

func (s *Scanner) addLabelled(l *label, start, end int) {
	r := byLabel
	if l.vague || l.info.Kind == Secret {
		r = byVagueLabel
	}
	s.add(Span{Start: start, End: end, Info: l.info, Labelled: true}, r)
}

// longRun is the length from which a run is read only once, so that a repeated
// trigger such as "eyJ-eyJ-" cannot make the work quadratic.
const longRun = 56

func (s *Scanner) tryFormat(info *TypeInfo, f *format, find finder, text []byte, at int) {
	if s.spent.start < at && at < s.spent.end {
		return
	}
	start, end, ok := find(text, at)
	if end-at > longRun && end > s.spent.end {
		s.spent = extent{at, end}
	}
	if ok && (f.valid == nil || f.valid(text[start:end])) && (!f.doubtful || !s.saidToBeOpaque(text, start)) {
		s.add(Span{Start: start, End: end, Info: info}, byFormat)
	}
}

// merge joins overlapping findings, so that no byte of either stays visible.
func (s *Scanner) merge(text []byte) []Span {
	if len(s.found) > 1 {
		slices.SortStableFunc(s.found, func(a, b finding) int { return a.Start - b.Start })
	}
	s.spans = s.spans[:0]
	var best finding
	placeholders := s.placeholders
	for _, f := range s.found {
		for len(placeholders) > 0 && placeholders[0].end <= f.Start {
			placeholders = placeholders[1:]
		}
		if isPlaceholder(text, f.Span, placeholders) {
			continue
		}
		if len(s.spans) == 0 || s.spans[len(s.spans)-1].End <= f.Start {
			s.spans, best = append(s.spans, f.Span), f
			continue
		}
		if f.outranks(best) {
			best = f
		}
		last := &s.spans[len(s.spans)-1]
		last.End, last.Info, last.Labelled = max(last.End, f.End), best.Info, last.Labelled || f.Labelled
	}
	s.found = s.found[:0]
	return s.spans
}

// outranks prefers a secret; among secrets the better rank, and among personal data the longer.
func (f finding) outranks(other finding) bool {
	longer, better := (f.End-f.Start)-(other.End-other.Start), cmp.Compare(f.rank, other.rank)
	switch {
	case f.Info.Kind != other.Info.Kind:
		return f.Info.Kind == Secret
	case f.Info.Kind == Secret:
		return cmp.Or(better, longer) > 0
	}
	return cmp.Or(longer, better) > 0
}

// maxDepth allows an encoding within an encoding, and a fold of that.
const maxDepth = 3

// innerScanner returns nil at the greatest depth.
func (s *Scanner) innerScanner() *Scanner {
	if s.inner == nil && s.depth < maxDepth {
		s.inner = &Scanner{detector: s.detector, names: s.names, depth: s.depth + 1}
	}
	return s.inner
}
