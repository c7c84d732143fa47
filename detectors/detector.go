package detectors

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/disguise"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/layout"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/packs"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/credential"
)

// Detector is a compiled set of rules. Goroutines may share it.
type Detector struct {
	types map[Type]*TypeInfo
	// personName is one of them, or nil. Every scan asks for it.
	personName *TypeInfo
	// mainLabels holds the first label of each type that has any.
	mainLabels map[Type]*rule.Label
	names      field.Tree
	triggers   []match.Trigger
	automaton  *match.Automaton
	actions    []action
	// patterns are the operator's, which have no triggers.
	patterns    []*ownPattern
	knowsKorean bool
	modelFinds  Names
	// outside are the types that something else finds.
	outside []Type
}

// An action looks at the trigger text[start:end].
type action func(s *Scanner, text []byte, start, end int)

// New compiles the given packs and the operator's rules, and runs the rules'
// examples. A mistake in a rule is a [*RuleError].
func New(enabled []Pack, rules []Rule, options ...Option) (*Detector, error) {
	for _, pack := range enabled {
		if !slices.Contains(Packs(), pack) {
			return nil, fmt.Errorf("unknown pack %q: the packs are %v", pack, Packs())
		}
	}
	d := &Detector{types: map[Type]*TypeInfo{}, mainLabels: map[Type]*rule.Label{}}
	d.knowsKorean, d.modelFinds = slices.Contains(enabled, Korea), FullNames
	for _, option := range options {
		option(d)
	}
	if all := []Names{FullNames, AllNames, LabelledNames}; !slices.Contains(all, d.modelFinds) {
		return nil, fmt.Errorf("unknown setting %q for names: the settings are %v", d.modelFinds, all)
	}
	if !slices.Contains(enabled, Core) {
		d.modelFinds = LabelledNames
	}
	for key, names := range language.Hints() {
		d.names.Insert(names, nil, rule.HintNames[key])
	}
	var extensions []Rule
	for _, r := range rules {
		if r.isBuiltIn() {
			extensions = append(extensions, r)
		} else if err := d.addOwn(r); err != nil {
			return nil, err
		}
	}
	for _, pack := range Packs() {
		if slices.Contains(enabled, pack) {
			d.addPack(pack)
		}
	}
	for _, r := range extensions {
		if err := d.extend(r); err != nil {
			return nil, err
		}
	}
	d.addOutside()
	d.addLayouts()
	d.personName = d.types[finding.PersonName]
	d.names.Compile()
	d.automaton = match.NewAutomaton(d.triggers)

	for _, r := range rules {
		if err := d.runExamples(r); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Info describes a type that the detector can find.
func (d *Detector) Info(name Type) (*TypeInfo, bool) {
	info, ok := d.types[name]
	return info, ok
}

func (d *Detector) on(run action, triggers ...string) {
	for _, text := range triggers {
		d.triggers = append(d.triggers, match.Trigger{Text: text, Action: len(d.actions)})
	}
	d.actions = append(d.actions, run)
}

func (d *Detector) addPack(pack Pack) {
	for _, r := range packs.Rules(pack) {
		info := d.types[r.Info.Type]
		if info == nil {
			info = new(r.Info)
			info.Pack = pack
			d.types[info.Type] = info
		}
		for _, f := range r.Formats {
			d.addFormat(info, f)
		}
		for _, l := range r.Labels {
			l.Info = info
			d.addLabel(&l)
		}
	}
	if pack == Secrets {
		d.on(func(s *Scanner, text []byte, start, end int) {
			s.decoder.AtLongWord(text, start, end, s.rescan, &s.found)
		}, match.AnyLongWord)
	}
}

func (d *Detector) addFormat(info *TypeInfo, f rule.Format) {
	add := func(find rule.Finder, triggers []string, offset int) {
		d.on(func(s *Scanner, text []byte, start, _ int) {
			if start >= offset {
				s.tryFormat(info, &f, find, text, start-offset)
			}
		}, triggers...)
	}
	if f.Find != nil {
		add(f.Find, f.Triggers, f.Offset)
		return
	}
	for _, q := range match.MustAlternatives(f.Shape) {
		triggers, offset := f.Triggers, f.Offset
		if triggers == nil {
			triggers, offset = q.Triggers()
		}
		add(func(text []byte, at int) (start, end int, ok bool) {
			end, ok = q.Match(text, at)
			if info.Kind == Secret {
				return at, end, ok && ascii.StartsWord(text, at) && !ascii.IsAt(text, end, ascii.Alnum) &&
					!credential.IsSampleToken(text[at:end], f.Genuine)
			}
			return at, end, ok && ascii.StartsValue(text, at) && ascii.EndsValue(text, end)
		}, triggers, offset)
	}
}

func (d *Detector) addLabel(l *rule.Label) {
	d.mainLabels[l.Info.Type] = cmp.Or(d.mainLabels[l.Info.Type], l)
	words := language.Labels()[l.Key(l.Info.Type)]
	d.names.Insert(words.Fields, l, 0)
	for _, cue := range words.Cues {
		d.on(func(s *Scanner, text []byte, start, end int) {
			s.layouts.Sentences.AfterCue(l, text, start, end)
		}, layout.CueTriggers(cue)...)
	}
}

func (d *Detector) addLayouts() {
	d.on(func(s *Scanner, text []byte, at, end int) { s.layouts.Labels.AtSeparator(text, at, end) }, ":", "=")
	d.on(func(s *Scanner, text []byte, at, _ int) { s.layouts.Markup.AtTag(text, at) }, "<")
	d.on(func(s *Scanner, text []byte, at, _ int) { s.layouts.Brackets.AtOpener(text, at) }, "{", "[", "(")
	d.on(func(s *Scanner, text []byte, at, _ int) { s.layouts.Brackets.AtEscapedBreak(text, at) }, `\n`)
	d.on(func(s *Scanner, text []byte, at, end int) { s.layouts.Options.AtOption(text, at, end) }, " --", "env ")
	d.on(func(s *Scanner, text []byte, at, end int) { s.layouts.Labels.AtPair(text, at, end) },
		`', '`, `", "`, `','`, `","`)
	d.on(func(s *Scanner, text []byte, at, end int) { s.layouts.Inserts.AtValues(text, at, end) },
		"values ", "values(", "values\n", "values\r")
	d.on(func(s *Scanner, text []byte, _, end int) { s.layouts.Inserts.AtCreate(text, end) }, "create table ")
	d.on(func(s *Scanner, _ []byte, _, _ int) { s.folder.AtLineBreak() }, "\n", "\r")
	d.on(func(s *Scanner, _ []byte, _, _ int) { s.layouts.Lines.Want() },
		"\n", "\r", `textbox "`, `searchbox "`, `combobox "`, `spinbutton "`)
	d.on(func(s *Scanner, text []byte, at, end int) { s.layouts.Lines.AtTyping(text, at, end) },
		").fill(", ").type(", ").pressSequentially(")
	d.on(func(s *Scanner, text []byte, _, end int) { s.layouts.Lines.AtFilling(text, end) }, "page.fill(", "page.type(")
	d.on(func(s *Scanner, text []byte, at, end int) { s.folder.AtDisguise(text, at, end) }, disguise.Triggers()...)
	d.on(func(s *Scanner, text []byte, at, end int) { s.folder.AtMail(text, at, end) }, disguise.MailTriggers()...)
	d.on(func(s *Scanner, text []byte, at, _ int) { s.found.AtPlaceholder(text, at) }, finding.PlaceholderTriggers...)
}
