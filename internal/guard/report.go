package guard

import (
	"bytes"
	"slices"
	"time"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/calls"
	"github.com/hushproc/hushproc/internal/catalog"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/placeholder"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
)

// A Report is what was decided about a message. Unlike its audit event, it says where each finding was.
type Report struct {
	Event   *audit.Event
	Refusal *refusal.Refusal
	// Closed says that the message calls a tool which its server has listed as reaching nobody else.
	Closed bool
	// Unlisted counts the values that were too many for [Report.Findings].
	Unlisted int

	route *Route
	plan  *inspect.Plan
}

// A Finding is one decision, without the value.
type Finding struct {
	policy.Decision
	Source inspect.Source
	// Type is "" for what is dropped or wrapped.
	Type detectors.Type
	// Steps lead from $ if InData, and otherwise from the message's root. A name in
	// which something is found is replaced by AnyMember.
	Steps  []jsonedit.Step
	InData bool
	// Whole says that it is all of its string or number.
	Whole bool
	// TextLine is the line of its string on which it starts, from 1, or 0 if the string has only one.
	TextLine int
}

// Findings yields the decisions in the order of their values.
func (r *Report) Findings(yield func(Finding) bool) {
	for own := range r.plan.ByValue {
		v := own[0].Value
		steps := loggableSteps(v, r.route)
		lines := lineStarts(v.Text)
		for i := range own {
			d := &own[i]
			line, _ := slices.BinarySearch(lines, d.Start+1)
			if d.Source != inspect.Closer && !yield(Finding{d.Decision, d.Source, typeOf(d), steps, v.InData, d.Whole(),
				line}) {
				return
			}
		}
	}
}

// lineStarts returns nil for a text of one line.
func lineStarts(text []byte) (starts []int) {
	if !bytes.Contains(text, []byte("\n")) {
		return nil
	}
	offset := 0
	for line := range bytes.Lines(text) {
		starts, offset = append(starts, offset), offset+len(line)
	}
	return starts
}

var typesOfSources = map[inspect.Source]detectors.Type{
	inspect.Binary: "binary", inspect.Canary: "canary", inspect.Instruction: "injection",
}

func typeOf(d *inspect.Decision) detectors.Type {
	if d.Info != nil {
		return d.Info.Type
	}
	return typesOfSources[d.Source]
}

// loggableSteps returns the way to a value without the member names that are data.
func loggableSteps(v *inspect.Value, route *Route) []jsonedit.Step {
	steps := v.Steps(nil)
	for i, step := range steps {
		if !step.IsElement() && !route.IsClean(step.Name) {
			steps[i] = jsonedit.AnyMember
		}
	}
	return steps
}

// Unread records the refusal of a message that could not be inspected.
func (g *Guard) Unread(route *Route, direction audit.Direction, c *calls.Call, size int, why *refusal.Refusal) Verdict {
	in := begin(route, direction, c, c.Method, size)
	defer in.close()
	in.shadow = route.Shadow // Nobody can tell whose message it was, so it is refused unless all are in shadow.
	return g.report(in, why, false)
}

// report records the message's audit event, and returns a verdict that has no body yet.
func (g *Guard) report(in *inspection, refused *refusal.Refusal, edited bool) Verdict {
	event := &in.event
	event.Mode, event.Outcome = string(policy.Enforce), audit.Passed
	if in.shadow {
		event.Mode = string(policy.Shadow)
	}
	switch {
	case refused != nil && refused.Code == refusal.ApprovalPending:
		event.Outcome, event.Code, event.Cause = audit.Pending, string(refused.Code), string(refused.Cause)
	case refused != nil:
		event.Outcome, event.Code = audit.Refused, string(refused.Code)
		if event.Cause = string(refused.Cause); refused.Cause != "" && refused.RequestID == "" {
			g.causes.warn(refused.Cause, event)
		}
	case edited:
		event.Outcome = audit.Changed
	}
	copies := findCopies(in.plan)
	for i := range in.plan.Decisions {
		if d := &in.plan.Decisions[i]; !copies.take(d) {
			count(event, d, in.route, in.tokens)
		}
	}
	if in.tokens.usedKey() {
		noteKey(event, in.route.Ring.ActiveID())
	}
	if event.CanaryOwner != "" {
		g.options.Log.Error("canary alarm: one user's data is in another's traffic",
			"owner", event.CanaryOwner, "user", event.User, "server", event.Server, "trace_id", event.TraceID)
	}
	event.Time = time.Now()
	event.Duration = event.Time.Sub(in.began)
	if in.burst != nil {
		in.burst.Record(event)
	} else {
		g.options.Audit.Record(event)
	}
	if g.options.Observe != nil {
		address := catalog.Address{Server: in.route.Server.Name, Home: in.route.Home, Tool: event.Tool}
		closed := event.Direction == audit.Input && g.listings.Copy(address).Closed
		g.options.Observe(&Report{
			Event: event, Refusal: refused, Closed: closed, Unlisted: in.flood.tallied, route: in.route, plan: in.plan,
		})
	}
	return Verdict{Outcome: event.Outcome, Refusal: refused}
}

// count adds a decision to an audit event.
func count(event *audit.Event, d *inspect.Decision, route *Route, tokens *tokenizer) {
	switch {
	case d.Source == inspect.Instruction:
		event.Injection = true
	case d.Source == inspect.Canary && event.CanaryOwner == "":
		event.CanaryOwner = canaryOwner(&d.Finding, route)
	case d.Source == inspect.Placeholder && d.Replacement == nil: // It was not restored.
	case d.Source == inspect.Binary || d.Source.IsValue():
		tally := tallyFor(event, string(typeOf(d)), string(d.Action))
		if tally.Count++; len(tally.Tokens) < audit.MaxTokens {
			listToken(event, tally, tokenFor(d, tokens))
		}
	}
}

func tallyFor(event *audit.Event, typ, action string) *audit.Finding {
	for i := range event.Findings {
		if tally := &event.Findings[i]; tally.Type == typ && tally.Action == action {
			return tally
		}
	}
	event.Findings = append(event.Findings, audit.Finding{Type: typ, Action: action})
	return &event.Findings[len(event.Findings)-1]
}

// tokenFor returns the token by which the audit log can answer who saw a value, or nil.
func tokenFor(d *inspect.Decision, tokens *tokenizer) []byte {
	switch {
	case d.Form == placeholder.Token:
		return d.Text()
	case d.Action == policy.Tokenize && d.Source == inspect.Echo:
		return []byte(d.Known.Placeholder)
	case d.Action == policy.Tokenize && d.Replacement != nil:
		return d.Replacement
	case d.Source < inspect.Detected || d.Action == policy.Redact:
		return nil
	case d.Action == policy.Tokenize || d.Info.Severity == detectors.High && !d.Info.Guessable:
		return tokens.token(d.Info.Type, d.Text())
	}
	return nil
}

func listToken(event *audit.Event, tally *audit.Finding, token []byte) {
	if token == nil || slices.ContainsFunc(tally.Tokens, func(listed string) bool { return listed == string(token) }) {
		return
	}
	tally.Tokens = append(tally.Tokens, string(token))
	if tally.Action == string(inspect.Restore) {
		for match := range placeholder.Find(token) {
			noteKey(event, match.KeyID)
		}
	}
}

func noteKey(event *audit.Event, id string) {
	if id != "" && !slices.Contains(event.KeyIDs, id) {
		event.KeyIDs = append(event.KeyIDs, id)
	}
}
