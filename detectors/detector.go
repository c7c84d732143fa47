package detectors

import (
	"fmt"
	"slices"
	"strings"
)

// Detector is a compiled set of rules. Goroutines may share it.
type Detector struct {
	types     map[Type]*TypeInfo
	names     nameTree
	triggers  []trigger
	automaton *automaton
	// patterns are the operator's, which have no triggers.
	patterns    []*ownPattern
	knowsKorean bool
}

// An action looks at the trigger text[start:end].
type action struct {
	run func(s *Scanner, text []byte, start, end int)
}

// New compiles the given packs and the operator's rules, and runs the rules'
// examples. A mistake in a rule is a [*RuleError].
func New(packs []Pack, rules []Rule) (*Detector, error) {
	for _, pack := range packs {
		if !slices.Contains(Packs(), pack) {
			return nil, fmt.Errorf("unknown pack %q: the packs are %v", pack, Packs())
		}
	}
	d := &Detector{types: map[Type]*TypeInfo{}, names: nameTree{spelled: map[string]*meanings{}}}
	d.knowsKorean = slices.Contains(packs, Korea)
	for hints, names := range vocabulary {
		d.names.insert(names, nil, hints)
	}
	for _, r := range rules {
		if err := d.addOwn(r); err != nil {
			return nil, err
		}
	}
	for _, pack := range Packs() {
		if slices.Contains(packs, pack) {
			d.addPack(pack)
		}
	}
	d.on((*Scanner).atSeparator, ":", "=")
	d.on((*Scanner).atClosingTag, "</")
	d.on((*Scanner).atOption, " --", "env ")
	d.on((*Scanner).atPair, `', '`, `", "`, `','`, `","`)
	d.on((*Scanner).atValues, ") values")
	d.on((*Scanner).atLineEnd, "\n")
	d.on((*Scanner).atDisguise, disguiseTriggers()...)
	d.on((*Scanner).atPlaceholder, placeholderTriggers...)
	d.names.compile()
	d.automaton = newAutomaton(d.triggers)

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

func (d *Detector) on(run func(s *Scanner, text []byte, start, end int), triggers ...string) {
	a := &action{run}
	for _, text := range triggers {
		d.triggers = append(d.triggers, trigger{text, a})
	}
}

func (d *Detector) addPack(pack Pack) {
	for _, r := range rulesOf(pack) {
		info := d.types[r.info.Type]
		if info == nil {
			info = new(r.info)
			info.Pack = pack
			d.types[info.Type] = info
		}
		for _, f := range r.formats {
			d.addFormat(info, f)
		}
		for _, l := range r.labels {
			l.info = info
			d.addLabel(&l)
		}
	}
	if pack == Secrets {
		d.on((*Scanner).atLongWord, anyLongWord)
	}
}

func (d *Detector) addFormat(info *TypeInfo, f format) {
	add := func(find finder, triggers []string, offset int) {
		d.on(func(s *Scanner, text []byte, start, _ int) {
			if start >= offset {
				s.tryFormat(info, &f, find, text, start-offset)
			}
		}, triggers...)
	}
	if f.find != nil {
		add(f.find, f.triggers, f.offset)
		return
	}
	for _, q := range mustChoices(f.shape) {
		triggers, offset := f.triggers, f.offset
		if triggers == nil {
			triggers, offset = q.triggers()
		}
		add(func(text []byte, at int) (start, end int, ok bool) {
			end, ok = q.match(text, at)
			if info.Kind == Secret {
				return at, end, ok && startsWord(text, at) && !isAt(text, end, alnum) && !isSampleToken(text[at:end], f.genuine)
			}
			return at, end, ok && startsValue(text, at) && endsValue(text, end)
		}, triggers, offset)
	}
}

func (d *Detector) addLabel(l *label) {
	d.names.insert(l.fields, l, 0)
	for cue := range strings.SplitSeq(l.cues, ",") {
		if cue = strings.TrimSpace(cue); cue == "" {
			continue
		}
		d.on(func(s *Scanner, text []byte, start, end int) { s.afterCue(l, text, start, end) }, cueTriggers(cue)...)
	}
}
