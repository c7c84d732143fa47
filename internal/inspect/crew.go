package inspect

import (
	"context"
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/cores"
)

const (
	// queuedEach is how many batches wait for each helper, which can take a millisecond to wake.
	queuedEach = 10
	// pendingEach is how far the walk may run ahead of a helper that has lost its core.
	pendingEach = 16
)

// A crew searches the batches of one message, and hands them on in their order. For a large
// message it has helpers on other cores. The walking goroutine searches what they have no time
// for, so it never waits for a helper that found no free core.
type crew struct {
	ctx      context.Context
	detector *detectors.Detector
	options  Options
	finders  []Finder
	search   *search

	// helpers is how many may be started. The channels are nil until they are.
	helpers         int
	queue, searched chan *batch
	// hands are those of the walking goroutine and of each helper, from their first batch on.
	hands [cores.Most]*hand
	// pending are the batches that have not been handed on, the oldest first.
	pending []*batch
	spare   []*batch
}

func helpersFor(options Options) int {
	if !options.Bulk {
		return 0
	}
	return cores.Count() - 1
}

// next returns an empty batch.
func (c *crew) next() *batch {
	last := len(c.spare) - 1
	if last < 0 {
		return &batch{values: make([]Value, 0, batchSize)}
	}
	b := c.spare[last]
	c.spare = c.spare[:last]
	return b
}

// take has a batch searched while the walk goes on.
func (c *crew) take(b *batch) {
	most := pendingEach * c.helpers
	isFirst := c.queue == nil
	if isFirst && c.helpers > 0 {
		c.queue, c.searched = make(chan *batch, queuedEach*c.helpers), make(chan *batch, most+1)
		for helper := range c.helpers {
			go c.help(1+helper, c.queue, c.searched)
		}
	}
	// The first batch is searched here, since the walk leaves out what that shows to be harmless.
	if b.shared = c.options.Bulk; isFirst && b.run.In == nil || !c.offer(b) {
		c.searchHere(b)
	}
	c.pending = append(c.pending, b)
	c.handOn(most)
}

// offer reports whether the helpers had room for a batch.
func (c *crew) offer(b *batch) bool {
	select {
	case c.queue <- b:
		b.queued = true
		return true
	default:
		return false
	}
}

// finish takes the last batch, and hands on all.
func (c *crew) finish(last *batch) {
	last.shared = c.options.Bulk
	c.searchHere(last)
	c.pending = append(c.pending, last)
	c.handOn(0)
}

// handOn hands on the batches that are ready, and waits or works until no more than so many are left.
func (c *crew) handOn(most int) {
	for len(c.pending) > 0 {
		oldest := c.pending[0]
		switch {
		case oldest.queued && len(c.searched) == 0 && len(c.pending) <= most:
			return
		case oldest.queued:
			c.await()
			continue
		case oldest.failure != nil:
			panic(oldest.failure)
		}
		c.pending = slices.Delete(c.pending, 0, 1)
		c.search.take(oldest)
		oldest.empty()
		c.spare = append(c.spare, oldest)
	}
}

// await gets one batch back from a helper, or else searches one that waits for them.
func (c *crew) await() {
	if len(c.searched) > 0 {
		(<-c.searched).queued = false
		return
	}
	select {
	case b := <-c.searched:
		b.queued = false
	case b := <-c.queue:
		b.queued = false
		c.searchHere(b)
	}
}

// stop ends the helpers. After a panic it also waits until none still reads the message.
func (c *crew) stop(values int) {
	if c.queue != nil {
		close(c.queue)
	}
	for slices.ContainsFunc(c.pending, func(b *batch) bool { return b.queued }) {
		(<-c.searched).queued = false
	}
	for _, b := range c.spare {
		b.forget(values)
	}
	*c = crew{pending: emptied(c.pending), spare: c.spare, hands: c.hands}
}

func (c *crew) searchHere(b *batch) {
	if b.run.In == nil {
		b.search(c.ctx, c.finders)
	} else {
		c.hand(0).search(c.ctx, b)
	}
}

func (c *crew) hand(worker int) *hand {
	if c.hands[worker] == nil {
		c.hands[worker] = openHand(c.detector, c.options, c.finders)
	}
	return c.hands[worker]
}

// closeHands ends the use of the findings in runs.
func (c *crew) closeHands() {
	for i, h := range c.hands {
		if c.hands[i] = nil; h != nil {
			h.close()
		}
	}
}

// help touches the crew only while it has a batch, since it may get its core after the message has gone.
func (c *crew) help(worker int, queue <-chan *batch, searched chan<- *batch) {
	for b := range queue {
		b.failure = cores.Catch(func() { c.hand(worker).search(c.ctx, b) })
		searched <- b
	}
}
