package tagger

// Features are the rows of a network that describe a candidate.
type Features struct {
	rows   [256]uint16
	groups [256]Group
	count  uint8

	// next is the first row that no small feature has taken yet.
	next       uint32
	hashedBits uint8
	group      Group
}

// Rows returns the rows.
func (f *Features) Rows() []uint16 { return f.rows[:f.count] }

// Groups tells for each row what it draws on, so that training can leave a whole source out.
func (f *Features) Groups() []Group { return f.groups[:f.count] }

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

func (f *Features) add(row, values uint32) {
	f.rows[f.count], f.groups[f.count], f.count, f.next = uint16(row), f.group, f.count+1, f.next+values
}

func (f *Features) small(value, values uint32) { f.add(f.next+value, values) }

func (f *Features) hashed(h hash) {
	f.add(uint32(smallRows+h.with(uint64(f.next)).mixed()>>((64-f.hashedBits)&63)), 1)
}

func (r *reader) describe(c candidate, f *Features) {
	f.count, f.next, f.group, f.hashedBits = 0, 0, Form, nameBits
	if c.kind == Address {
		f.hashedBits = addressBits
	}
	tokens := r.tokens
	first, last, before, after := &tokens[c.first], &tokens[c.last], &tokens[c.first-1], &tokens[c.last+1]

	form := emptyHash
	for i := c.first; i <= c.last; i++ {
		if form = form.with(uint64(tokens[i].shape)); i > c.first {
			form = form.with(uint64(tokens[i].gap))
		}
	}
	f.hashed(form)
	f.small(uint32(c.last-c.first), maxStreetWords+2)
	f.small(min(1, uint32(c.margin)), 2)
	gapBefore, gapAfter := r.gapHash(c.first), r.gapHash(c.last+1)
	f.hashed(gapBefore)
	f.hashed(gapAfter)
	f.small(uint32(before.shape)*uint32(gaps)+uint32(first.gap), uint32(shapes)*uint32(gaps))
	f.small(uint32(after.shape)*uint32(gaps)+uint32(after.gap), uint32(shapes)*uint32(gaps))

	f.group = Phrases
	whole := r.isThing(c.first, c.last)
	ends := whole | whole<<1
	if c.last > c.first+1 {
		ends = r.isThing(c.first, c.first+1) | r.isThing(c.last-1, c.last)<<1
	}
	f.small(whole, 2)
	f.small(r.isThing(c.first-1, c.first)|r.isThing(c.last, c.last+1)<<1, 4)
	f.small(ends, 4)

	f.group = Context
	f.hashed(gapBefore.with(uint64(before.word())))
	f.hashed(gapAfter.with(uint64(after.word())))
	f.hashed(tokens[c.first-2].word().with(before.word().mixed()))
	f.hashed(tokens[c.first-3].word())
	f.neighbour(before, first.gap == spaceGap)
	f.neighbour(after, after.gap == spaceGap)
	f.farNeighbour(&tokens[c.first-2], before.gap)
	f.farNeighbour(&tokens[c.last+2], tokens[c.last+2].gap)

	r.describeWord(f, first, FirstMeaning)
	r.describeWord(f, last, LastMeaning)
	middle := f.next
	for i := c.first + 1; i < c.last; i++ {
		f.next = middle
		r.describeWord(f, &tokens[i], MiddleMeaning)
	}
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

func (r *reader) describeWord(f *Features, t *token, meaning Group) {
	word, p := r.text[t.start:t.end], t.traits
	f.group = Form
	f.small(uint32(t.role)*uint32(shapes)+uint32(t.shape), uint32(roleCount)*uint32(shapes))
	f.small(uint32(min(len(word), 15)), 16)
	if t.shape == number {
		f.hashed(hash(len(word)).with(uint64(min(word[0], '3'))).with(uint64(min(word[min(1, len(word)-1)], '9'))))
	} else {
		f.hashed(hashOf(word[max(0, len(word)-3):]))
	}
	f.hashed(hashOf(word[max(0, len(word)-2):]).with(uint64(min(1, p))))
	f.group = meaning
	f.hashed(t.word())
	f.small(p.cluster(), 512)
	f.small(p.given()*8+p.family(), 64)
	f.small(p.place()*8+p.brand(), 64)
	f.small(p.capitals()*8+p.frequency(), 64)
	f.group = meaning + 1
	f.small(p.givenList()*8+p.familyList()*2+p.thingList(), 32)
}

// neighbour describes the token next to a candidate. Its traits say more if only a space parts the two.
func (f *Features) neighbour(t *token, touches bool) {
	p, near := t.traits, uint32(0)
	if touches && t.isCapitalised() {
		near = 1
	}
	f.hashed(t.word())
	f.small(p.cluster(), 512)
	f.small(near*64+p.given()*8+p.family(), 128)
	f.small(near*64+p.capitals()*8+p.place(), 128)
	f.small(near*uint32(roleCount)+uint32(t.role), 2*uint32(roleCount))
}

func (f *Features) farNeighbour(t *token, between gap) {
	f.hashed(t.word())
	f.small(t.traits.cluster(), 512)
	f.small(uint32(t.shape)*uint32(gaps)+uint32(between), uint32(shapes)*uint32(gaps))
}

// isThing returns 1 if the lexicon lists a phrase of two words or more.
func (r *reader) isThing(first, last int) uint32 {
	if first == last || !r.tokens[first].isCapitalised() && !r.tokens[last].isCapitalised() &&
		r.tokens[first].traits.capitals() < 4 {
		return 0
	}
	return r.lexicon.lookUp(phraseHash(r.tokens[first : last+1])).thingList()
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
