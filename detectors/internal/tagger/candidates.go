package tagger

import (
	"bytes"
	"slices"
)

// A candidate is the tokens from first to last, inclusive.
type candidate struct {
	first, last int
	kind        Kind
	// mayLink says that it could be the end of one name and the start of the next.
	mayLink bool
	// margin is how far the score must pass the usual threshold, and lead how far it passes that.
	margin, lead float32
}

const maxNameWords, maxStreetWords = 5, 5

// propose adds the names that start at a token, or the addresses whose house number it is, and counts them.
// If they are more than most, it adds only the shortest of each kind.
func (r *reader) propose(at int, lone bool, most int) int {
	from := len(r.candidates)
	r.own, r.enough = from, from+most
	switch t := &r.tokens[at]; {
	case t.shape == number:
		r.proposeStreetsAfter(at)
		r.proposeStreetsBefore(at)
	case t.opensName():
		r.proposeNames(at, lone)
	}
	if len(r.candidates) > r.enough {
		shortest := slices.CompactFunc(r.candidates[from:], func(a, b candidate) bool { return a.kind == b.kind })
		r.candidates = r.candidates[:from+len(shortest)]
	}
	return len(r.candidates) - from
}

// add reports whether longer candidates of the kind may still be wanted.
func (r *reader) add(first, last int, kind Kind, margin float32) bool {
	at := len(r.candidates)
	r.candidates = append(r.candidates, candidate{})
	c := &r.candidates[at]
	c.first, c.last, c.kind, c.margin = first, last, kind, margin
	isShortest := at == r.own || r.candidates[at-1].kind != kind
	return at+1 < r.enough || at+1 == r.enough && !isShortest
}

func (t *token) isCapitalised() bool { return capitalised <= t.shape && t.shape <= initial }

// mayBeName leaves out the words that neither a list nor the word's meaning makes a name.
func (t *token) mayBeName() bool {
	p := t.traits
	switch {
	case t.role == grammar || t.role == honorific || t.role == generation:
		return false
	case t.shape == lower:
		return p.capitals() > 3 && (p.given() >= 5 || p.family() >= 5 || p.givenList() >= 2 || p.familyList() == 3)
	case t.shape == camel:
		return p.givenList()+p.familyList() > 0 || p.given() >= 5 || p.family() >= 5
	}
	return t.isCapitalised() && (!p.usuallyLower() || p.givenList()+p.familyList() > 0 || p.given() >= 4 ||
		p.family() >= 4)
}

func (t *token) opensName() bool {
	if t.shape == lower {
		return t.traits.givenList() == 3 && t.role != grammar ||
			t.traits.given() >= 4 && t.mayBeName() && t.end-t.start > 1 ||
			t.role == particle
	}
	return t.shape == initial || t.mayBeName()
}

// closesName is more lenient after a given name, since any word can be a surname.
func (t *token) closesName(first *token) bool {
	if t.shape == lower && first.shape != lower {
		return t.role == noRole && first.traits.given() >= 5 && t.mayBeName()
	}
	if t.shape == lower {
		return first.role != particle && t.role == noRole &&
			(t.mayBeName() || t.traits == 0 || t.traits.familyList() == 3 && first.mayBeName())
	}
	if first.shape == lower && first.role == particle { // van Gogh, but not "der Tastatur"
		return t.shape == capitalised && (t.traits.familyList() > 0 || t.traits.family() >= 5) && t.mayBeName()
	}
	if first.shape == lower {
		return t.shape == capitalised && t.mayBeName()
	}
	return t.mayBeName() || t.shape == initial ||
		t.shape == capitalised && t.role != grammar && t.role != generation && first.traits.given() >= 5
}

