package vault

import (
	"context"
	"hash/maphash"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/store"
)

// An outlook counts for this long. Values can leave the store just after any check, but that time must stay short.
const outlookLife = 50 * time.Millisecond

// An outlook is what the store held of an owner's items once a result had arrived.
type outlook struct {
	asked time.Time
	// known is closed when extent is set. After a failure that covers nothing.
	known  chan struct{}
	extent store.Stretch
}

// repeaters are the tools whose latest result for an owner held only values that were stored. It forgets at will.
type repeaters [1 << 10]atomic.Uint64

func (r *repeaters) slot(owner identity.Pseudonym, home Home, tool string) (_ *atomic.Uint64, key uint64) {
	key = maphash.Comparable(fingerprintSeed, [...]string{string(owner), string(home), tool})
	return &r[key%uint64(len(r))], key
}

// Expecting returns the vault for a result that has just arrived. If its tool repeated itself last
// time, the store is asked now what it holds, so that [Vault.Keep] need not wait for the answer.
func (v *Vault) Expecting(ctx context.Context, owner identity.Pseudonym, home Home, tool string) *Vault {
	if slot, key := v.repeaters.slot(owner, home, tool); !slot.CompareAndSwap(key, 0) {
		return v
	}
	expecting, o := *v, &outlook{asked: time.Now(), known: make(chan struct{})}
	expecting.outlook = o
	go func() {
		defer close(o.known)
		// The exchange may well end first, which is no failure of the store.
		o.extent, _ = v.store.Extent(context.WithoutCancel(ctx), v.collection(owner, itemsKind).Collection)
	}()
	runtime.Gosched() // The question leaves now, and not when another core has woken.
	return &expecting
}

// covers reports whether a stretch is known to be there. A nil outlook knows nothing.
func (o *outlook) covers(relied store.Stretch) bool {
	if o == nil {
		return false
	}
	<-o.known
	return o.extent.Covers(relied) && time.Since(o.asked) < outlookLife
}
