package detectors

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// Rule is an operator's own type. It needs Fields, a Pattern or both: each
// finds values by itself.
type Rule struct {
	Type     Type
	Kind     Kind     // PII when empty
	Severity Severity // High when empty
	// Fields are field names and labels whose values are of this type. Letter
	// case and separators do not matter, and "emp_no" also matches "managerEmpNo".
	Fields []string
	// Pattern is a regular expression in Go's syntax. A match never cuts a word.
	Pattern string
	// Near, if set, requires one of these words within 64 bytes of a match, or in its field's name.
	Near []string
	// Checksum, if set, must hold for a match.
	Checksum Checksum
	// Finds and Ignores are examples that New runs: a value, or text such as "emp_no: 1234".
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

func (r Rule) mistake(part string, index int, format string, args ...any) error {
	return &RuleError{Type: r.Type, Part: part, Index: index, Problem: fmt.Sprintf(format, args...)}
}

var typeName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

func (r Rule) validate(info *TypeInfo, taken bool) error {
	switch {
	case !typeName.MatchString(string(r.Type)):
		return r.mistake("type", 0, "write the name in snake_case, such as employee_id, in at most 64 characters")
	case taken || slices.ContainsFunc(Types(), func(t TypeInfo) bool { return t.Type == r.Type }):
		return r.mistake("type", 0, "a type of this name exists already; choose another name")
	case info.Kind != PII && info.Kind != Secret:
		return r.mistake("kind", 0, "use pii or secret")
	case !slices.Contains([]Severity{High, Medium, Low}, info.Severity):
		return r.mistake("severity", 0, "use high, medium or low")
	case r.Checksum != "" && checksums[r.Checksum] == nil:
		return r.mistake("checksum", 0, "use one of %v", slices.Sorted(maps.Keys(checksums)))
	case r.Pattern != "":
		return nil
	case len(r.Near) > 0:
		return r.mistake("near", 0, "nearby words narrow a pattern; add one")
	case r.Checksum != "":
		return r.mistake("checksum", 0, "a checksum narrows a pattern; add one")
	case len(r.Fields) == 0:
		return r.mistake("pattern", 0, "the rule can find nothing; add fields or a pattern")
	}
	return nil
}

func (d *Detector) addOwn(r Rule) error {
	info := &TypeInfo{
		Type: r.Type, Kind: cmp.Or(r.Kind, PII), Severity: cmp.Or(r.Severity, High),
		Noun: "a value of the type " + string(r.Type),
	}
	if err := r.validate(info, d.types[r.Type] != nil); err != nil {
		return err
	}
	d.types[r.Type] = info
	l := &label{info: info, read: readOwnValue, whole: isOwnValue}
	for i, name := range r.Fields {
		spelled := spell(name)
		if spelled == "" || len(name) > maxNameLength || strings.ContainsAny(spelled, "^*$[]()") {
			return r.mistake("fields", i, "give a plain field name of at most %d bytes, not a path or a pattern", maxNameLength)
		}
		d.names.insert(spelled, l, 0)
	}
	if r.Pattern == "" {
		return nil
	}
	return d.addOwnPattern(r, info)
}

// spell writes a name as the name tree holds it.
func spell(name string) string {
	var spelled []byte
	for _, b := range []byte(name) {
		if !joinsName(b) && !is(b, space) {
			spelled = append(spelled, toLower(b))
		}
	}
	return string(spelled)
}

func isOwnValue(value []byte) bool { return classesIn(value)&(alnum|wide) != 0 && !isAbsent(value) }

func readOwnValue(text []byte, at int) int {
	end := skipUpTo(text, at, anyBase64|dot|wide, maxOwnValue)
	if end = skipBack(text, end, dot, end-at); !isOwnValue(text[at:end]) {
		return 0
	}
	return end
}

// An ownPattern is an operator's regular expression.
type ownPattern struct {
	info  *TypeInfo
	re    *regexp.Regexp
	valid check
	near  []string // spelled as field names
	// Every match has at least this many bytes and digits, which spares most values the expression.
	length, digits int
}

const nearReach, maxOwnValue = 64, 256

func (d *Detector) addOwnPattern(r Rule, info *TypeInfo) error {
	tree, err := syntax.Parse(r.Pattern, syntax.Perl)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return r.mistake("pattern", 0, "%s; the syntax is Go's (RE2), which has no look-around or back-references", fault.Code)
	}
	p := &ownPattern{info: info, re: regexp.MustCompile(r.Pattern), valid: checksums[r.Checksum]}
	if p.length, p.digits = leastOf(tree); p.length == 0 {
		return r.mistake("pattern", 0, "it matches empty text; make it require at least one character")
	}
	for i, word := range r.Near {
		if word = strings.TrimSpace(word); spell(word) == "" {
			return r.mistake("near", i, "the word is empty")
		}
		p.near = append(p.near, spell(word))
		d.on(func(s *Scanner, text []byte, start, end int) { s.atNearWord(p, word, text, start, end) }, word)
	}
	d.patterns = append(d.patterns, p)
	return nil
}

