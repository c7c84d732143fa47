package detectors

import (
	"fmt"
	"slices"
)

// Rule is an operator's own type.
type Rule struct {
	Type     Type
	Kind     Kind     // PII when empty
	Severity Severity // High when empty
	// Fields are field names and labels, in any letter case or separator.
	Fields []string
	// Pattern is a regular expression in Go's syntax.
	Pattern string
	// Near, if set, requires one of these words close to a match of Pattern.
	Near     []string
	Checksum Checksum
	// Finds and Ignores are examples that New runs.
	Finds, Ignores []string
}

// RuleError is a mistake in an operator's rule.
type RuleError struct {
	Type Type
	// Part is "type", "kind", "severity", "fields", "pattern", "near", "checksum", "finds" or "ignores".
	Part string
	// Index is the position within a part that is a list.
	Index int
	// Problem says what is wrong and how to mend it. It quotes no example.
	Problem string
}

func (e *RuleError) Error() string { return fmt.Sprintf("rule %s: %s: %s", e.Type, e.Part, e.Problem) }

// Detector is a compiled set of rules. Goroutines may share it.
type Detector struct {
	types     map[Type]*TypeInfo
	automaton *automaton
}

type action struct {
	info     *TypeInfo
	sequence sequence
	valid    check
}

// New compiles the given packs and the operator's rules. A mistake in a rule is a [*RuleError].
func New(packs []Pack, rules []Rule) (*Detector, error) {
	d := &Detector{types: map[Type]*TypeInfo{}}
	var triggers []trigger
	for _, pack := range packs {
		if !slices.Contains(Packs(), pack) {
			return nil, fmt.Errorf("unknown pack %q: the packs are %v", pack, Packs())
		}
		for _, r := range rulesOf(pack) {
			r.info.Pack = pack
			d.types[r.info.Type] = &r.info
			for _, f := range r.formats {
				for _, q := range mustShape(f.shape) {
					texts, _ := q.triggers()
					for _, text := range texts {
						triggers = append(triggers, trigger{text, &action{&r.info, q, f.valid}})
					}
				}
			}
		}
	}
	for _, r := range rules {
		d.types[r.Type] = &TypeInfo{Type: r.Type, Kind: r.Kind, Severity: r.Severity, Noun: string(r.Type)}
	}
	d.automaton = newAutomaton(append(triggers, trigger{"@", &action{info: d.types["email"]}}))
	return d, nil
}

// Info describes a type that the detector can find.
func (d *Detector) Info(name Type) (*TypeInfo, bool) {
	info, ok := d.types[name]
	return info, ok
}
