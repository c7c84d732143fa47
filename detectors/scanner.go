package detectors

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/disguise"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/layout"
	"github.com/hushproc/hushproc/detectors/internal/prose"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/person"
	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/marks"
)

// Scanner holds the buffers and caches of one goroutine.
type Scanner struct {
	detector  *Detector
	names     *field.Cache
	found     finding.List
	nothing   finding.List
	spans     []Span
	layouts   layout.Readers
	folder    disguise.Folder
	unescaper disguise.Unescaper
	decoder   disguise.Decoder
	nearWords []nearWord
	// prose is nil when the model is off. inProse is set while it has a text in hand.
	prose               *prose.Reader
	inProse, skipsProse bool
	// leavesProse is set once it is known that the model reads the text's plain form instead.
	leavesProse atomic.Bool
	// shares lets it use other cores, which allocates.
	shares bool

	// inner scans what this scanner has folded or decoded.
	inner *Scanner
	// aside scans a long text's plain form on another core.
	aside *Scanner
	depth int

	// longRead is the last long run that a format read, which none reads again.
	longRead extent
	// triggered is set once an action has run, so that clean values skip the reset.
	triggered bool
}

// NewScanner returns a scanner, which is worth reusing.
func (d *Detector) NewScanner() *Scanner {
	s := d.newScanner(field.NewCache(&d.names), 0)
	s.prose = d.newProseReader()
	return s
}

func (d *Detector) newScanner(names *field.Cache, depth int) *Scanner {
	s := &Scanner{detector: d, names: names, depth: depth}
	s.layouts.Init(names, &s.found, s.unescape)
	return s
}

// Scan inspects a decoded string. place may be nil. The spans are sorted,
// disjoint, and valid until the scanner's next call. A placeholder that the
// guard wrote is never a finding.
func (s *Scanner) Scan(text []byte, place Place) []Span {
	s.scan(text, place)
	return s.unpack()
}

// ScanLong is Scan for a text that may have millions of findings. They take a third of the memory,
// and stay valid. The name model reads it on another core. No text may be longer than 2 GiB.
func (s *Scanner) ScanLong(text []byte, place Place) iter.Seq[Span] {
	s.shares = true
	defer func() { s.shares = false }()
	s.scan(text, place)
	return s.found.Detach().All
}

// ScanLayout is ScanLong without the name model, for lines that are each scanned by themselves too.
func (s *Scanner) ScanLayout(text []byte) iter.Seq[Span] {
	s.skipsProse = true
	defer func() { s.skipsProse = false }()
	s.scan(text, nil)
	return s.found.Detach().All
}

func (s *Scanner) unpack() []Span {
	const maxReused = 1 << 16
	count := s.found.Len()
	if count == 0 {
		s.found.Reset()
		return nil
	}
	if cap(s.spans) > maxReused {
		s.spans = nil
	}
	s.spans = slices.Grow(s.spans[:0], count)[:count]
	for i := range s.spans {
		s.spans[i] = s.found.At(i)
	}
	s.found.Reset()
	return s.spans
}

// worthSharing is the length from which a text is worth another core.
const worthSharing = 8 << 10

// scan leaves what it finds in s.found.
func (s *Scanner) scan(text []byte, place Place) {
	s.layouts.Record.Place = place
	if s.shares && len(text) >= worthSharing && s.prose != nil && s.prose.Wants(text, &s.layouts.Record) {
		s.scanOnTwoCores(text)
		return
	}
	s.runTriggers(text)
	s.finish(text)
}

func (s *Scanner) scanOnTwoCores(text []byte) {
	var tagged *prose.Tagged
	s.leavesProse.Store(false)
	cores.Both(func() {
		s.runTriggers(text)
		s.applyRules(text)
	}, func() { tagged = s.prose.Tag(text, cores.Share, &s.leavesProse) })
	if s.inProse && !tagged.IsDone && s.found.Len() > 0 {
		hidden := marks.New(len(text))
		for i := range s.found.Len() {
			span := s.found.At(i)
			hidden.Set(span.Start, span.End)
		}
		tagged.IsHidden = hidden.All
	}
	s.conclude(text, tagged)
	tagged.Release(text)
}

func (s *Scanner) runTriggers(text []byte) {
	a := s.detector.automaton
	for i, state := 0, uint32(0); i < len(text); {
		if i, state = a.Advance(text, i, state); a.HasHits(state) {
			s.triggered = true
			for _, h := range a.HitsOf(state) {
				s.detector.actions[h.Action](s, text, i-h.Length, i)
			}
		}
	}
}

// ScanNumber inspects a JSON number, which is found whole or not at all.
func (s *Scanner) ScanNumber(literal []byte, place Place) []Span {
	const shortestBareNumber = 11
	var spans []Span
	if len(literal) >= shortestBareNumber {
		spans = s.Scan(literal, place)
	} else {
		s.layouts.Record.Place = place
		s.finish(literal)
		spans = s.unpack()
	}
	if len(spans) != 1 || spans[0].Start != 0 || spans[0].End != len(literal) {
		return nil
	}
	return spans
}

