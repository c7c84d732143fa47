package vault

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/store"
)

// Up to oneTrip items are one write. More are written in parts, so that Redis, which does one thing at a
// time, serves others in between, and takes one part while the next is sealed.
const oneTrip, partSize = 512, 256

// errGone says that an item which was not written again is no longer there.
var errGone = errors.New("an item has left the store")

// A delivery takes the items of one result to the store.
type delivery struct {
	store      store.Store
	recent     *recentItems
	collection sealedCollection
	limits     store.Limits
	source     store.Source
	items      []Item
	prints     []fingerprint
}

// writeAll stops at the first failure. Each part asks after what is relied on, as any may be the last to make room.
func (d *delivery) writeAll(ctx context.Context, positions []int, relied store.Stretch) error {
	if len(positions) <= oneTrip {
		return d.write(ctx, positions, relied)
	}
	var failure atomic.Pointer[error]
	cores.Share(len(positions), partSize, func(_, from, to int) {
		if failure.Load() != nil {
			return
		}
		if err := d.write(ctx, positions[from:to], relied); err != nil {
			failure.CompareAndSwap(nil, &err)
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (d *delivery) write(ctx context.Context, positions []int, relied store.Stretch) error {
	entries, err := d.collection.sealItems(d.items, positions)
	if err != nil {
		return err
	}
	stale := d.recent.now() + d.limits.TTL/freshPart
	receipt, err := d.store.PutFrom(ctx, d.collection.Collection, d.limits, d.source, entries, relied)
	if err != nil {
		return err
	}
	if !receipt.Intact {
		return errGone
	}
	d.recent.remember(d.prints, positions, write{receipt.Written, stale})
	return nil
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
