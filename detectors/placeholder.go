package detectors

var (
	placeholderTriggers = []string{"[redacted:", "token:", "ref:"}
	placeholderShape    = mustShape(`\[REDACTED:\w{1,64}\]|TOKEN:\w{1,64}/[\w.-]{1,64}:[0-9a-f]{20}|ref:[a-z2-7]{15}`)
)

func (s *Scanner) atPlaceholder(text []byte, start, _ int) {
	if end := placeholderShape.longest(text, start); end > 0 && (text[start] == '[' || !isAt(text, end, alnum)) {
		s.placeholders = append(s.placeholders, extent{start, end})
	}
}

// isPlaceholder reports whether the span holds little but placeholders. A
// value that merely touches one is still a finding.
func isPlaceholder(text []byte, span Span, placeholders []extent) bool {
	if len(placeholders) == 0 || placeholders[0].start >= span.End {
		return false
	}
	const shortestValue = 4
	outside, at := 0, span.Start
	for _, p := range placeholders {
		if p.start >= span.End {
			break
		}
		outside += count(text[at:max(at, p.start)], alnum|wide)
		at = min(p.end, span.End)
	}
	return outside+count(text[at:span.End], alnum|wide) < shortestValue
}
