// Package inspect finds what JSON holds and changes it, in four stages:
//
//   - A [Collector] walks the values, each of which carries its own place and scope.
//   - [Finder]s take those values in batches, and say what they see in them.
//   - [Decide] asks the rules about each finding, and returns a [Plan].
//   - [Plan.Apply] splices the plan's decisions into the document.
//
// The plan is the one record of an inspection. Whoever reports or explains reads it.
package inspect

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/policy"
)

// An Inspector holds the memory of one inspection, which the next one reuses.
// It serves one goroutine.
type Inspector struct {
	pool     *sync.Pool
	detector *detectors.Detector
	scanner  *detectors.Scanner
	harmless harmless
	// cleanNames are the latest two, as each message of a stream brings its method and its tool.
	cleanNames [2]string

	collector Collector
	crew      crew
	search    search
	plan      Plan
}

// An inspector's memory grows with its message. Those of large messages are kept apart, so that
// there are few of them and they go when such messages stop. Those of huge ones are not kept.
var inspectors, largeInspectors = newPool(), newPool()

const (
	// LargeMessage is the size from which a message is worth [Options.Bulk].
	LargeMessage = 32 << 10
	hugeMessage  = 1 << 20
)

func newPool() *sync.Pool { return &sync.Pool{New: func() any { return new(Inspector) }} }

// Open returns an inspector for a message of a size, which must be closed.
func Open(detector *detectors.Detector, size int) *Inspector {
	pool := inspectors
	if size >= LargeMessage {
		pool = largeInspectors
	}
	in := pool.Get().(*Inspector)
	if in.pool = pool; size > hugeMessage {
		in.pool = nil
	}
	if in.detector != detector {
		in.detector, in.scanner = detector, detector.NewScanner()
		in.collector.use(in.scanner)
		clear(in.harmless.names[:])
		clear(in.cleanNames[:])
	}
	return in
}

// Close ends the use of the inspector, and of its findings and its plan.
func (in *Inspector) Close() {
	if in.collector.reset(); in.pool == nil {
		*in = Inspector{} // Finders and rules may still point here.
		return
	}
	in.crew.closeHands()
	in.search.reset()
	in.plan = Plan{}
	in.pool.Put(in)
}

// Find runs the finders over all that walk gives to the collector. Its error is
// [jsonedit.ErrDepth] or a finder's, and then the findings are incomplete.
func (in *Inspector) Find(ctx context.Context, options Options, walk func(*Collector), finders ...Finder) error {
	c, crew, s := &in.collector, &in.crew, &in.search
	s.flood, s.harmless, s.weighs = options.Flood, &in.harmless, in.pool == nil
	crew.ctx, crew.detector, crew.options, crew.finders, crew.search = ctx, in.detector, options, finders, s
	crew.helpers = helpersFor(options)
	// After a panic the scanners may still hold what they found, so none is used again.
	pool := in.pool
	in.pool = nil
	defer func() { crew.stop(int(c.collected + s.taken)) }()
	c.options, c.crew, c.harmless, c.batch = options, crew, &in.harmless, crew.next()
	walk(c)
	crew.finish(c.batch)
	s.addRepeats()
	in.pool = pool
	return cmp.Or(c.err, s.err)
}

// Plan returns the plan, which is empty before [Inspector.Decide].
func (in *Inspector) Plan() *Plan { return &in.plan }

// Scanner returns the inspector's scanner, for use outside Find.
func (in *Inspector) Scanner() *detectors.Scanner { return in.scanner }

// IsClean reports whether text that cannot be edited has nothing to hide.
func (in *Inspector) IsClean(text []byte, maxLinkLength int) bool {
	return len(in.scanner.Scan(text, nil)) == 0 && len(links.Find(nil, text, maxLinkLength)) == 0 && !holdsCanary(text)
}

// IsCleanName is IsClean for the name of a member, a method or a tool.
func (in *Inspector) IsCleanName(name string) bool {
	if slices.Contains(in.cleanNames[:], name) {
		return true
	}
	if text := []byte(name); len(in.scanner.ScanName(text)) > 0 || holdsCanary(text) {
		return false
	}
	in.cleanNames = [2]string{name, in.cleanNames[0]}
	return true
}

// Options say how values are collected.
type Options struct {
	// Keep lists the paths of a tool's data that stay. Unless it is nil, all else is dropped.
	Keep jsonedit.Paths
	// Untrusted lists the paths whose text is wrapped.
	Untrusted jsonedit.Paths
	// Binary says which files are [Unreadable].
	Binary policy.Binary
	// Sheets has the lines and cells of a table read together. In a call its placeholders would make it read
	// otherwise than it did in the result, and so refuse what was shown there.
	Sheets bool
	// Flood may be nil.
	Flood *Flood
	// SkipHarmlessNames leaves out the member names in which nothing was found before.
	// Set it only if no finder looks for something that differs from message to message.
	SkipHarmlessNames bool
	// Bulk lets other cores help, and leaves out the values that repeat one in which nothing was found.
	// Set it only for a large message, and only with this package's finders.
	Bulk bool
}

// maxReused bounds the lists that an idle inspector holds on to.
const maxReused = 1 << 16

func emptied[T any](list []T) []T {
	if cap(list) > maxReused {
		return nil
	}
	clear(list)
	return list[:0]
}
