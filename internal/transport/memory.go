package transport

import (
	"context"
	"math/bits"
	"runtime"
	"runtime/metrics"
	"sync"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/identity"
)

// Buffers come in powers of two between these, and larger ones as asked.
const minBufferBits, maxBufferBits = 10, 22

// hugeBuffer is the size past which a buffer may be worth a collection.
const hugeBuffer = 8 << 20

// A buffer is memory that counts against a budget.
type buffer struct {
	bytes   []byte
	charged int
	box     *[]byte // what its pool holds it in
}

var bufferPools [maxBufferBits + 1]sync.Pool

func bufferSize(size int) (capacity, class int) {
	class = max(bits.Len(uint(max(size, 1)-1)), minBufferBits)
	if class > maxBufferBits {
		return size, class
	}
	return 1 << class, class
}

// collectBefore lets a huge buffer take the place of what the step before has left, and not come on top of
// that. It does so only while a collection costs no more than a few passes over the buffer would.
func collectBefore(size int) {
	const passes = 4
	if size <= hugeBuffer {
		return
	}
	scanned := []metrics.Sample{{Name: "/gc/scan/total:bytes"}}
	if metrics.Read(scanned); scanned[0].Value.Uint64() <= passes*uint64(size) {
		runtime.GC()
	}
}

func newBuffer(size int) buffer {
	capacity, class := bufferSize(size)
	if class > maxBufferBits {
		collectBefore(capacity)
		return buffer{bytes: make([]byte, 0, capacity), charged: capacity}
	}
	box, pooled := bufferPools[class].Get().(*[]byte)
	if !pooled {
		box = new(make([]byte, 0, capacity))
	}
	return buffer{bytes: *box, charged: capacity, box: box}
}

func (b buffer) recycle() {
	if b.box != nil {
		_, class := bufferSize(b.charged)
		bufferPools[class].Put(b.box)
	}
}

// A memory is one exchange's use of the budget.
type memory struct {
	ctx    context.Context
	budget *budget
	// caller is whose share it takes, and never changes once bytes are held.
	caller     identity.Pseudonym
	verified   bool
	maxMessage int
	// held is what the budget counts for it, and belongs to the budget's mutex.
	held int64
	// lent are the buffers that the current step's body may point into.
	lent []buffer
}

// enlarge returns a buffer of a size with the bytes of another, unless the budget is spent.
func (m *memory) enlarge(old buffer, size int, direction extproc.Direction) (_ buffer, admitted bool) {
	capacity, _ := bufferSize(size)
	switch more := int64(capacity - old.charged); {
	case capacity <= tinyMessage:
		m.budget.charge(m, more)
	case direction == extproc.Request && !m.budget.admitUpload(m, more),
		direction == extproc.Response && !m.budget.admitResult(m.ctx, m, more):
		return old, false
	}
	larger := newBuffer(size)
	larger.bytes = append(larger.bytes, old.bytes...)
	old.recycle()
	return larger, true
}

func (m *memory) release(buffers ...buffer) {
	charged := 0
	for _, released := range buffers {
		charged += released.charged
		released.recycle()
	}
	if charged > 0 {
		m.budget.charge(m, -int64(charged))
	}
}

// lend keeps a buffer until the current step has been sent.
func (m *memory) lend(b buffer) {
	if b.bytes != nil {
		m.lent = append(m.lent, b)
	}
}

// output returns room for bytes to send, which is valid until the current step has
// been sent. While a slow reader keeps it, the budget admits that much less.
func (m *memory) output(size int) []byte {
	taken := newBuffer(size)
	m.budget.charge(m, int64(taken.charged))
	m.lend(taken)
	return taken.bytes
}

// settle returns what gives the lent buffers back, or nil if there are none.
func (m *memory) settle() func() {
	lent := m.lent
	if m.lent = nil; len(lent) == 0 {
		return nil
	}
	return func() { m.release(lent...) }
}
