package guard

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/quoting"
	"github.com/hushproc/hushproc/internal/refusal"
	"github.com/hushproc/hushproc/internal/vault"
)

// This file notes how a value was written when it is hidden, and writes it so when it is
// restored. So a file comes back as it was, and a value that is moved breaks no syntax.

// A spelling is what is stored of how a value was written, and whether that was in a JSON document.
type spelling struct {
	vault.Spelling
	inJSON bool
}

// spellingsOf returns, for each decision on one string or number, how its value is written there.
func spellingsOf(own []inspect.Decision, spellings []spelling) []spelling {
	v, matters := own[0].Value, false
	spellings = slices.Grow(spellings[:0], len(own))[:len(own)]
	for i := range own {
		spellings[i] = spelling{vault.Spelling{Number: v.Form == inspect.Number}, v.Nesting > 0}
		d, spelling := &own[i], &spellings[i]
		if !d.Source.IsValue() || !d.Replaces() {
			continue
		}
		if d.Source == inspect.Link && d.Known != nil {
			spelling.Written = d.Text()
		}
		if v.Nesting > 0 && !spelling.Number {
			if raw := v.JSON.RawText(d.Start, d.End); len(raw) > len(d.Text()) {
				spelling.Escaped = raw
			}
		}
		matters = matters || !d.Whole() && (spelling.Escaped != nil || quoting.BreaksAny(d.Text()))
	}
	if !matters {
		return spellings
	}
	var hidden []int
	for i := range own {
		if own[i].Source.IsValue() && own[i].Replaces() {
			hidden = append(hidden, i)
		}
	}
	slices.SortFunc(hidden, func(a, b int) int { return own[a].Start - own[b].Start })
	spans := make([]quoting.Span, len(hidden))
	for at, i := range hidden {
		spans[at] = quoting.Span(own[i].Span)
	}
	for at, place := range quoting.Places(quoting.Text, v.Text, spans) {
		d, spelling := &own[hidden[at]], &spellings[hidden[at]]
		// A text may show a part of a JSON file, whose escapes are no part of the value.
		switch isMember := place.InJSON && v.Nesting == 0 && d.Action == policy.Tokenize && d.Known == nil; {
		case isMember && isEscaped(d.Text()):
			plain, _ := jsontext.AppendUnquote(nil, inQuotes(d.Text()))
			d.Known, spelling.Escaped, spelling.inJSON = &inspect.Known{Value: plain}, d.Text(), true
		case isMember && !place.Enclosure.IsBrokenBy(d.Text()):
			spelling.inJSON = true
		case d.Info.Kind == detectors.PII && quoting.HasSQLEscapes(d.Text()):
			// No name is spelled so. The quotes around it may be on lines that the text does not show as SQL.
			spelling.Stood = place.Enclosure | quoting.SingleQuotes
		default:
			spelling.Stood = place.Enclosure
		}
		if place.Enclosure != quoting.SingleQuotes && quoting.HasEscapedApostrophes(d.Text()) {
			spelling.Stood |= quoting.UnseenQuotes
		}
	}
	return spellings
}

// repeatsIn returns the sensitive values that stand bare in a text, such as a file, that also has them under a label.
func repeatsIn(plan *inspect.Plan, route *Route) (repeats map[*inspect.Decision]bool) {
	type inText struct {
		text  jsonedit.Value
		value string
	}
	var bare map[inText][]*inspect.Decision
	for i := 0; i < len(plan.Decisions) && plan.Has(inspect.Repeated); i++ {
		if d := &plan.Decisions[i]; d.Source == inspect.Repeated && isSensitive(d.Info.Type, route) {
			if bare == nil {
				bare, repeats = map[inText][]*inspect.Decision{}, map[*inspect.Decision]bool{}
			}
			key := inText{d.Value.JSON.Outermost(), string(d.Text())}
			bare[key] = append(bare[key], d)
		}
	}
	for i := 0; i < len(plan.Decisions) && len(bare) > 0; i++ {
		if d := &plan.Decisions[i]; d.Recurs {
			key := inText{d.Value.JSON.Outermost(), string(d.Text())}
			for _, repeat := range bare[key] {
				repeats[repeat] = true
			}
			delete(bare, key)
		}
	}
	return repeats
}