func (r *reader) proposeNames(at int, lone bool) {
	first := &r.tokens[at]
	isWord := first.shape == initial && (r.text[first.start] == 'A' || r.text[first.start] == 'I') &&
		r.tokens[at+1].gap != stopGap
	if isWord || r.isMember(at) {
		return
	}
	if lone && first.shape != initial && (first.shape != lower || first.mayBeName()) && !r.isCalled(at) {
		r.add(at, at, LoneName, marginOf(first, first))
	}
	spelled, isBroken := first.shape != initial && first.role != particle, false
	for last := at + 1; last < at+maxNameWords; last++ {
		t, before := &r.tokens[last], &r.tokens[last-1]
		switch {
		case t.gap == spaceGap:
		case t.gap == stopGap && (before.shape == initial || before.role == streetKind && last > at+1): // Jo St. John
		case t.gap == commaGap && last == at+1 && spelled && t.shape != lower &&
			t.traits.given()+t.traits.givenList() >= 4:
		case t.gap == lineGap && before.shape != lower && r.text[before.end] <= ' ':
		default:
			return
		}
		if isBroken = isBroken || t.gap == commaGap || t.gap == lineGap; t.shape == lower && t.role == particle {
			continue
		}
		if !t.closesName(first) || r.isCalled(last) || t.gap == lineGap && r.isLabel(last) {
			return
		}
		if spelled = spelled || t.shape != initial; !spelled {
			continue
		}
		more := r.add(at, last, FullName, marginOf(first, t))
		r.candidates[len(r.candidates)-1].mayLink = isBroken || t.traits.given() > first.traits.given()+1
		if !more {
			return
		}
	}
}

// marginOf asks more of a name in lower case, which commands and code are full of.
func marginOf(first, last *token) float32 {
	switch {
	case last.shape == lower && last.traits == 0:
		return 3
	case last.shape == lower, first.shape == lower && first.role != particle:
		return 1
	}
	return 0
}

// isMember and isCalled know the identifiers of code: pkg.Name, $Name, Name(…), Name.field, Name= and NAME:x.
func (r *reader) isMember(at int) bool {
	t, before := &r.tokens[at], &r.tokens[at-1]
	if t.start == 0 {
		return false
	}
	b := r.text[t.start-1]
	return b == '$' || b == '@' || b == '.' && before.end == t.start-1 && before.shape != edge &&
		before.end-before.start > len("Mrs")
}

func (r *reader) isCalled(at int) bool {
	t, after := &r.tokens[at], &r.tokens[at+1]
	if t.end == len(r.text) {
		return false
	}
	b, touches := r.text[t.end], after.start == t.end+1 && after.shape != edge
	return b == '(' || b == '=' || b == '{' ||
		touches && (b == ':' || b == '.' && after.shape == lower && after.role != fileType)
}

// isLabel keeps a name at the end of a line from taking in the "Phone:" that opens the next.
func (r *reader) isLabel(at int) bool { return bytes.HasPrefix(r.text[r.tokens[at].end:], []byte(":")) }

// namesStreet reports whether a word says that a street is meant.
func (r *reader) namesStreet(t *token) bool {
	return t.role == streetKind || t.role == weakKind ||
		capitalised <= t.shape && t.shape <= capitals && hasStreetEnding(r.text[t.start:t.end])
}

// inStreet reports whether a token can be a word of a street's name.
func (t *token) inStreet() bool {
	return t.isCapitalised() && t.role != grammar || t.shape == ordinal || t.shape == lower && t.role != grammar
}

// A streetWords gathers what the words beside a house number say.
type streetWords struct{ kind, strong, plain, lower, capitalised, named, wrapped bool }

func (w *streetWords) add(r *reader, t *token) {
	isKind := r.namesStreet(t)
	w.kind, w.strong = w.kind || isKind, w.strong || isKind && t.role != weakKind
	w.lower = w.lower || t.shape == lower && t.role != particle && !isKind
	w.capitalised = w.capitalised || t.isCapitalised()
	w.plain = w.plain || t.role != particle &&
		(t.traits.capitals() > 0 && t.traits.capitals() <= 4 && t.traits.frequency() >= 4 || t.traits.usuallyLower() ||
			t.role == calendar || t.shape > compound)
	w.named = w.named || t.role != particle && t.role != streetKind && (t.shape != lower || !isKind)
}

// wrap reports whether a full line ends before a token, as one may once within a street.
func (w *streetWords) wrap(r *reader, at int) bool {
	end := r.tokens[at-1].end
	if w.wrapped || r.tokens[at].gap != lineGap || r.text[end] > ' ' || !isWrapped(r.text, end) {
		return false
	}
	w.wrapped = true
	return true
}

// suffice lets a street go without a word for "street" only if its words are all proper nouns.
func (w streetWords) suffice() bool {
	if w.lower {
		return w.strong && !w.capitalised && !w.wrapped
	}
	if w.wrapped {
		return w.named && w.strong
	}
	return w.named && (w.kind || !w.plain)
}

