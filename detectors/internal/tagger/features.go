package tagger

// Features are the rows of a network that describe a candidate.
type Features struct {
	rows  [256]uint16
	count uint8
	// opens holds, where a group opens, one more than that group. Those places are the same for every candidate.
	opens [256]Group
	// pairs are the latest phrases of two words, about which neighbouring candidates all ask.
	pairs [8]phrase
}

type phrase struct {
	hash    hash
	isThing uint32
}

// Rows returns the rows.
func (f *Features) Rows() []uint16 { return f.rows[:f.count] }

// Groups tells for each row what it draws on, so that training can leave a whole source out.
func (f *Features) Groups() []Group {
	groups, group := make([]Group, f.count), Form
	for i := range groups {
		if f.opens[i] > 0 {
			group = f.opens[i] - 1
		}
		groups[i] = group
	}
	return groups
}

// A Group is a source of features.
type Group uint8

// The groups. A word's lists follow its meaning.
const (
	Form Group = iota
	Context
	Phrases
	FirstMeaning
	FirstLists
	LastMeaning
	LastLists
	MiddleMeaning
	MiddleLists
	Groups
)

// A feature with few values has a row for each. Words and gaps share the other rows by their hashes.
const (
	smallRows             = 6 << 10
	nameBits, addressBits = 15, 13

	// NameRows and AddressRows are the sizes of the two networks.
	NameRows, AddressRows = smallRows + 1<<nameBits, smallRows + 1<<addressBits
)

// A pen writes features. It is passed by value, which keeps it in registers.
type pen struct {
	to *Features
	// next is the first row that no small feature has taken yet.
	next              uint32
	count, hashedBits uint8
}

func (p pen) add(row, values uint32) pen {
	p.to.rows[p.count] = uint16(row)
	return pen{p.to, p.next + values, p.count + 1, p.hashedBits}
}

func (p pen) small(value, values uint32) pen { return p.add(p.next+value, values) }

func (p pen) hashed(h hash) pen {
	return p.add(uint32(smallRows+h.with(uint64(p.next)).mixed()>>(-p.hashedBits&63)), 1)
}

func (p pen) open(group Group) pen {
	p.to.opens[p.count] = group + 1
	return p
}

// describe returns how many rows the small features take.
func (r *reader) describe(c *candidate, f *Features) (taken uint32) {
	p := pen{to: f, hashedBits: nameBits}
	if c.kind == Address {
		p.hashedBits = addressBits
	}
	tokens := r.tokens
	first, last, before, after := &tokens[c.first], &tokens[c.last], &tokens[c.first-1], &tokens[c.last+1]

	form := emptyHash.with(uint64(first.shape))
	for i := c.first + 1; i <= c.last; i++ {
		gap := tokens[i].gap
		if gap == lineGap && c.kind == Address { // It only wraps the street.
			gap = spaceGap
		}
		form = form.with(uint64(tokens[i].shape)).with(uint64(gap))
	}
	gapBefore, gapAfter := r.gapHash(c.first), r.gapHash(c.last+1)
	p = p.open(Form).hashed(form).
		small(uint32(c.last-c.first), maxStreetWords+2).
		small(min(1, uint32(c.margin)), 2).
		hashed(gapBefore).hashed(gapAfter).
		small(uint32(before.shape)*uint32(gaps)+uint32(first.gap), uint32(shapes)*uint32(gaps)).
		small(uint32(after.shape)*uint32(gaps)+uint32(after.gap), uint32(shapes)*uint32(gaps))

	whole := r.isThing(c.first, c.last, f)
	ends := whole | whole<<1
	if c.last > c.first+1 {
		ends = r.isThing(c.first, c.first+1, f) | r.isThing(c.last-1, c.last, f)<<1
	}
	across := r.isThing(c.first-1, c.first, f) | r.isThing(c.last, c.last+1, f)<<1
	p = p.open(Phrases).small(whole, 2).small(across, 4).small(ends, 4)

	p = p.open(Context).
		hashed(gapBefore.with(uint64(before.word()))).
		hashed(gapAfter.with(uint64(after.word()))).
		hashed(tokens[c.first-2].word().with(before.word().mixed())).
		hashed(tokens[c.first-3].word()).
		neighbour(before, first.gap == spaceGap).
		neighbour(after, after.gap == spaceGap).
		farNeighbour(&tokens[c.first-2], before.gap).
		farNeighbour(&tokens[c.last+2], tokens[c.last+2].gap)

	p = p.ownWord(r.text, first, FirstMeaning).ownWord(r.text, last, LastMeaning)
	for i, middle := c.first+1, p.next; i < c.last; i++ {
		p.next = middle
		p = p.ownWord(r.text, &tokens[i], MiddleMeaning)
	}
	f.count = p.count
	return p.next
}

