package inspect

import (
	"bytes"
	"context"
	"iter"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/canary"
	"github.com/hushproc/hushproc/internal/injection"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/placeholder"
	"github.com/hushproc/hushproc/internal/policy"
)

// No placeholder, link, canary or instruction is shorter than this.
const shortestSignal = 4

func (v *Value) mayHoldSignal() bool {
	return v.Form <= Name && !v.harmless && len(v.Text) >= shortestSignal
}

// findStructure makes findings of what the collector has already seen.
func findStructure(found []Finding, batch []Value) []Finding {
	for i := range batch {
		switch v := &batch[i]; {
		case v.Form == Unwanted:
			found = append(found, Finding{Value: v, Source: Dropped})
		case v.Form == Unreadable:
			found = append(found, Finding{Value: v, Source: Binary})
		case v.wrapped && v.Form != Number:
			if v.opensWrapper {
				found = append(found, Finding{Value: v, Span: v.All(), Source: Untrusted})
			}
			for start, end := range injection.Closers(v.Text) {
				found = append(found, Finding{Value: v, Span: Span{start, end}, Source: Closer})
			}
		}
	}
	return found
}

// Canaries finds what has the form of a canary, also in values that are dropped.
type Canaries struct{}

// Find implements [Finder]. Each finding's Known holds the code.
func (Canaries) Find(_ context.Context, found []Finding, batch []Value) ([]Finding, error) {
	for i := range batch {
		v := &batch[i]
		text := v.Text
		if v.Form == Unwanted {
			text = v.JSON.Raw()
		} else if !v.mayHoldSignal() {
			continue
		}
		for code := range canary.Find(text) {
			found = append(found, Finding{Value: v, Source: Canary, Known: &Known{Value: code}})
		}
	}
	return found, nil
}

func holdsCanary(text []byte) bool {
	for range canary.Find(text) {
		return true
	}
	return false
}

// Instructions finds text that reads like instructions, unless its tool's rules ignore that.
type Instructions struct{}

// Find implements [Finder].
func (Instructions) Find(_ context.Context, found []Finding, batch []Value) ([]Finding, error) {
	for i := range batch {
		if v := &batch[i]; v.mayHoldSignal() && injection.Suspect(v.Text) &&
			v.Tool.Output.Injection != policy.InjectionIgnore {
			found = append(found, Finding{Value: v, Span: v.All(), Source: Instruction})
		}
	}
	return found, nil
}

// Links finds the URLs that carry a credential, or have more than so many characters.
type Links int

// Find implements [Finder].
func (maxLength Links) Find(_ context.Context, found []Finding, batch []Value) ([]Finding, error) {
	for i := range batch {
		v := &batch[i]
		if !v.mayHoldSignal() {
			continue
		}
		for _, link := range links.Find(nil, v.Text, int(maxLength)) {
			f := Finding{Value: v, Span: Span{link.Start, link.End}, Info: policy.Link, Source: Link}
			if link.URL != string(f.Text()) {
				f.Known = &Known{Value: []byte(link.URL)}
			}
			found = append(found, f)
		}
	}
	return found, nil
}

// Placeholders finds what the guard once wrote in place of a value.
type Placeholders struct{ Detector *detectors.Detector }

// unknownType keeps a type that a client made up out of all that is logged.
var unknownType = &detectors.TypeInfo{Type: "unknown"}

// Find implements [Finder].
func (p Placeholders) Find(_ context.Context, found []Finding, batch []Value) ([]Finding, error) {
	const referenceLength = len(placeholder.ReferencePrefix) + placeholder.ReferenceCharacters
	for i := range batch {
		v := &batch[i]
		switch {
		case !v.mayHoldSignal() || v.Answer:
		case v.Role == URI && len(v.Text) >= referenceLength && placeholder.IsReference(v.Text):
			// A client fills in a template right after the reference.
			found = append(found, Finding{
				Value: v, Span: Span{0, referenceLength}, Info: policy.Link, Source: Placeholder,
				Form: placeholder.Reference,
			})
		default:
			for match := range placeholder.Find(v.Text) {
				found = append(found, Finding{
					Value: v, Span: Span{match.Start, match.End}, Info: p.typeNamed(match.Type), Source: Placeholder,
					Form: match.Form,
				})
			}
		}
	}
	return found, nil
}

