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
	"slices"
	"sync/atomic"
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
	// inWindow says that the reader holds candidates which have yet to be judged.
	inWindow bool
	// credit is how many more candidates than tokens there may be.
	credit int
}

func (t *Tagger) model() *Model {
	if t.Model != nil {
		return t.Model
	}
	return &builtIn
}

// Candidates calls visit with each span that the model would score, and its features.
func (t *Tagger) Candidates(text []byte, visit func(Span, *Features)) {
	r := &t.reader
	for t.open(text); t.inWindow; t.nextWindow() {
		for _, c := range r.candidates {
			r.describe(&c, &t.features)
			visit(r.span(c), &t.features)
		}
	}
}

// Prose has far fewer candidates than words. Where a text has more for long, only the shortest are scored.
const maxCredit = 512

func (t *Tagger) open(text []byte) {
	t.reader.open(t.model().Lexicon, text)
	t.spans, t.likely, t.credit = t.spans[:0], t.likely[:0], maxCredit
	t.nextWindow()
}

// nextWindow has the reader hold the next tokens, and their candidates.
func (t *Tagger) nextWindow() {
	r := &t.reader
	if t.inWindow, r.candidates = r.advance(), r.candidates[:0]; !t.inWindow {
		r.text = nil
		return
	}
	for at := r.from; at < r.to; at++ {
		t.credit = min(t.credit+1, maxCredit)
		t.credit = max(0, t.credit-r.propose(at, t.LoneNames, t.credit))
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
	t.open(text)
	return t.Finish(text, nil)
}

// Begin does a part of Find. It stops where candidates come so thick that it pays to wait for what the rules find,
// and once the rest is unwanted.
func (t *Tagger) Begin(text []byte, unwanted *atomic.Bool) (isDone bool) {
	const tokensEach = 4
	for t.open(text); t.inWindow && len(t.reader.candidates) < window/tokensEach && !unwanted.Load(); t.nextWindow() {
		t.judge()
	}
	return !t.inWindow
}

// Finish does the rest. If isHidden is not nil, it may leave out what lies within the spans that that knows.
func (t *Tagger) Finish(text []byte, isHidden func(start, end int) bool) []Span {
	for ; t.inWindow; t.nextWindow() {
		if isHidden != nil {
			t.reader.dropHidden(isHidden)
		}
		t.judge()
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

// Forget lets go of a text that was begun and not finished.
func (t *Tagger) Forget() { t.reader.text, t.inWindow = nil, false }

// judge keeps the window's candidates that pass, and those that come close.
func (t *Tagger) judge() {
	r := &t.reader
	t.rate(r.candidates, false)
	if r.dropLinks() {
		t.rate(r.candidates, true)
	}
	for _, c := range r.candidates {
		if c.lead > 0 {
			t.spans = append(t.spans, r.span(c))
		} else if c.lead > -leeway && c.kind == FullName {
			t.likely = append(t.likely, r.span(c))
		}
	}
}

// rate gives their lead to the candidates that may be links, or else to the others.
func (t *Tagger) rate(candidates []candidate, links bool) {
	const worthSharing = 256
	if t.Share == nil {
		t.rateSome(candidates, links, &t.features)
		return
	}
	t.Share(len(candidates), worthSharing, func(_, from, to int) { t.rateSome(candidates[from:to], links, new(Features)) })
}

func (t *Tagger) rateSome(candidates []candidate, links bool, features *Features) {
	for i := range candidates {
		if c := &candidates[i]; c.mayLink == links {
			t.reader.describe(c, features)
			c.lead = t.model().Score(c.kind, features) - thresholds[c.kind] - c.margin
		}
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
