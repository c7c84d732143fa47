package detectors

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// A shape is a format written as a regular expression, and matched at one
// position without backtracking: every repetition takes all that it can.
// That suits identifiers, and costs a few nanoseconds where package regexp
// costs hundreds.
//
// Its alternatives are held as a tree, so that what they share is read once.
type shape struct {
	step
	// ends says that an alternative ends with this step.
	ends bool
	next []shape
}

// choices are the alternatives of a shape, written out.
type choices []sequence

// A sequence is one alternative of a shape.
type sequence []step

// A step takes between min and max bytes of a set.
type step struct {
	set      byteSet
	min, max int
}

const unbounded = 1 << 30

type byteSet [4]uint64

func (b *byteSet) has(c byte) bool { return b[c>>6]>>(c&63)&1 != 0 }
func (b *byteSet) add(c byte)      { b[c>>6] |= 1 << (c & 63) }

// mustShape compiles a built-in format.
func mustShape(expr string) *shape {
	root := &shape{}
	for _, q := range mustChoices(expr) {
		node := root
		for _, st := range q {
			at := slices.IndexFunc(node.next, func(s shape) bool { return s.step == st })
			if at < 0 {
				at, node.next = len(node.next), append(node.next, shape{step: st})
			}
			node = &node.next[at]
		}
		node.ends = true
	}
	return root
}

// longest returns the end of the longest alternative at text[at], or 0.
func (s *shape) longest(text []byte, at int) (end int) {
	for {
		if s.ends {
			end = max(end, at)
		}
		var follow *shape
		followAt, b := 0, byteAt(text, at)
		for i := range s.next {
			n := &s.next[i]
			if n.min > 0 && !n.set.has(b) {
				continue
			}
			if after := n.take(text, at); after-at >= n.min {
				if follow != nil {
					end = max(end, follow.longest(text, followAt))
				}
				follow, followAt = n, after
			}
		}
		if follow == nil {
			return end
		}
		s, at = follow, followAt
	}
}

// take returns the end of all that the step can take at text[at].
func (st *step) take(text []byte, at int) int {
	for limit := min(len(text), at+st.max); at < limit && st.set.has(text[at]); {
		at++
	}
	return at
}

func mustChoices(expr string) choices {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		panic(err)
	}
	return alternatives(re)
}

func alternatives(re *syntax.Regexp) choices {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return choices{nil}
	case syntax.OpLiteral:
		return choices{literalSteps(string(re.Rune), re.Flags&syntax.FoldCase != 0)}
	case syntax.OpCharClass:
		return classAlternatives(re.Rune)
	case syntax.OpCapture:
		return alternatives(re.Sub[0])
	case syntax.OpAlternate:
		var all choices
		for _, sub := range re.Sub {
			all = append(all, alternatives(sub)...)
		}
		return all
	case syntax.OpConcat:
		all := choices{nil}
		for _, sub := range re.Sub {
			all = all.then(alternatives(sub))
		}
		return all
	case syntax.OpQuest:
		return alternatives(re.Sub[0]).repeated(0, 1)
	case syntax.OpStar:
		return alternatives(re.Sub[0]).repeated(0, -1)
	case syntax.OpPlus:
		return alternatives(re.Sub[0]).repeated(1, -1)
	case syntax.OpRepeat:
		return alternatives(re.Sub[0]).repeated(re.Min, re.Max)
	default:
		panic("detectors: a shape cannot hold " + re.String())
	}
}

// classAlternatives spells out Hangul, as the parser turns 동|호 into a class.
func classAlternatives(ranges []rune) choices {
	var all choices
	var set byteSet
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if r <= unicode.MaxASCII {
				set.add(byte(r))
			} else if unicode.Is(unicode.Hangul, r) {
				all = append(all, literalSteps(string(r), false))
			}
		}
	}
	if set != (byteSet{}) {
		all = append(all, sequence{{set, 1, 1}})
	}
	return all
}

func literalSteps(literal string, anyCase bool) sequence {
	var steps sequence
	for _, c := range []byte(literal) {
		var set byteSet
		set.add(c)
		if anyCase && is(c, letter) {
			set.add(c ^ caseBit)
		}
		steps = append(steps, step{set, 1, 1})
	}
	return steps
}

func (s choices) then(next choices) choices {
	var all choices
	for _, head := range s {
		for _, tail := range next {
			all = append(all, slices.Concat(head, tail))
		}
	}
	return all
}

// repeated takes a negative most for "no limit", which only a single class allows.
func (s choices) repeated(least, most int) choices {
	if len(s) == 1 && len(s[0]) == 1 && s[0][0].min == 1 && s[0][0].max == 1 {
		if most < 0 {
			most = unbounded
		}
		return choices{{{s[0][0].set, least, most}}}
	}
	if most < 0 {
		panic("detectors: a shape cannot repeat a group without limit")
	}
	var all choices
	for n, power := 0, (choices{nil}); n <= most; n++ {
		if n >= least {
			all = append(all, power...)
		}
		power = power.then(s)
	}
	return all
}

// match reads the sequence from text[at], and returns where it stopped.
func (q sequence) match(text []byte, at int) (end int, ok bool) {
	for i := range q {
		start := at
		if at = q[i].take(text, at); at-start < q[i].min {
			return at, false
		}
	}
	return at, true
}

const (
	maxTriggerLength   = 14
	maxTriggerVariants = 48
	// maxSpelled is the most bytes a step may allow and still be spelled out.
	maxSpelled = 6
)

// An opening is one way for a sequence to begin, in the automaton's alphabet.
type opening struct {
	text string
	rest sequence // empty once the opening cannot grow
}

// grow returns the openings that are one byte longer, or the opening itself
// where what follows is too varied to spell.
func (o opening) grow() []opening {
	if len(o.rest) == 0 {
		return []opening{o}
	}
	first, tail := o.rest[0], o.rest[1:]
	bytes := first.folded()
	if len(bytes) > maxSpelled {
		return []opening{{text: o.text}}
	}
	var longer []opening
	if first.min == 0 {
		longer = opening{o.text, tail}.grow()
	}
	if first.max > 1 {
		tail = slices.Concat(sequence{{first.set, max(0, first.min-1), first.max - 1}}, tail)
	}
	for _, c := range bytes {
		longer = append(longer, opening{o.text + string([]byte{c}), tail})
	}
	return longer
}

// triggers spells out how the sequence can begin. Leading steps of fixed width
// that are too varied are passed over: the triggers start offset bytes in.
func (q sequence) triggers() (triggers []string, offset int) {
	for len(q[0].folded()) > maxSpelled {
		offset += q[0].min
		q = q[1:]
	}
	openings := []opening{{rest: q}}
	for range maxTriggerLength {
		var longer []opening
		for _, o := range openings {
			longer = append(longer, o.grow()...)
		}
		if len(longer) > maxTriggerVariants {
			break
		}
		openings = longer
	}
	for _, o := range openings {
		triggers = append(triggers, o.text)
	}
	return triggers, offset
}

func (st step) folded() []byte {
	var seen byteSet
	var bytes []byte
	for c := range 256 {
		if !st.set.has(byte(c)) {
			continue
		}
		if f := foldByte(byte(c)); !seen.has(f) {
			seen.add(f)
			bytes = append(bytes, f)
		}
	}
	return bytes
}