// ScanName inspects the name of a member.
func (s *Scanner) ScanName(name []byte) []Span {
	if s.names.LookUp(name).Clean {
		return nil
	}
	spans := s.Scan(name, nil)
	s.names.LookUp(name).Clean = len(spans) == 0
	return spans
}

// IsLabel reports whether a field's name or a column's heading announces some type.
func (s *Scanner) IsLabel(name []byte) bool { return s.names.LookUp(name).Meaning.Labels != nil }

// finish does what needs no trigger, and turns the findings into spans.
func (s *Scanner) finish(text []byte) {
	s.applyRules(text)
	s.conclude(text, nil)
}

func (s *Scanner) applyRules(text []byte) {
	if s.layouts.Record.Place != nil {
		s.layouts.Record.ReadField(text)
	}
	for _, p := range s.detector.patterns {
		p.scan(s, text)
	}
	s.inProse = s.prose != nil && !s.skipsProse && s.prose.Wants(text, &s.layouts.Record)
	if s.triggered {
		s.readLinesAndDisguises(text)
		s.folder.Forget()
		s.decoder.Reset()
		s.triggered, s.longRead, s.nearWords = false, extent{}, s.nearWords[:0]
	}
}

func (s *Scanner) readLinesAndDisguises(text []byte) {
	if s.depth == maxDepth {
		s.found.HasHeader = s.layouts.Finish(text)
		return
	}
	leavesProse := s.folder.UndoAll(text)
	if leavesProse {
		s.leavesProse.Store(true)
	}
	if s.shares && len(text) >= worthSharing {
		s.readLinesOnTwoCores(text)
	} else {
		s.found.HasHeader = s.layouts.Finish(text)
		s.folder.ScanAll(text, s.rescan, &s.found)
	}
	s.folder.ScanRest(text, s.rescan, &s.found)
	s.inProse = s.inProse && !leavesProse
}

// readLinesOnTwoCores has the text's plain form scanned meanwhile, which takes as long as the first scan.
func (s *Scanner) readLinesOnTwoCores(text []byte) {
	if s.aside == nil {
		s.aside = s.detector.NewScanner()
	}
	aside := s.aside
	aside.depth, aside.inProse, aside.shares = s.depth, s.inProse, true
	aside.layouts.Record.Place = s.layouts.Record.Place // The readers of lines do not ask it.
	cores.Both(func() { s.found.HasHeader = s.layouts.Finish(text) },
		func() { s.folder.ScanAll(text, aside.rescan, &aside.found) })
	aside.layouts.Record.Place = nil
	s.found.AddAll(&aside.found, finding.ByFormat)
}

// conclude finds the names that no rule has.
func (s *Scanner) conclude(text []byte, tagged *prose.Tagged) {
	if s.inProse {
		s.prose.Read(text, tagged, &s.layouts.Record, &s.found)
	}
	personName := s.detector.personName
	if personName != nil && s.prose != nil {
		s.layouts.Excerpts.Read(text, &s.found, s.detector.types)
	}
	s.layouts.Record.Place, s.inProse = nil, false
	if s.found.Len() == 0 {
		return
	}
	if personName != nil {
		person.FindNamesBeside(text, &s.found, personName, s.detector.knowsKorean)
	}
	s.found.Merge(text)
}

func (s *Scanner) tryFormat(info *TypeInfo, f *rule.Format, find rule.Finder, text []byte, at int) {
	if s.longRead.start < at && at < s.longRead.end {
		return
	}
	start, end, ok := find(text, at)
	if end-at > ascii.LongRun && end > s.longRead.end {
		s.longRead = extent{at, end}
	}
	if ok && (f.Valid == nil || f.Valid(text[start:end])) &&
		(!f.UnlessOpaque || !s.layouts.Record.SaidToBeOpaque(text, start)) &&
		(!f.UnlessMessageID || !s.layouts.Record.IsMessageID(text, start, end)) {
		s.found.Add(Span{Start: start, End: end, Info: info}, finding.ByFormat)
	}
}

// maxDepth allows an encoding within an encoding, and a fold of that.
const maxDepth = 3

// rescan is a [disguise.Rescan].
func (s *Scanner) rescan(text []byte, whole bool) *finding.List {
	if s.depth == maxDepth {
		return &s.nothing
	}
	if s.inner == nil {
		s.inner = s.detector.newScanner(s.names, s.depth+1)
	}
	// The model reads disguised prose again, but not a link that its escapes make look like prose.
	if s.inner.prose = nil; s.inProse {
		s.inner.prose = s.prose
	}
	var place Place
	if whole {
		place = s.layouts.Record.Place
	}
	s.inner.shares = s.shares
	s.inner.scan(text, place)
	return &s.inner.found
}

// unescape is a [layout.Unescape].
func (s *Scanner) unescape(text []byte, start, end int, place Place) {
	own := s.layouts.Record.Place
	s.layouts.Record.Place = place
	s.unescaper.Scan(text, start, end, s.rescan, &s.found)
	s.layouts.Record.Place = own
}

type extent struct{ start, end int }
