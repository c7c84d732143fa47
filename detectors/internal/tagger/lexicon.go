package tagger

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/fold"
)

// Traits are what the lexicon knows of a word. All are 0 for a word that it lacks.
type Traits struct {
	// Cluster, from 1 to 511, gathers words of like meaning.
	Cluster uint32
	// These rate from 0 to 7 how much the word's meaning is like that of each kind of name.
	Given, Family, Place, Brand uint32
	// Capitals runs from 1, for a word that is seldom capitalised, to 7. Frequency runs from 1, for a rare word, to 7.
	Capitals, Frequency uint32
	// These rate from 0 to 3 how common a listed name is.
	GivenList, FamilyList uint32
	// ThingList is 1 for a word or a phrase that names a place, a company or a product.
	ThingList uint32
}

// packed holds traits in 32 bits.
type packed uint32

func (t Traits) pack() packed {
	return packed(t.Cluster | t.Given<<9 | t.Family<<12 | t.Place<<15 | t.Brand<<18 | t.Capitals<<21 |
		t.Frequency<<24 | t.GivenList<<27 | t.FamilyList<<29 | t.ThingList<<31)
}

func (p packed) cluster() uint32    { return uint32(p) & 511 }
func (p packed) given() uint32      { return uint32(p) >> 9 & 7 }
func (p packed) family() uint32     { return uint32(p) >> 12 & 7 }
func (p packed) place() uint32      { return uint32(p) >> 15 & 7 }
func (p packed) brand() uint32      { return uint32(p) >> 18 & 7 }
func (p packed) capitals() uint32   { return uint32(p) >> 21 & 7 }
func (p packed) frequency() uint32  { return uint32(p) >> 24 & 7 }
func (p packed) givenList() uint32  { return uint32(p) >> 27 & 3 }
func (p packed) familyList() uint32 { return uint32(p) >> 29 & 3 }
func (p packed) thingList() uint32  { return uint32(p) >> 31 }

// usuallyLower reports whether the word is known, and is more often a plain word than a name of any kind.
func (p packed) usuallyLower() bool { return p.capitals() != 0 && p.capitals() <= 3 }

// Lexicon is an open hash table. A slot holds 16 bits of a word's hash, never 0, and its packed traits.
type Lexicon string

const slotSize = 6

// Entry is a word or a phrase of the lexicon.
type Entry struct {
	Word string
	Traits
}

// NewLexicon builds a lexicon. Earlier entries are found sooner, and win over later ones that fold to the same word.
func NewLexicon(entries []Entry) Lexicon {
	slots := len(entries)*5/4 + 1
	table := make([]byte, slots*slotSize)
	var r reader
	for _, e := range entries {
		r.open("", []byte(e.Word))
		r.advance()
		slot, check := placeOf(phraseHash(r.tokens[r.from:r.to]), slots)
		for ; ; slot = (slot + 1) % slots {
			held := binary.LittleEndian.Uint16(table[slot*slotSize:])
			if held == 0 {
				binary.LittleEndian.PutUint16(table[slot*slotSize:], check)
				binary.LittleEndian.PutUint32(table[slot*slotSize+2:], uint32(e.pack()))
			}
			if held == 0 || held == check {
				break
			}
		}
	}
	return Lexicon(table)
}

func placeOf(h hash, slots int) (slot int, check uint16) {
	mixed := h.mixed()
	return int(mixed >> 32 * uint64(slots) >> 32), max(1, uint16(mixed>>16))
}

func (l Lexicon) lookUp(h hash) packed {
	slot, check := placeOf(h, len(l)/slotSize)
	for at := slot * slotSize; len(l) > 0; at += slotSize {
		if at == len(l) {
			at = 0
		}
		s := l[at : at+slotSize]
		switch uint16(s[0]) | uint16(s[1])<<8 {
		case check:
			return packed(s[2]) | packed(s[3])<<8 | packed(s[4])<<16 | packed(s[5])<<24
		case 0:
			return 0
		}
	}
	return 0
}

// IsPlainWord reports whether a word is far more often a plain word than a name, as "field" and "will" are.
func IsPlainWord(word []byte) bool { return builtIn.Lexicon.lookUp(hashOf(word)).usuallyLower() }

// IsGivenName reports whether a word is a listed given name that is neither a thing's name nor a plain word.
func IsGivenName(word []byte) bool {
	p := builtIn.Lexicon.lookUp(hashOf(word))
	return p.givenList() > 0 && p.thingList() == 0 && !p.usuallyLower()
}

// IsSurname is as [IsGivenName], for surnames.
func IsSurname(word []byte) bool {
	p := builtIn.Lexicon.lookUp(hashOf(word))
	return p.familyList() > 0 && p.thingList() == 0 && !p.usuallyLower()
}

// A hash is FNV-1a over folded runes. It is part of the model's format.
type hash uint64

const emptyHash hash = 14695981039346656037

func (h hash) with(value uint64) hash { return (h ^ hash(value)) * 1099511628211 }

func (h hash) mixed() uint64 { return uint64(h^h>>29) * 0x9E3779B97F4A7C15 }

func hashOf(word []byte) hash {
	h := emptyHash
	for len(word) > 0 {
		if b := word[0]; 'a' <= b && b <= 'z' {
			h, word = h.with(uint64(b)), word[1:]
			continue
		}
		r, size := utf8.DecodeRune(word)
		h, word = h.withRune(r), word[size:]
	}
	return h
}

func (h hash) withRune(r rune) hash {
	if r == '’' {
		r = '\''
	}
	if r = fold.Rune(r); r == fold.Dropped {
		return h
	}
	return h.with(uint64(r))
}

// phraseHash of one token is that token's hash.
func phraseHash(tokens []token) hash {
	var h hash
	for i := range tokens {
		h = hash(h.mixed()) + tokens[i].hash
	}
	return h
}
