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
type shape []sequence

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
func mustShape(expr string) shape {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		panic(err)
	}
	return alternatives(re)
}

func alternatives(re *syntax.Regexp) shape {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return shape{nil}
	case syntax.OpLiteral:
		return shape{literalSteps(re)}
	case syntax.OpCharClass:
		var set byteSet
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= min(bounds[1], unicode.MaxASCII); r++ {
				set.add(byte(r))
			}
		}
		return shape{{{set, 1, 1}}}
	case syntax.OpCapture:
		return alternatives(re.Sub[0])
	case syntax.OpAlternate:
		var all shape
		for _, sub := range re.Sub {
			all = append(all, alternatives(sub)...)
		}
		return all
	case syntax.OpConcat:
		all := shape{nil}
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

func literalSteps(re *syntax.Regexp) sequence {
	var steps sequence
	for _, c := range []byte(string(re.Rune)) {
		var set byteSet
		set.add(c)
		if re.Flags&syntax.FoldCase != 0 && is(c, letter) {
			set.add(c ^ caseBit)
		}
		steps = append(steps, step{set, 1, 1})
	}
	return steps
}

func (s shape) then(next shape) shape {
	var all shape
	for _, head := range s {
		for _, tail := range next {
			all = append(all, slices.Concat(head, tail))
		}
	}
	return all
}

// repeated takes a negative most for "no limit", which only a single class allows.
func (s shape) repeated(least, most int) shape {
	if len(s) == 1 && len(s[0]) == 1 && s[0][0].min == 1 && s[0][0].max == 1 {
		if most < 0 {
			most = unbounded
		}
		return shape{{{s[0][0].set, least, most}}}
	}
	if most < 0 {
		panic("detectors: a shape cannot repeat a group without limit")
	}
	var all shape
	for n, power := 0, (shape{nil}); n <= most; n++ {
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
		st := &q[i]
		start, limit := at, min(len(text), at+st.max)
		for at < limit && st.set.has(text[at]) {
			at++
		}
		if at-start < st.min {
			return at, false
		}
	}
	return at, true
}

// longest returns the end of the longest alternative at text[at], or 0.
func (s shape) longest(text []byte, at int) int {
	best := 0
	for _, q := range s {
		if end, ok := q.match(text, at); ok {
			best = max(best, end)
		}
	}
	return best
}

const (
	maxTriggerLength   = 13
	maxTriggerVariants = 24
)

// triggers spells out how the sequence opens, in the automaton's folded
// alphabet. Steps of fixed width that are too varied to spell are passed
// over: offset is how far into a match the triggers start.
func (q sequence) triggers() (triggers []string, offset int) {
	for len(q[0].folded()) > maxTriggerVariants {
		offset += q[0].min
		q = q[1:]
	}
	triggers = []string{""}
	for _, st := range q {
		choices := st.folded()
		for range st.min {
			if len(triggers[0]) == maxTriggerLength || len(triggers)*len(choices) > maxTriggerVariants || len(choices) > 6 {
				return triggers, offset
			}
			var longer []string
			for _, trigger := range triggers {
				for _, c := range choices {
					longer = append(longer, trigger+string([]byte{c}))
				}
			}
			triggers = longer
		}
		if st.min != st.max {
			break
		}
	}
	return triggers, offset
}

func (st step) folded() []byte {
	var seen byteSet
	var choices []byte
	for c := range 256 {
		if f := foldByte(byte(c)); st.set.has(byte(c)) && !seen.has(f) {
			seen.add(f)
			choices = append(choices, f)
		}
	}
	return choices
}