func (p Placeholders) typeNamed(name string) *detectors.TypeInfo {
	if info, known := p.Detector.Info(detectors.Type(name)); known {
		return info
	}
	if name == placeholder.LinkType {
		return policy.Link
	}
	return unknownType
}

// Detectors returns the finder of personal data and secrets. What side excepts
// is still found, but is not looked for in prose.
func (in *Inspector) Detectors(side *policy.Side) Finder { return detection{in.scanner, side, false} }

// CallDetectors is [Inspector.Detectors] for a message that may hold placeholders.
func (in *Inspector) CallDetectors(side *policy.Side) Finder {
	return detection{in.scanner, side, true}
}

type detection struct {
	scanner *detectors.Scanner
	side    *policy.Side
	inCall  bool
}

// longText is the length from which a text's findings are unpacked only one at a time.
const longText = 16 << 10

func (d detection) Find(_ context.Context, found []Finding, batch []Value) ([]Finding, error) {
	for i := range batch {
		var spans []detectors.Span
		v := &batch[i]
		switch {
		case v.harmless:
		case v.Form == String && len(v.Text) >= longText:
			many := d.each(d.scanner.ScanLong(d.textAndPlace(v)))
			found = append(found, Finding{Value: v, Source: Detected, many: many})
		case v.Form == String:
			spans = d.scanner.Scan(d.textAndPlace(v))
		case v.Form == Number && v.Role != Choice:
			spans = d.scanner.ScanNumber(v.Text, &v.Place)
		case v.Form == Name:
			spans = d.scanner.ScanName(v.Text)
		}
		if v.sheet != nil && (v.Form == String || v.Form == Number) {
			spans = v.sheet.Join(v.JSON, spans)
		}
		for _, span := range spans {
			if f, counts := d.findingOf(v, span); counts {
				found = append(found, f)
			}
		}
	}
	return found, nil
}

func (d detection) textAndPlace(v *Value) ([]byte, detectors.Place) {
	switch {
	case v.Role == Description || v.Role == Choice:
		return v.Text, nil
	case d.inCall:
		return withoutPlaceholders(v.Text), &v.Place
	}
	return v.Text, &v.Place
}

func (d detection) findingOf(v *Value, span detectors.Span) (f Finding, counts bool) {
	f = Finding{Value: v, Span: Span{span.Start, span.End}, Info: span.Info, Source: Detected}
	if detectors.WorthRepeating(span, v.Text) {
		_, excepted := d.side.Excepts(f.Info.Type, f.Text(), v.Place.Name(0))
		f.Recurs = !excepted
	}
	return f, v.Role != Choice || span.Info.Kind == detectors.Secret
}

func (d detection) each(spans iter.Seq[detectors.Span]) func(*Value) iter.Seq[*Finding] {
	return func(v *Value) iter.Seq[*Finding] {
		return func(yield func(*Finding) bool) {
			var f Finding
			for span := range spans {
				var counts bool
				if f, counts = d.findingOf(v, span); counts && !yield(&f) {
					return
				}
			}
		}
	}
}

// withoutPlaceholders masks tokens, in which the detectors would read TOKEN: as the label of a secret.
func withoutPlaceholders(text []byte) []byte {
	var masked []byte
	for match := range placeholder.Find(text) {
		if match.Form != placeholder.Token {
			continue
		}
		if masked == nil {
			masked = bytes.Clone(text)
		}
		for i := match.Start; i < match.End; i++ {
			masked[i] = '*'
		}
	}
	if masked == nil {
		return text
	}
	return masked
}
