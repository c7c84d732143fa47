package transport

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// largeMessage is the size past which a message takes the other lane, so that it holds up no ordinary one.
const largeMessage = 1 << 20

// lanes bound the bytes that are being inspected at once. An inspection can take many times
// its message's size, and it is all work for a processor, so nothing is lost by waiting for it.
type lanes struct{ medium, large lane }

type lane struct {
	*semaphore.Weighted
	width int64
}

func newLanes(budget int64) lanes {
	of := func(width int64) lane { return lane{semaphore.NewWeighted(width), width} }
	return lanes{medium: of(max(budget/64, 1)), large: of(max(budget/8, 1))}
}

// enter waits for a message's turn. It returns what ends that, which may be called twice.
func (l lanes) enter(ctx context.Context, size int) (leave func(), err error) {
	chosen := l.medium
	switch {
	case size <= smallMessage:
		return func() {}, nil
	case size > largeMessage:
		chosen = l.large
	}
	weight := min(int64(size), chosen.width)
	if err := chosen.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	collectBefore(size) // It has outgrown some buffers, and a collection costs far more once its findings are held.
	return sync.OnceFunc(func() { chosen.Release(weight) }), nil
}
