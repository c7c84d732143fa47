package inspect

import (
	"cmp"
	"context"
	"sync"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
)

// A run is some records that the walk leaves to whichever core is free. Memory that two cores both
// touch is slow, so one core walks and searches them, and hands on only the values that matter.
type run struct {
	jsonedit.Run
	scope Scope
	way   digest
}

// runSize is the most bytes in a run. Fewer than leastRun are not worth handing over.
const runSize, leastRun = 8 << 10, 2 << 10

// A hand is what one core needs to search for a crew.
type hand struct {
	detector *detectors.Detector
	scanner  *detectors.Scanner
	finders  []Finder
	harmless harmless
	// collector walks runs into own.
	collector Collector
	own       batch
	// kept holds the containers of the values that were handed on.
	kept jsonedit.Containers
}

var hands = sync.Pool{New: func() any { return new(hand) }}

func openHand(detector *detectors.Detector, options Options, finders []Finder) *hand {
	h := hands.Get().(*hand)
	if h.detector != detector {
		h.detector, h.scanner = detector, detector.NewScanner()
		h.collector.use(h.scanner)
		clear(h.harmless.names[:])
	}
	for _, finder := range finders {
		if d, scans := finder.(detection); scans {
			d.scanner = h.scanner
			finder = d
		}
		h.finders = append(h.finders, finder)
	}
	h.collector.options, h.collector.harmless, h.collector.batch = options, &h.harmless, &h.own
	return h
}

func (h *hand) close() {
	h.own.forget(int(h.collector.collected))
	h.collector.reset()
	h.kept.Reset()
	h.finders = emptied(h.finders)
	hands.Put(h)
}

// search fills in a batch, which holds either values or a run.
func (h *hand) search(ctx context.Context, b *batch) {
	if b.run.In == nil {
		b.search(ctx, h.finders)
		return
	}
	// What a few records show to be harmless is left out of the next ones.
	const few = 32
	for i, element := range b.run.Elements() {
		if h.collector.visitElement(b.run.In, i, element, b.run.way, &b.run.scope); len(h.own.values) >= few {
			h.sift(ctx, b)
		}
	}
	h.sift(ctx, b)
	for i := range b.found { // The list of values may have moved as it grew.
		b.found[i].Value = &b.values[b.found[i].Value.order]
	}
}

// sift searches what has been walked, and adds to a batch the values that have findings or may yet get some.
func (h *hand) sift(ctx context.Context, b *batch) {
	own, walked := &h.own, &h.collector.containers
	own.search(ctx, h.finders)
	for v, found := range own.byValue {
		if len(found) == 0 && own.err == nil {
			h.harmless.note(v)
		}
		if len(found) == 0 && !mayRepeat(v, nil) {
			continue
		}
		h.kept.Adopt(&v.Place, walked)
		v.order, v.digest = int32(len(b.values)), 0
		b.values = append(b.values, *v)
		for i := range found {
			found[i].Value = &b.values[v.order]
		}
	}
	b.found, b.err = append(b.found, own.found...), cmp.Or(b.err, own.err, h.collector.err)
	b.walked, own.walked = append(b.walked, own.walked...), emptied(own.walked)
	own.empty()
	walked.Reset()
}
