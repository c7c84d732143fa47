package detectors

// Scanner holds the buffers and caches of one goroutine.
type Scanner struct {
	detector *Detector
	spans    []Span
}

// NewScanner returns a scanner, which is worth reusing.
func (d *Detector) NewScanner() *Scanner { return &Scanner{detector: d} }

// Scan inspects a decoded string. place may be nil. The spans are sorted,
// disjoint, and valid until the scanner's next call.
func (s *Scanner) Scan(text []byte, _ Place) []Span {
	s.spans = s.spans[:0]
	a := s.detector.automaton
	for i, state, done := 0, uint32(0), 0; i < len(text); {
		i, state = a.advance(text, i, state)
		for _, h := range a.hitsOf(state) {
			start := i - h.length
			end, ok := h.action.sequence.match(text, start)
			if h.action.sequence == nil {
				start, end = skipBack(text, start, base64URL|dot, 64), skip(text, i, base64URL|dot)
				ok = h.action.info != nil && start < i-1 && count(text[i:end], dot) > 0
			}
			if ok && start >= done && (h.action.valid == nil || h.action.valid(text[start:end])) {
				s.spans, done = append(s.spans, Span{Start: start, End: end, Info: h.action.info}), end
			}
		}
	}
	return s.spans
}

// ScanNumber inspects a JSON number, which is found whole or not at all.
func (s *Scanner) ScanNumber(literal []byte, place Place) []Span {
	if !only(literal, digit) {
		return nil
	}
	return s.Scan(literal, place)
}

// ScanName inspects the name of a member.
func (s *Scanner) ScanName(name []byte) []Span { return s.Scan(name, nil) }