// margin asks more of a street without such a word, since products and teams stand beside numbers too.
func (w streetWords) margin() float32 {
	if w.kind {
		return 0
	}
	return 2
}

// joinsStreet reports whether the gap before a token can stand inside a street's name.
func (r *reader) joinsStreet(at int) bool {
	before := &r.tokens[at-1]
	return r.tokens[at].gap == spaceGap ||
		r.tokens[at].gap == stopGap && before.end-before.start <= len("Avda") && (before.role > honorific ||
			before.role == particle || before.shape == initial)
}

// proposeStreetsAfter reads "12 Elm Street" and "12, rue Pasteur".
func (r *reader) proposeStreetsAfter(at int) {
	var words streetWords
	for last := at + 1; last <= at+maxStreetWords; last++ {
		t := &r.tokens[last]
		if !t.inStreet() || !r.joinsStreet(last) && (last > at+1 || t.gap != commaGap) && !words.wrap(r, last) {
			return
		}
		words.add(r, t)
		opener := &r.tokens[at+1]
		closes := t.role != particle && t.role != unit &&
			(t.shape != lower || t.role != noRole || opener.role == streetKind)
		if words.suffice() && closes && (opener.gap != commaGap || last > at+1 && words.kind) &&
			!r.add(at, last, Address, words.margin()) {
			return
		}
	}
}

// proposeStreetsBefore reads "Goethestraße 12", "Via Roma, 12", "Jalan Merdeka No. 12" and "PO Box 12".
func (r *reader) proposeStreetsBefore(at int) {
	end := at
	if before := &r.tokens[at-1]; before.role == numberWord || before.shape == initial && r.tokens[at].gap == hashGap {
		end--
	}
	if gap := r.tokens[end].gap; gap != commaGap && gap != hashGap && !r.joinsStreet(end) &&
		(gap != stopGap || !r.namesStreet(&r.tokens[end-1])) {
		return
	}
	var words streetWords
	for first := end - 1; first >= end-maxStreetWords; first-- {
		t := &r.tokens[first]
		if !t.inStreet() || first < end-1 && !r.joinsStreet(first+1) || t.role == unit {
			return
		}
		words.add(r, t)
		if words.suffice() && !words.lower && (t.shape != lower || t.role == streetKind ||
			t.role == particle && first < end-1) && !r.add(first, at, Address, words.margin()) {
			return
		}
	}
}

// span returns a candidate's bytes. An address takes in the flats and floors on either side of it, and a name
// its Jr or III.
func (r *reader) span(c candidate) Span {
	if c.kind == Address {
		c.first, c.last = r.withUnitsBefore(c.first), r.withUnitsAfter(c.last)
	} else if t := &r.tokens[c.last+1]; t.role == generation && t.shape != lower &&
		(t.gap == spaceGap || t.gap == commaGap) {
		c.last++
	}
	return Span{r.tokens[c.first].start, r.tokens[c.last].end, c.kind}
}

// isUnitNumber knows 4, 4B, B and B4.
func (t *token) isUnitNumber() bool {
	return t.gap != otherGap && t.gap != commaGap && t.gap != lineGap &&
		(t.shape == number || t.shape == initial || t.shape == identifier && t.end-t.start <= len("B123"))
}

func (r *reader) withUnitsBefore(first int) int {
	if t := &r.tokens[first]; t.shape != number && t.gap == spaceGap && r.tokens[first-1].shape == number &&
		r.tokens[first-1].gap != otherGap {
		first-- // Some write a number on both sides.
	}
	if gap := r.tokens[first].gap; gap != otherGap && gap != stopGap && r.tokens[first-1].isUnitNumber() &&
		r.tokens[first-2].role == unit {
		first -= 2
	}
	return first
}

func (r *reader) withUnitsAfter(last int) int {
	const maxUnits = 3
	if t := &r.tokens[last+1]; t.role == direction && t.gap == spaceGap && t.end-t.start <= len("NW") &&
		t.shape != lower {
		last++
	}
	for range maxUnits {
		switch t := &r.tokens[last+1]; {
		case t.gap == hashGap && t.isUnitNumber():
			last++
		case t.gap == otherGap || t.shape == edge:
			return last
		case t.role == unit && r.tokens[last+2].isUnitNumber(), t.shape == ordinal && r.tokens[last+2].role == unit:
			last += 2
		default:
			return last
		}
	}
	return last
}
