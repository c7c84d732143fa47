package inspect

import "github.com/hushproc/hushproc/internal/jsonedit"

// boxName is the only member of structured content in which the Python SDK puts
// a return value that is no object. The text blocks have that value bare.
const boxName = "result"

func isBox(data jsonedit.Value) bool { return data.Len() == 1 && data.Get(boxName).Exists() }

func entersBox(steps []jsonedit.Step) bool { return len(steps) > 0 && string(steps[0].Name) == boxName }

// MatchInBox also takes what is in a box, and each element of it, for $, so that
// a path which wraps a text block's copy wraps the structured one too.
func MatchInBox(paths jsonedit.Paths, steps []jsonedit.Step) jsonedit.Match {
	match := paths.Match(steps)
	if entersBox(steps) {
		if match = max(match, paths.Match(steps[1:])); len(steps) > 1 && steps[1].IsElement() {
			match = max(match, paths.Match(steps[2:]))
		}
	}
	return match
}

// IsBoxedText reports whether a string at this place in a box is what a text block holds.
func IsBoxedText(steps []jsonedit.Step) bool {
	return entersBox(steps) && (len(steps) == 1 || len(steps) == 2 && steps[1].IsElement())
}

// isUntrusted reports whether a string is at an untrusted path, or is prose beside such data.
func (c *Collector) isUntrusted(v jsonedit.Value, at *jsonedit.Place, s *Scope) bool {
	switch {
	case len(v.Text()) == 0:
		return false
	case s.Role == Prose:
		return true
	case !s.InData:
		return false
	}
	steps := c.stepsTo(at, s)
	if !s.boxed {
		return c.options.Untrusted.Cover(steps)
	}
	isProse := s.Nesting == 0 && IsBoxedText(steps) && !HoldsDocument(v)
	return isProse || MatchInBox(c.options.Untrusted, steps) >= jsonedit.Below
}
