package vault

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/store"
)

// Up to oneTrip items are one write. More are written in parts, so that Redis, which does one thing at a
// time, serves others in between, and takes one part while the next is sealed.
const oneTrip, partSize = 1024, 512

// errGone says that an item which was relied on is no longer there.
var errGone = errors.New("an item has left the store")

// writers lets one result of each owner be written in parts at a time. Otherwise each would
// drop the other's parts to make room, and one user could hold all connections to the store.
type writers struct {
	// byOwner holds a channel that is closed when that owner's writer is done.
	byOwner sync.Map
}

func (w *writers) await(owner string) (done func()) {
	own := make(chan struct{})
	for {
		other, busy := w.byOwner.LoadOrStore(owner, own)
		if !busy {
			return func() {
				w.byOwner.Delete(owner)
				close(own)
			}
		}
		<-other.(chan struct{})
	}
}

// A delivery takes the items of one result to the store.
type delivery struct {
	store      store.Store
	recent     *recentItems
	writers    *writers
	collection sealedCollection
	limits     store.Limits
	source     store.Source
	items      []Item
	prints     []fingerprint
}

// deliver writes the items that may be missing, and all of them at once if any has left meanwhile.
func (d *delivery) deliver(ctx context.Context) (err error) {
	positions, relied := d.recent.missing(d.prints)
	// Parts that come before a refused one would take room from others, and serve nobody.
	if len(positions) > oneTrip && d.store.HasRoom(ctx, d.collection.Collection, d.limits, d.weight(positions)) {
		err = d.writeParts(ctx, positions, relied)
	} else {
		_, err = d.write(ctx, positions, relied)
	}
	if errors.Is(err, errGone) {
		_, err = d.write(ctx, everyPosition(d.items), store.Stretch{})
	}
	return err
}

func (d *delivery) weight(positions []int) (sum int) {
	for _, i := range positions {
		sum += d.items[i].Weight()
	}
	return sum
}

// writeParts ends by asking whether all are still there. The store spares only the part in hand
// when it makes room, and after vault.ttl has been lowered, the newest entries are the next to go.
func (d *delivery) writeParts(ctx context.Context, positions []int, relied store.Stretch) error {
	defer d.writers.await(d.collection.Owner)()
	var written [cores.Most]store.Stretch
	var failure atomic.Pointer[error]
	cores.Share(len(positions), partSize, func(worker, from, to int) {
		if failure.Load() != nil {
			return
		}
		stretch, err := d.write(ctx, positions[from:to], relied)
		if err != nil {
			failure.CompareAndSwap(nil, &err)
			return
		}
		written[worker] = written[worker].With(stretch)
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	for _, stretch := range written {
		relied = relied.With(stretch)
	}
	_, err := d.write(ctx, nil, relied)
	return err
}

func (d *delivery) write(ctx context.Context, positions []int, relied store.Stretch) (store.Stretch, error) {
	entries, err := d.collection.sealItems(d.items, positions)
	if err != nil {
		return store.Stretch{}, err
	}
	stale := d.recent.now() + d.limits.TTL/freshPart
	receipt, err := d.store.PutFrom(ctx, d.collection.Collection, d.limits, d.source, entries, relied)
	if err != nil {
		return store.Stretch{}, err
	}
	if !receipt.Intact {
		return store.Stretch{}, errGone
	}
	d.recent.remember(d.prints, positions, write{receipt.Written, stale})
	return receipt.Written, nil
}

func everyPosition(items []Item) []int {
	positions := make([]int, len(items))
	for i := range positions {
		positions[i] = i
	}
	return positions
}

func (s sealedCollection) sealItems(items []Item, positions []int) ([]store.Entry, error) {
	const usualSize = 192
	var (
		sealer  = s.ring.Sealer(itemsKind, s.Owner)
		entries = make([]store.Entry, len(positions))
		sealed  = make([]byte, 0, len(positions)*usualSize)
		records recordWriter
	)
	owner, name, digits := []byte(s.Owner), []byte(nil), make([]byte, 0, len(positions)*2*idBytes)
	for _, i := range positions {
		name = append(name[:0], items[i].Placeholder...)
		digits = s.appendID(digits, owner, name)
	}
	ids := string(digits)
	for at, i := range positions {
		record, err := records.write(&items[i])
		if err != nil {
			return nil, err
		}
		id, start := ids[at*2*idBytes:][:2*idBytes], len(sealed)
		sealed = sealer.Append(sealed, record, id)
		entries[at] = store.Entry{ID: id, Sealed: sealed[start:]}
	}
	return entries, nil
}
