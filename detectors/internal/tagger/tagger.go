// Package tagger finds people's names and street addresses in prose, with a small model that is part of the binary.
//
// A text is cut into tokens, and the lexicon gives each word its traits. Cheap rules then propose the runs of
// tokens that could be a name or an address, and a network with one hidden layer scores each from its own words and
// those around it. The model is read in place, so it costs no time at start-up and no heap.
//
// The model's files hold hashes and numbers only. `make model` writes them, and must be run
// again after any change to tokens, roles, candidates or features.
package tagger

import (
	_ "embed"
	"iter"
	"slices"
)

// Kind is what a span holds.
type Kind uint8

// The kinds.
const (
	Nothing Kind = iota
	// FullName is a name of two words or more.
	FullName
	LoneName
	Address
)

// Span is a finding at the bytes [Start, End).
type Span struct {
	Start, End int
	Kind       Kind
}

// Model is what the trainer writes.
type Model struct {
	Lexicon          Lexicon
	Names, Addresses Network
}

var (
	//go:embed model/lexicon.bin
	lexiconFile string
	//go:embed model/names.bin
	namesFile string
	//go:embed model/addresses.bin
	addressesFile string

	builtIn = Model{Lexicon(lexiconFile), Network(namesFile), Network(addressesFile)}
)

// The thresholds are log-odds, chosen on the development part of the corpus.
var thresholds = [...]float32{FullName: 0.6, LoneName: 0, Address: -0.25}

// leeway is how far a name may fall short, if it holds one that does not: half a name hidden is a name shown.
const leeway = 1.5

// A Share cuts [0, n) into parts of at most a size, and returns when work has had each.
type Share func(n, size int, work func(worker, from, to int))

// Tagger holds the buffers of one goroutine. The zero value uses the built-in model, and finds no lone names.
type Tagger struct {
	// Model replaces the built-in model.
	Model *Model
	// LoneNames also finds names of one word.
	LoneNames bool
	// Share, unless nil, lets other cores help, which allocates.
	Share Share

	reader        reader
	features      Features
	spans, likely []Span
}

func (t *Tagger) model() *Model {
	if t.Model != nil {
		return t.Model
	}
	return &builtIn
}

// Candidates calls visit with each span that the model would score, and its features.
func (t *Tagger) Candidates(text []byte, visit func(Span, *Features)) {
	for candidates := range t.windows(text) {
		for _, c := range candidates {
			t.reader.describe(&c, &t.features)
			visit(t.reader.span(c), &t.features)
		}
	}
}

// windows yields the candidates in each window of tokens, while the reader holds that.
func (t *Tagger) windows(text []byte) iter.Seq[[]candidate] {
	return func(yield func([]candidate) bool) {
		r := &t.reader
		r.open(t.model().Lexicon, text)
		// Prose has far fewer candidates than words. Where a text has more for long, only the shortest are scored.
		const maxCredit = 512
		for credit, more := maxCredit, true; more && r.advance(); more = yield(r.candidates) {
			r.candidates = r.candidates[:0]
			for at := r.from; at < r.to; at++ {
				credit = min(credit+1, maxCredit)
				credit = max(0, credit-r.propose(at, t.LoneNames, credit))
			}
		}
		r.text = nil
	}
}

// Score returns the log-odds that a candidate is what its kind says.
func (m *Model) Score(kind Kind, features *Features) float32 {
	if kind == Address {
		return m.Addresses.score(features.Rows())
	}
	return m.Names.score(features.Rows())
}

// Find returns the names and addresses in a text. The spans are sorted, disjoint, and valid until the next call.
func (t *Tagger) Find(text []byte) []Span {
	t.spans, t.likely = t.spans[:0], t.likely[:0]
	for candidates := range t.windows(text) {
		t.rate(candidates)
		for _, c := range candidates {
			if c.lead > 0 {
				t.spans = append(t.spans, t.reader.span(c))
			} else if c.lead > -leeway && c.kind == FullName {
				t.likely = append(t.likely, t.reader.span(c))
			}
		}
	}
	t.spans = join(text, t.spans)
	sure := t.spans
	for _, span := range t.likely {
		for len(sure) > 0 && sure[0].End <= span.Start {
			sure = sure[1:]
		}
		if len(sure) > 0 && sure[0].Kind == FullName && span.Start <= sure[0].Start && sure[0].End <= span.End {
			t.spans = append(t.spans, span)
		}
	}
	return join(text, t.spans)
}

// rate gives each candidate its lead.
func (t *Tagger) rate(candidates []candidate) {
	const worthSharing = 192
	if t.Share == nil {
		t.rateSome(candidates, &t.features)
		return
	}
	t.Share(len(candidates), worthSharing, func(_, from, to int) { t.rateSome(candidates[from:to], new(Features)) })
}

func (t *Tagger) rateSome(candidates []candidate, features *Features) {
	for i := range candidates {
		c := &candidates[i]
		t.reader.describe(c, features)
		c.lead = t.model().Score(c.kind, features) - thresholds[c.kind] - c.margin
	}
}

// join makes one span of those that overlap, and of names that only a space parts. Many streets bear a person's
// name, so an address wins.
func join(text []byte, spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	joined := spans[:0]
	for _, span := range spans {
		if len(joined) == 0 {
			joined = append(joined, span)
			continue
		}
		last := &joined[len(joined)-1]
		touches := span.Start == last.End+1 && text[last.End] == ' ' && last.Kind != Address && span.Kind != Address &&
			(last.Kind == LoneName || span.Kind == LoneName)
		switch {
		case span.Start >= last.End && !touches:
			joined = append(joined, span)
		case last.Kind == Address || span.Kind == Address:
			last.End, last.Kind = max(last.End, span.End), Address
		default:
			last.End, last.Kind = max(last.End, span.End), FullName
		}
	}
	return joined
}
