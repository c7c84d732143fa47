package guard

import (
	"bytes"
	"time"

	"github.com/hushproc/hushproc/internal/mcp"
)

const (
	// A message that has begun must go on within stallTimeout and be whole
	// within messageTimeout, or its memory would be held for good.
	stallTimeout   = 30 * time.Second
	messageTimeout = 5 * time.Minute
	// headSize is how much is kept of the start of a message that is refused.
	headSize = 2 << 10
)

// A gatherer collects one message. Once that is too large to hold, it keeps
// only the two ends, where the id is.
type gatherer struct {
	buffer buffer
	// expected is the declared size, or 0.
	expected int
	size     int
	began    time.Time
	fault    *fault
	head     []byte
	tail     []byte
}

// gather adds a piece. If last, the piece stays valid until the step is sent,
// so a message that comes in one piece is not copied.
func (x *exchange) gather(g *gatherer, piece []byte, last bool) (message []byte) {
	alone := g.size == 0
	g.size += len(piece)
	if g.fault == nil && max(g.size, g.expected) > x.policy.MaxMessageSize {
		x.abandon(g, tooLarge(x.policy.MaxMessageSize))
	}
	if g.fault == nil && alone && last {
		return piece
	}
	if g.fault == nil && g.size > cap(g.buffer.bytes) {
		x.enlarge(g)
	}
	if g.fault != nil {
		g.keepEnds(piece)
		return nil
	}
	g.buffer.bytes = append(g.buffer.bytes, piece...)
	return g.buffer.bytes
}

func (x *exchange) enlarge(g *gatherer) {
	held := cap(g.buffer.bytes)
	sizes := []int{held * 4, held * 3 / 2}
	switch {
	case g.expected >= g.size:
		sizes = []int{g.expected}
	case held < 1<<maxBufferBits:
		// Longer strides pay only for large buffers: each one outgrown stays in memory for a while.
		sizes = sizes[1:]
	}
	for _, size := range sizes {
		if larger, admitted := x.guard.budget.tryTake(min(max(size, g.size), x.policy.MaxMessageSize)); admitted {
			larger.bytes = append(larger.bytes, g.buffer.bytes...)
			x.guard.budget.release([]buffer{g.buffer})
			g.buffer = larger
			return
		}
	}
	x.abandon(g, overloaded)
}

func (x *exchange) abandon(g *gatherer, cause *fault) {
	g.fault = cause
	g.keepEnds(g.buffer.bytes)
	x.guard.budget.release([]buffer{g.buffer})
	g.buffer = buffer{}
}

func (g *gatherer) keepEnds(piece []byte) {
	g.head = append(g.head, piece[:min(len(piece), headSize-len(g.head))]...)
	g.tail = append(g.tail, piece[max(0, len(piece)-mcp.TailSize):]...)
	if excess := len(g.tail) - mcp.TailSize; excess > 0 {
		g.tail = bytes.Clone(g.tail[excess:])
	}
}

// take gives up the buffer, and readies g for the next message.
func (g *gatherer) take() buffer {
	taken := g.buffer
	*g = gatherer{}
	return taken
}

func (g *gatherer) deadline() time.Time {
	now := time.Now()
	if g.began.IsZero() {
		g.began = now
	}
	return now.Add(min(stallTimeout, messageTimeout-now.Sub(g.began)))
}
