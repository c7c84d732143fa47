package tagger

import "slices"

// Some candidates need no score, as they could hide nothing more.

// dropHidden drops the candidates that are hidden already, unless they share a word with one that is not.
func (r *reader) dropHidden(isHidden func(start, end int) bool) {
	var isOpen [window + context]bool
	for _, c := range r.candidates {
		// Those of the windows before and after are not known.
		isAtEdge := c.first < r.from+margin || c.last >= r.to-margin
		if span := r.span(c); isAtEdge || !isHidden(span.Start, span.End) {
			for i := c.first; i <= c.last; i++ {
				isOpen[i] = true
			}
		}
	}
	r.candidates = slices.DeleteFunc(r.candidates, func(c candidate) bool {
		return !slices.Contains(isOpen[c.first:c.last+1], true)
	})
}

// dropLinks drops the candidates that would only make one name of two that have passed, as in a list of
// people. It reports whether any that may be links are left.
func (r *reader) dropLinks() bool {
	mayLink := func(c candidate) bool { return c.mayLink }
	if !slices.ContainsFunc(r.candidates, mayLink) {
		return false
	}
	for _, c := range r.candidates {
		for i := c.first; i <= c.last && c.lead > 0 && c.kind == FullName; i++ {
			r.tokens[i].inName = true
		}
	}
	r.candidates = slices.DeleteFunc(r.candidates, func(c candidate) bool {
		return c.mayLink && !slices.ContainsFunc(r.tokens[c.first:c.last+1], func(t token) bool { return !t.inName })
	})
	return slices.ContainsFunc(r.candidates, mayLink)
}
