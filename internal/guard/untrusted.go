package guard

import (
	"github.com/hushproc/hushproc/internal/injection"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

const injectionRemoved = "[REDACTED:injection]"

var instructionsFound = &fault{code: codeInjection, cause: "%s holds text that reads like instructions"}

// boxName is the only member of structured content in which the Python SDK puts
// a return value that is no object. The text blocks have that value bare.
const boxName = "result"

func isBox(data jsonedit.Value) bool { return data.Len() == 1 && data.Get(boxName).Exists() }

func entersBox(steps []jsonedit.Step) bool { return len(steps) > 0 && string(steps[0].Name) == boxName }

// matchUntrusted also takes what is in a box, and each element of it, for $, so
// that a path which wraps a text block's copy wraps the structured one too.
func matchUntrusted(tool *policy.Tool, steps []jsonedit.Step, boxed bool) jsonedit.Match {
	match := tool.Untrusted.Match(steps)
	if boxed && entersBox(steps) {
		if match = max(match, tool.Untrusted.Match(steps[1:])); len(steps) > 1 && steps[1].IsElement() {
			match = max(match, tool.Untrusted.Match(steps[2:]))
		}
	}
	return match
}

// isBoxedText reports whether a string at this place in a box is what a text block holds.
func isBoxedText(steps []jsonedit.Step) bool {
	return entersBox(steps) && (len(steps) == 1 || len(steps) == 2 && steps[1].IsElement())
}

// wrapUntrusted wraps a string at an untrusted path, or prose beside such
// data, and reports whether the string is now inside a wrapper.
func (in *inspection) wrapUntrusted(v jsonedit.Value, text []byte, s scope) (wrapped bool) {
	isProse := s.role == mcp.ToolText || s.role == mcp.ResourceText || v == in.errorMessage ||
		s.boxed && s.nesting == 0 && isBoxedText(in.steps(s)) && !holdsDocument(v)
	if !s.wrapped && (len(text) == 0 || !isProse && (!s.inToolData || matchUntrusted(in.tool, in.steps(s), s.boxed) < jsonedit.Below)) {
		return false
	}
	defuseWrapper(v, text)
	if !s.wrapped {
		v.ReplaceText(0, 0, []byte(injection.Open))
		v.ReplaceText(len(text), len(text), []byte(injection.Close))
		if in.x.explaining != nil {
			in.explain("", actionWrap, in.tool.Lines.Untrusted, "untrusted", s)
		}
	}
	return true
}

func defuseWrapper(v jsonedit.Value, text []byte) {
	for start, end := range injection.Closers(text) {
		v.ReplaceText(start, end, []byte(injection.Defused))
	}
}

// actOnInjection does what the policy says to text that reads like instructions.
func (in *inspection) actOnInjection(at spot, s scope) {
	in.event.Injection = true
	if in.x.explaining != nil {
		in.explain("injection", string(in.injection), in.tool.Lines.Injection, "it reads like instructions", s)
	}
	switch {
	case in.injection == policy.InjectionBlock && (!in.unanswerable || at.isName):
		in.refuse(instructionsFound, in.tool.Lines.Injection)
	case in.injection == policy.InjectionBlock:
		at.value.ReplaceWithString([]byte(injectionRemoved))
	case s.role == mcp.Description && !at.isName:
		at.value.ReplaceText(0, 0, []byte(descriptionWarning))
	default:
		in.flagged = true
	}
}