// leastOf returns lower bounds on the length of a match and on its digits.
func leastOf(re *syntax.Regexp) (length, digits int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune), count([]byte(string(re.Rune)), digit)
	case syntax.OpCharClass:
		if len(re.Rune) > 0 && re.Rune[0] >= '0' && re.Rune[len(re.Rune)-1] <= '9' {
			return 1, 1
		}
		return 1, 0
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1, 0
	case syntax.OpCapture, syntax.OpPlus:
		return leastOf(re.Sub[0])
	case syntax.OpRepeat:
		length, digits = leastOf(re.Sub[0])
		return length * re.Min, digits * re.Min
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			l, d := leastOf(sub)
			length, digits = length+l, digits+d
		}
		return length, digits
	case syntax.OpAlternate:
		length, digits = unbounded, unbounded
		for _, sub := range re.Sub {
			l, d := leastOf(sub)
			length, digits = min(length, l), min(digits, d)
		}
		return length, digits
	default:
		return 0, 0
	}
}

// A nearWord is a place where one of a pattern's nearby words stands.
type nearWord struct {
	extent
	pattern *ownPattern
}

func (s *Scanner) atNearWord(p *ownPattern, word string, text []byte, start, end int) {
	// The automaton takes every digit for the same.
	if bytes.EqualFold(text[start:end], []byte(word)) && (!is(text[end-1], letter) || !isAt(text, end, lower) || text[end] == 's') {
		s.nearWords = append(s.nearWords, nearWord{extent{start - nearReach, end + nearReach}, p})
	}
}

func (p *ownPattern) scan(s *Scanner, text []byte) {
	if len(text) < p.length || count(text, digit) < p.digits {
		return
	}
	anywhere, near := p.near == nil || s.place != nil && p.isNamedBy(s.place.Name(0)), s.nearWords
	if !anywhere && len(near) == 0 {
		return
	}
	for _, match := range p.re.FindAllIndex(text, -1) {
		start, end := match[0], match[1]
		for len(near) > 0 && (near[0].pattern != p || near[0].end < start) {
			near = near[1:]
		}
		cutsWord := is(text[start], alnum) && !startsWord(text, start) || is(text[end-1], alnum) && isAt(text, end, alnum)
		if !cutsWord && (anywhere || len(near) > 0 && near[0].start <= end) && (p.valid == nil || p.valid(text[start:end])) {
			s.add(Span{Start: start, End: end, Info: p.info}, byOperator)
		}
	}
}

func (p *ownPattern) isNamedBy(name []byte) bool {
	spelled := spell(string(name[max(0, len(name)-maxNameLength):]))
	return slices.ContainsFunc(p.near, func(word string) bool { return strings.Contains(spelled, word) })
}

// A loneField is the place of an example that is only a value.
type loneField string

func (f loneField) Name(up int) []byte {
	if up > 0 {
		return nil
	}
	return []byte(f)
}

func (loneField) Member(_, _ int) (name, text []byte, ok bool) { return nil, nil, false }

func (d *Detector) runExamples(r Rule) error {
	s := d.NewScanner()
	holds := func(example string, place Place) bool {
		return slices.ContainsFunc(s.Scan([]byte(example), place), func(span Span) bool { return span.Info.Type == r.Type })
	}
	for i, example := range r.Finds {
		if !holds(example, nil) && (r.Pattern != "" || !holds(example, loneField(r.Fields[0]))) {
			return r.mistake("finds", i, "example %d is not found; mend the rule, or give the example the label or nearby word that the rule needs", i+1)
		}
	}
	for i, example := range r.Ignores {
		if holds(example, nil) {
			return r.mistake("ignores", i, "example %d is found; narrow the rule, or move the example to finds", i+1)
		}
	}
	return nil
}