// word is the token's hash if the word is common, and otherwise stands for all words of its shape. So no rare word
// is learned by heart.
func (t *token) word() hash {
	const common = 5
	if t.traits.frequency() >= common || t.role != noRole {
		return t.hash
	}
	return hash(t.shape)
}

// ownWord describes one of the candidate's tokens.
func (p pen) ownWord(text []byte, t *token, meaning Group) pen {
	word, traits := text[t.start:t.end], t.traits
	var spelling hash
	if t.shape == number {
		spelling = hash(len(word)).with(uint64(min(word[0], '3'))).with(uint64(min(word[min(1, len(word)-1)], '9')))
	} else {
		spelling = hashOf(word[max(0, len(word)-3):])
	}
	ending := hashOf(word[max(0, len(word)-2):]).with(uint64(min(1, traits)))
	return p.open(Form).
		small(uint32(t.role)*uint32(shapes)+uint32(t.shape), uint32(roleCount)*uint32(shapes)).
		small(uint32(min(len(word), 15)), 16).
		hashed(spelling).hashed(ending).
		open(meaning).
		hashed(t.word()).
		small(traits.cluster(), 512).
		small(traits.given()*8+traits.family(), 64).
		small(traits.place()*8+traits.brand(), 64).
		small(traits.capitals()*8+traits.frequency(), 64).
		open(meaning+1).
		small(traits.givenList()*8+traits.familyList()*2+traits.thingList(), 32)
}

// neighbour describes the token next to a candidate. Its traits say more if only a space parts the two.
func (p pen) neighbour(t *token, touches bool) pen {
	traits, near := t.traits, uint32(0)
	if touches && t.isCapitalised() {
		near = 1
	}
	return p.hashed(t.word()).
		small(traits.cluster(), 512).
		small(near*64+traits.given()*8+traits.family(), 128).
		small(near*64+traits.capitals()*8+traits.place(), 128).
		small(near*uint32(roleCount)+uint32(t.role), 2*uint32(roleCount))
}

func (p pen) farNeighbour(t *token, between gap) pen {
	return p.hashed(t.word()).
		small(t.traits.cluster(), 512).
		small(uint32(t.shape)*uint32(gaps)+uint32(between), uint32(shapes)*uint32(gaps))
}

// isThing returns 1 if the lexicon lists a phrase of two words or more.
func (r *reader) isThing(first, last int, f *Features) uint32 {
	if first == last || !r.tokens[first].isCapitalised() && !r.tokens[last].isCapitalised() &&
		r.tokens[first].traits.capitals() < 4 {
		return 0
	}
	h := phraseHash(r.tokens[first : last+1])
	if last > first+1 {
		return r.lexicon.lookUp(h).thingList()
	}
	pair := &f.pairs[uint(first)%uint(len(f.pairs))]
	if pair.hash != h {
		*pair = phrase{h, r.lexicon.lookUp(h).thingList()}
	}
	return pair.isThing
}

// gapHash tells the gap before a token by its first and last marks. All line breaks are one, as are all quotes.
func (r *reader) gapHash(at int) hash {
	const reach = 8
	between := r.text[r.tokens[at-1].end:r.tokens[at].start]
	if len(between) > 2*reach {
		return hashMarks(hashMarks(emptyHash, between[:reach]), between[len(between)-reach:])
	}
	return hashMarks(emptyHash, between)
}

func hashMarks(h hash, marks []byte) hash {
	var previous byte
	for _, b := range marks {
		switch {
		case b == '\r':
			b = '\n'
		case b == '\t':
			b = ' '
		case b >= 0x80:
			b = '"'
		}
		if b != previous {
			h, previous = h.with(uint64(b)), b
		}
	}
	return h
}
