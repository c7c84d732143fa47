package inspect

import (
	"cmp"
	"context"
	"slices"

	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/jsonedit"
)

const (
	// batchSize keeps a batch in the processor's cache, and a huge message out of memory.
	batchSize = 192
	// sharedBatchBytes ends a batch of long texts early, so that several cores each get some.
	sharedBatchBytes = 8 << 10
)

// A batch is some values that follow each other, and what the finders saw in them.
type batch struct {
	values []Value
	bytes  int
	// run, if set, has yet to be walked for them.
	run run
	// shared says that other cores may help with it.
	shared bool
	// walked are the documents in strings that no later batch needs.
	walked []*jsonedit.Doc

	// found is in order, but precedence has not been applied.
	found []Finding
	err   error
	// failure is what a finder panicked with on a helper's goroutine.
	failure *cores.Panic
	// queued says that the fields above belong to whoever takes it from the queue.
	queued bool
}

// search runs the finders.
func (b *batch) search(ctx context.Context, finders []Finder) {
	b.found = findStructure(b.found[:0], b.values)
	if b.shared && b.bytes >= longText {
		b.searchOnSeveralCores(ctx, finders)
	} else {
		for _, finder := range finders {
			var err error
			b.found, err = finder.Find(ctx, b.found, b.values)
			b.err = cmp.Or(b.err, err)
		}
	}
	if !slices.IsSortedFunc(b.found, compareFindings) {
		slices.SortFunc(b.found, compareFindings)
	}
}

// searchOnSeveralCores is for a long text, which cannot be shared out in batches. The slowest finders come last.
func (b *batch) searchOnSeveralCores(ctx context.Context, finders []Finder) {
	found, errs := make([][]Finding, len(finders)), make([]error, len(finders))
	cores.Share(len(finders), 1, func(_, turn, _ int) {
		i := len(finders) - 1 - turn
		found[i], errs[i] = finders[i].Find(ctx, nil, b.values)
	})
	b.found, b.err = append(b.found, slices.Concat(found...)...), cmp.Or(errs...)
}

// byValue yields each value with its findings.
func (b *batch) byValue(yield func(*Value, []Finding) bool) {
	found := b.found
	for i := range b.values {
		count := countIn(found, &b.values[i])
		if !yield(&b.values[i], found[:count]) {
			return
		}
		found = found[count:]
	}
}

// empty readies the batch for more values. What it held stays in its memory until forget.
func (b *batch) empty() {
	for _, doc := range b.walked {
		doc.Discard()
	}
	clear(b.walked)
	b.run = run{}
	b.values, b.bytes, b.walked, b.found, b.err = b.values[:0], 0, b.walked[:0], emptied(b.found), nil
}

// forget lets go of a message of so many values.
func (b *batch) forget(values int) {
	clear(b.values[:min(values, cap(b.values))])
	clear(b.walked)
	*b = batch{values: b.values[:0], walked: b.walked[:0], found: emptied(b.found)}
}
