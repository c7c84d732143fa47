package policy

import (
	"github.com/hushproc/hushproc/config"
	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
)

// An Action is what happens to a finding.
type Action = config.Action

// The actions.
const (
	Allow    = config.Allow
	Tokenize = config.Tokenize
	Redact   = config.Redact
	Block    = config.Block
)

// LinkType is the type of a URL that becomes a reference.
const LinkType detectors.Type = "link"

// Link describes [LinkType] to a [Side], where [Tokenize] means a
// reference. It has no kind, so only a rule that names link applies to it.
var Link = &detectors.TypeInfo{Type: LinkType, Severity: detectors.High, Noun: "a link"}

// A Side holds the rules for a tool's arguments, or for its results.
type Side struct {
	Allow, Only jsonedit.Paths
	// HasOnly tells an empty only, which drops everything, from none.
	HasOnly  bool
	OnlyLine int

	allowLines []int
	except     *exceptions
	restore    []Restore
	// actions are in order of precedence, and end with the defaults.
	actions []actionRule
}

// A Decision is what happens to a finding, and why.
type Decision struct {
	Action Action
	Line   int
	// Reason quotes the deciding rule, such as "pii.high: tokenize". It holds
	// nothing of the message.
	Reason string
	// Within is that of the restore rule which takes a placeholder.
	Within Within
}

// A selector picks a type, or else a kind and perhaps a severity or the restricted types.
type selector struct {
	typ        detectors.Type
	kind       detectors.Kind
	severity   detectors.Severity
	restricted bool
}

type actionRule struct {
	selector
	decision Decision
}

// The defaults hide everything from the model. They mask nothing that goes to a
// tool, which would then run on the mask: the value passes, or the call does not.
var (
	defaultOutputActions = []actionRule{
		{selector{typ: LinkType}, Decision{Action: Tokenize, Reason: "link: tokenize"}},
		{selector{kind: detectors.Secret}, Decision{Action: Tokenize, Reason: "secret: tokenize"}},
		{selector{kind: detectors.PII}, Decision{Action: Tokenize, Reason: "pii: tokenize"}},
	}
	defaultInputActions = []actionRule{
		{selector{typ: LinkType}, Decision{Action: Allow, Reason: "link: allow"}},
		{selector{kind: detectors.Secret}, Decision{Action: Block, Reason: "secret: block"}},
		{selector{kind: detectors.PII, restricted: true}, Decision{Action: Block, Reason: "pii.restricted: block"}},
		{selector{kind: detectors.PII}, Decision{Action: Allow, Reason: "pii: allow"}},
	}
)

// Excepts returns the decision of an `except` entry that lets a value pass. field is the name that it stands under.
func (s *Side) Excepts(typ detectors.Type, value, field []byte) (Decision, bool) {
	if line := s.except.lineOf(typ, value, field); line > 0 {
		return Decision{Action: Allow, Line: line, Reason: "except"}, true
	}
	return Decision{}, false
}

// HasExceptions reports whether [Side.Excepts] can let anything pass.
func (s *Side) HasExceptions() bool { return len(s.except.entries()) > 0 }

// HasPaths reports whether [Side.ActionAt] can differ from [Side.Action].
func (s *Side) HasPaths() bool { return len(s.restore)+len(s.Allow) > 0 }

// ActionAt says what happens to a type in a tool's data, where steps lead from $.
func (s *Side) ActionAt(info *detectors.TypeInfo, steps []jsonedit.Step) Decision {
	for i := range s.restore {
		if s.restore[i].Takes(info, steps) {
			return Decision{Action: Allow, Line: s.restore[i].Line, Reason: "restore path"}
		}
	}
	if info.Kind == detectors.PII {
		for i, path := range s.Allow {
			if path.Match(steps) >= jsonedit.Below {
				return Decision{Action: Allow, Line: s.allowLines[i], Reason: "allow path"}
			}
		}
	}
	return s.Action(info)
}

// Action says what happens to a type where no path or exception lets it pass.
func (s *Side) Action(info *detectors.TypeInfo) Decision {
	for i := range s.actions {
		rule := &s.actions[i]
		if !rule.selects(info) {
			continue
		}
		if rule.decision.Action == Tokenize && info.Guessable {
			return Decision{Action: Redact, Line: rule.decision.Line, Reason: "too few values to tokenize"}
		}
		return rule.decision
	}
	return Decision{Action: Block, Reason: "unknown kind"}
}

func (r selector) selects(info *detectors.TypeInfo) bool {
	if r.typ != "" {
		return r.typ == info.Type
	}
	return r.kind == info.Kind && (r.severity == "" || r.severity == info.Severity) &&
		(!r.restricted || info.Restricted)
}

// precision orders the rules of one layer: a type, then restricted, then a severity, then a kind.
func (r selector) precision() int {
	switch {
	case r.typ != "":
		return 3
	case r.restricted:
		return 2
	case r.severity != "":
		return 1
	}
	return 0
}

func (r actionRule) masks() bool { return r.decision.Action == Tokenize || r.decision.Action == Redact }
