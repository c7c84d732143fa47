package inspect

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/hushproc/hushproc/internal/injection"
	"github.com/hushproc/hushproc/internal/policy"
)

// What can happen to a finding besides the policy's four actions. With no action it is left out of the plan.
const (
	Reference policy.Action = "reference"
	Restore   policy.Action = "restore"
	// Return becomes Restore if the value proves to be going home.
	Return policy.Action = "return"
	Strip  policy.Action = "strip"
	Drop   policy.Action = "drop"
	Wrap   policy.Action = "wrap"
	Defuse policy.Action = "defuse"
	Flag   policy.Action = "flag"
)

// A Decision is what happens to a finding, and which rule says so.
type Decision struct {
	Finding
	policy.Decision
	// Replacement takes the place of the span. Whoever makes placeholders sets it.
	Replacement []byte
	Notation    Notation
	// Absorbed says that a wider replacement takes the span with it.
	Absorbed bool
}

// A Notation says how a replacement is written.
type Notation uint8

// The notations.
const (
	// Text is yet to be escaped.
	Text Notation = iota
	// Escaped is a part of a JSON string, with its escapes.
	Escaped
	// Literal is JSON that takes the place of the whole value.
	Literal
)

// Replaces reports whether something else is to stand in the finding's place.
func (d *Decision) Replaces() bool {
	return d.Restores() || !d.Absorbed && (d.Action == policy.Tokenize || d.Action == policy.Redact ||
		d.Action == Reference)
}

// Restores reports whether a real value is to stand in a placeholder's place.
func (d *Decision) Restores() bool { return !d.Absorbed && (d.Action == Restore || d.Action == Return) }

// A Plan is all that was decided about one message.
type Plan struct {
	// Decisions are in the order of their values.
	Decisions []Decision
	// sources has a bit for each source that was decided on.
	sources uint16
}

// Has reports whether the rules have decided on any finding of a source.
func (p *Plan) Has(source Source) bool { return p.sources&(1<<source) != 0 }

// Rules say what happens to a finding.
type Rules interface {
	Decide(*Finding) policy.Decision
}

// Decide returns the plan for what Find has found.
func (in *Inspector) Decide(rules Rules) *Plan {
	found, plan := in.search.found, &in.plan
	count := 0
	for i := range found {
		d := &found[i]
		if d.Decision = rules.Decide(&d.Finding); d.Action == "" {
			continue
		}
		if count < i {
			found[count] = *d
		}
		count++
		plan.sources |= 1 << d.Source
	}
	plan.Decisions = found[:count:count]
	in.search.forgetProse()
	if bits.OnesCount16(plan.sources) < 2 {
		return plan
	}
	for own := range plan.ByValue {
		if own[0].Source != own[len(own)-1].Source {
			separate(own)
		}
	}
	return plan
}

// ByValue yields the decisions on each value.
func (p *Plan) ByValue(yield func([]Decision) bool) {
	for rest := p.Decisions; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Value == rest[0].Value {
			count++
		}
		if !yield(rest[:count]) {
			return
		}
		rest = rest[count:]
	}
}

// First returns the first of the rules' decisions on a source that has an action, or nil.
func (p *Plan) First(source Source, action policy.Action) *Decision {
	for i := 0; i < len(p.Decisions) && p.Has(source); i++ {
		if d := &p.Decisions[i]; d.Source == source && d.Action == action {
			return d
		}
	}
	return nil
}

// separate gives each byte of a value to one replacement, so that a placeholder
// stands for exactly the bytes that it took. Of two that overlap, the outer
// absorbs the inner, or else the later source gives way.
func separate(own []Decision) {
	replacing := make([]*Decision, 0, len(own))
	for i := range own {
		if own[i].Replaces() {
			replacing = append(replacing, &own[i])
		}
	}
	slices.SortStableFunc(replacing, func(a, b *Decision) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var before *Decision
	for _, d := range replacing {
		switch {
		case before == nil || d.Start >= before.End:
		case d.End <= before.End:
			d.Absorbed = true
			continue
		case d.Source > before.Source:
			d.Start = before.End
		default:
			before.End = max(d.Start, before.Start)
		}
		before = d
	}
}

// Apply splices the decisions into their documents.
func (p *Plan) Apply() {
	// A list that grows by appending leaves several times its size behind.
	if n := len(p.Decisions); n > 0 && p.Decisions[0].Value.JSON.InSameDoc(p.Decisions[n-1].Value.JSON) {
		size := 0
		for i := range p.Decisions {
			size += len(p.Decisions[i].Replacement)
		}
		p.Decisions[0].Value.JSON.ExpectEdits(n, size)
	}
	for i := range p.Decisions {
		p.Decisions[i].apply()
	}
}

func (d *Decision) apply() {
	switch v := d.Value; {
	case d.Action == Drop && v.Text != nil:
		v.JSON.Replace(v.Text)
	case d.Action == Drop:
		v.JSON.Remove()
	case d.Action == Wrap:
		v.JSON.ReplaceText(d.Start, d.Start, []byte(injection.Open))
		v.JSON.ReplaceText(d.End, d.End, []byte(injection.Close))
	case d.Action == Defuse:
		v.JSON.ReplaceText(d.Start, d.End, []byte(injection.Defused))
	case d.Replacement == nil || d.Absorbed:
	case d.Notation == Literal:
		v.JSON.Replace(d.Replacement)
	case d.Notation == Escaped:
		v.JSON.ReplaceRawText(d.Start, d.End, d.Replacement)
	case v.Form == Number:
		v.JSON.ReplaceWithString(d.Replacement)
	default:
		v.JSON.ReplaceText(d.Start, d.End, d.Replacement)
	}
}
