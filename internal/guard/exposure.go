package guard

import (
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
)

// exposed refuses to take a value home to a place from which the model could read it back, or carry it out.
//
// A secret, a restricted identifier or a link has to be hidden again where it lands. No value may become
// part of a mail address or a link, since a restore rule would then take the whole to a tool that sends.
func exposed(uses []use, in *inspection, effect policy.Effect) *refusal.Refusal {
	var text landedText
	sheets := landedSheets{uses: uses, scanner: in.inspector.Scanner()}
	for own := range byValue(uses) {
		// A search for a whole value stores nothing, and its echo is hidden.
		isSearch := effect == policy.Read && own[0].Whole()
		if isSearch || !slices.ContainsFunc(own, func(u use) bool { return u.Action == inspect.Return }) {
			continue
		}
		landings := land(own)
		if outer := own[0].Value.JSON.Outermost(); outer != text.outer {
			if refused := text.unrepeated(in.route); refused != nil {
				return refused
			}
			text = landedText{outer: outer}
		}
		var bare []landing
		hidden, carriers := rescan(landings[0], in, &sheets, &text.labelled)
		for _, l := range landings {
			switch {
			case l.Action != inspect.Return:
			case l.isCarriedBy(carriers):
				return wouldBeReadable(l.use, in.route, "become part of an address or a link",
					"Keep the placeholder apart from addresses and links.")
			case !isSensitive(l.item.Type, in.route), hidden.Covers(l.text, l.span):
			// A part of a text can be read without the rest, so it may stand bare only if it did so before.
			case !l.item.Repeated || l.Value.Nesting > 0 && (l.Value.Form != inspect.String || !inspect.HasWords(l.text)):
				return unlabelled(l.use, in.route)
			default:
				bare = append(bare, l)
			}
		}
		if len(bare) > 0 {
			text.bare = append(text.bare, bare)
		}
	}
	return text.unrepeated(in.route)
}

// A landedText is one string of the call, with the strings of any JSON in it.
type landedText struct {
	outer    jsonedit.Value
	labelled detectors.Repeats
	// bare are, for each string, the values that are hidden only as repeats of the labelled ones.
	bare [][]landing
}

func (t *landedText) unrepeated(route *Route) *refusal.Refusal {
	for _, own := range t.bare {
		var repeated inspect.Cover
		for found := range t.labelled.All(own[0].text) {
			repeated = append(repeated, inspect.Span{Start: found.Start, End: found.End})
		}
		for _, l := range own {
			if !repeated.Covers(l.text, l.span) {
				return unlabelled(l.use, route)
			}
		}
	}
	return nil
}

func unlabelled(u use, route *Route) *refusal.Refusal {
	return wouldBeReadable(u, route, "stand where nothing says what it is",
		"Keep it under the name or label that it had in the result, such as password = or passport_number. "+
			"If that is a header row or a section's title, send the lines from there on too.")
}

// A landing is a restored value in the text that the tool would get.
type landing struct {
	use
	text []byte
	span inspect.Span
}

// land restores the uses of one string.
func land(own []use) []landing {
	var text []byte
	landings, from := make([]landing, len(own)), 0
	for i, u := range own {
		text, from = append(text, u.Value.Text[from:u.Start]...), u.End
		start := len(text)
		if u.Notation == inspect.Escaped {
			text = append(text, u.item.Value...)
		} else {
			text = append(text, u.Replacement...)
		}
		landings[i] = landing{use: u, span: inspect.Span{Start: start, End: len(text)}}
	}
	text = append(text, own[0].Value.Text[from:]...)
	for i := range landings {
		landings[i].text = text
	}
	return landings
}

// rescan returns what a result would hide as sensitive in a restored string, and the string's mail
// addresses and links. It notes the values that have a label.
func rescan(
	l landing, in *inspection, sheets *landedSheets, labelled *detectors.Repeats,
) (hidden, carriers inspect.Cover) {
	v, text, output := l.Value, l.text, &in.tool.Output
	for _, link := range links.Find(nil, text, in.route.Policy.Links.MaxLength) {
		span := inspect.Span{Start: link.Start, End: link.End}
		if carriers = append(carriers, span); output.Action(policy.Link).Action != policy.Allow {
			hidden = append(hidden, span)
		}
	}
	scan := in.inspector.Scanner().Scan
	if l.Notation == inspect.Literal {
		scan = in.inspector.Scanner().ScanNumber
	}
	for _, found := range sheets.join(v, slices.Clone(scan(text, &v.Place))) {
		span := inspect.Span{Start: found.Start, End: found.End}
		_, excepted := output.Excepts(found.Info.Type, text[span.Start:span.End], v.Place.Name(0))
		switch {
		case found.Info.Type == "email":
			carriers = append(carriers, span)
		case excepted || !isSensitive(found.Info.Type, in.route) || output.Action(found.Info).Action == policy.Allow:
		default:
			if hidden = append(hidden, span); found.Labelled {
				labelled.Add(found.Info, text[span.Start:span.End])
			}
		}
	}
	return hidden.Add(), carriers.Add()
}

// isCarriedBy reports whether the value is within an address or a link that is more than itself.
func (l landing) isCarriedBy(carriers inspect.Cover) bool {
	ahead := carriers.From(l.span.Start)
	return len(ahead) > 0 && ahead[0].Start < l.span.End && !(inspect.Cover{l.span}).Covers(l.text, ahead[0])
}

func isSensitive(typ detectors.Type, route *Route) bool {
	info := infoOf(typ, route)
	return typ != resourceInfo.Type && (info.Kind != detectors.PII || info.Restricted)
}

func wouldBeReadable(u use, route *Route, would, advice string) *refusal.Refusal {
	u.Action, u.Reason = policy.Block, "its value would "+would
	return &refusal.Refusal{
		Code: refusal.Placeholder, Cause: refusal.WouldBeReadable, Advice: advice +
			" If the task needs more, tell the user.",
		Problem: subjectOf(u.Value, route) + " holds a placeholder (type " + string(u.Info.Type) +
			") whose value would " + would,
	}
}
