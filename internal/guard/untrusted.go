package guard

import (
	"github.com/hushproc/hushproc/internal/injection"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

const injectionRemoved = "[REDACTED:injection]"

var instructionsFound = &fault{code: codeInjection, cause: "%s holds text that reads like instructions"}

// wrapUntrusted wraps a string at an untrusted path, or prose beside such
// data, and reports whether the string is now inside a wrapper.
func (in *inspection) wrapUntrusted(v jsonedit.Value, text []byte, s scope) (wrapped bool) {
	isProse := s.role == mcp.ToolText || s.role == mcp.ResourceText || v == in.errorMessage
	if !s.wrapped && (len(text) == 0 || !isProse && (!s.inToolData || !in.tool.Untrusted.Cover(in.steps(s)))) {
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