// spell gives each use its replacement.
func spell(uses []use, route *Route) *refusal.Refusal {
	unescaped := map[*vault.Item]*vault.Item{}
	for own := range byValue(uses) {
		v, spans := own[0].Value, make([]quoting.Span, len(own))
		for i, u := range own {
			spans[i] = quoting.Span(u.Span)
		}
		syntax := quoting.SyntaxOf(v.Place.Name(0), v.Text)
		if slices.ContainsFunc(own, func(u use) bool { return u.Within == policy.WithinSQL }) {
			syntax = quoting.SQL
		}
		for i, place := range quoting.Places(syntax, v.Text, spans) {
			if item := own[i].item; quoting.HasEscapedApostrophes(item.Value) && place.HasLeft(item.Stood, v.Place.Name(0)) {
				if unescaped[item] == nil {
					unescaped[item] = new(*item)
					unescaped[item].Value, unescaped[item].Spelling = quoting.Unescaped(item.Value), vault.Spelling{}
				}
				own[i].item = unescaped[item]
			}
			if u := own[i]; !u.spellAt(place) {
				u.Action, u.Reason = policy.Block, "its value would change the syntax around it"
				return breaksSyntax(u, syntax, route)
			}
		}
	}
	return nil
}

// spellAt reports whether the value can stand at a place.
func (u use) spellAt(place quoting.Place) (fits bool) {
	item, v := u.item, u.Value
	text, fits := item.Value, true
	if u.Action == inspect.Return && item.Written != nil && (!u.Whole() || v.Nesting > 0) {
		text = item.Written
	}
	u.Replacement = text
	switch cameFromJSON := item.Escaped != nil && item.Stood&quoting.DoubleQuotes == 0; {
	case u.Within == policy.WithinQuotes:
		return quoting.StaysQuoted(text)
	case u.Whole() && item.Number && v.Form != inspect.Name:
		u.Notation = inspect.Literal
		return true
	case u.Action == inspect.Restore && u.Within != policy.WithinSQL: // The operator has said where it may stand.
		return true
	case u.Whole():
		fits = u.Within != policy.WithinSQL
	case place.InJSON && cameFromJSON && v.Nesting == 0: // A part of a JSON file.
		u.Replacement = item.Escaped
	default:
		u.Replacement, fits = place.Fit(text, item.Stood)
	}

	switch {
	case v.Nesting == 0 || !bytes.Equal(u.Replacement, text):
	case item.Escaped != nil:
		u.Replacement, u.Notation = item.Escaped, inspect.Escaped
	case item.Stood&quoting.DoubleQuotes != 0 && isEscaped(text): // It was read in a part of this JSON file.
		u.Notation = inspect.Escaped
	}
	return fits
}

func isEscaped(text []byte) bool {
	return bytes.IndexByte(text, '\\') >= 0 && jsontext.Value(inQuotes(text)).IsValid()
}

func inQuotes(text []byte) []byte { return slices.Concat([]byte(`"`), text, []byte(`"`)) }

var adviceOnSyntax = map[quoting.Syntax]string{
	quoting.SQL: "Put the placeholder between plain single quotes, in a statement with no backslash or dollar " +
		"quoting, or pass it as a parameter. If it stands there already, select the row by another column, " +
		"and copy the value with a subquery.",
	quoting.Shell: "Put the placeholder between single quotes, in a simple command. " +
		"If it stands there already, tell the user that this value cannot be used in a command.",
	quoting.Text: "Put the placeholder between double quotes if it stands between single ones or in a table's cell, " +
		"and otherwise outside any quotes, or pass it as an argument of its own.",
}

func breaksSyntax(u use, syntax quoting.Syntax, route *Route) *refusal.Refusal {
	refused := &refusal.Refusal{
		Code: refusal.Placeholder, Cause: refusal.BreaksSyntax, Line: u.Line, Advice: adviceOnSyntax[syntax],
		Problem: subjectOf(u.Value, route) + " holds a placeholder whose value would change the syntax around it",
	}
	if u.Within == policy.WithinQuotes {
		refused.Advice = "Tell the user that this value cannot be used here."
	}
	return refused
}
