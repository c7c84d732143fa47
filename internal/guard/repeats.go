package guard

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// A proseLog remembers a message's prose. A name that a field gives away may be
// repeated there, before or after that field.
type proseLog struct {
	strings []prose
	// found are the findings in the current string.
	found []span
	// These hold each string's settled parts and steps, one after another.
	settled []span
	steps   []jsonedit.Step
}

type prose struct {
	value                jsonedit.Value
	text                 []byte
	settledEnd, stepsEnd int32
	scope                scope
}

// maxKeptProse bounds what a pooled workspace holds on to.
const maxKeptProse = 4096

func (p *proseLog) reset() {
	if cap(p.strings) > maxKeptProse || cap(p.settled) > maxKeptProse || cap(p.found) > maxKeptProse {
		*p = proseLog{}
	}
	clear(p.strings)
	clear(p.steps)
	p.strings, p.found, p.settled, p.steps = p.strings[:0], p.found[:0], p.settled[:0], p.steps[:0]
}

func (in *inspection) noteProse(at spot, s scope) {
	p := &in.prose
	if s.role != mcp.ToolText && bytes.IndexByte(at.text, ' ') < 0 || at.shield > 0 || s.role == mcp.Choice {
		return
	}
	if len(p.found) == 1 && at.is(p.found[0]) {
		return
	}
	p.settled = append(append(p.settled, in.claims...), p.found...)
	if in.needsSteps() {
		p.steps = append(p.steps, in.steps(s)...)
	}
	if len(p.strings) == cap(p.strings) {
		p.strings = slices.Grow(p.strings, len(p.strings)+8) // Doubling leaves less garbage than append.
	}
	p.strings = append(p.strings, prose{at.value, at.text, int32(len(p.settled)), int32(len(p.steps)), s})
	in.pins++
}

// needsSteps reports whether anything will ask where a finding was.
func (in *inspection) needsSteps() bool {
	return len(in.side.Allow) > 0 || in.x.explaining != nil || in.x.guard.options.Learn != nil ||
		!in.output && len(in.tool.Restore)+len(in.tool.FromUser)+len(in.tool.Bind) > 0
}

func (in *inspection) actOnRepeats() {
	if in.repeats.Empty() {
		return
	}
	p := &in.prose
	var previous prose
	for _, current := range p.strings {
		if found := in.repeats.Find(current.text); len(found) > 0 {
			in.claims = append(in.claims[:0], p.settled[previous.settledEnd:current.settledEnd]...)
			in.sortClaims()
			for _, repeat := range found {
				repeat.Labelled = false
				in.act(spot{value: current.value, text: current.text}, repeat, p.steps[previous.stepsEnd:current.stepsEnd], current.scope)
			}
		}
		previous = current
	}
}
