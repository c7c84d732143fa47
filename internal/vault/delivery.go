package vault

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/store"
)

// A delivery takes the items of one result to the store.
type delivery struct {
	*Vault
	collection sealedCollection
	limits     store.Limits
	items      []Item
	prints     []fingerprint
}

const manyItems = 1000

// deliver writes the items that may be missing, and all of them if any has left meanwhile.
func (d *delivery) deliver(ctx context.Context) (err error) {
	var intact bool
	switch positions, relied := d.recent.missing(d.prints); {
	case len(positions) == 0:
		intact, err = d.holds(ctx, relied)
	case len(positions) > manyItems && len(positions)+len(d.items) > d.limits.PerOwner:
		// So many new items mostly need the room of the others, and then the first write would be in vain.
	default:
		intact, err = d.write(ctx, positions, relied)
	}
	if err == nil && !intact {
		_, err = d.write(ctx, everyPosition(d.items), store.Stretch{})
	}
	return err
}

func (d *delivery) holds(ctx context.Context, relied store.Stretch) (bool, error) {
	slot, key := d.repeaters.slot(identity.Pseudonym(d.collection.Owner), d.items[0].Home, d.items[0].Tool)
	if slot.Store(key); d.outlook.covers(relied) {
		return true, nil
	}
	extent, err := d.store.Extent(ctx, d.collection.Collection)
	return extent.Covers(relied), err
}

// A sealing is the memory of one write. The store keeps none of it.
type sealing struct {
	entries []store.Entry
	sealed  []byte
}

// sealings hold those of large writes only, so that they go when such writes stop.
var sealings = sync.Pool{New: func() any { return new(sealing) }}

func (d *delivery) write(ctx context.Context, positions []int, relied store.Stretch) (intact bool, _ error) {
	const worthSharing, usualSize = 256, 128
	room := new(sealing)
	if len(positions) > worthSharing {
		room = sealings.Get().(*sealing)
		defer sealings.Put(room)
	}
	room.entries = slices.Grow(room.entries[:0], len(positions))[:len(positions)]
	room.sealed = slices.Grow(room.sealed[:0], len(positions)*usualSize)
	entries := room.entries
	defer clear(entries)
	var failures [cores.Most]error
	cores.Share(len(positions), worthSharing, func(worker, from, to int) {
		sealed := room.sealed[from*usualSize : from*usualSize : to*usualSize]
		if err := d.collection.sealItems(entries[from:to], sealed, d.items, positions[from:to]); err != nil {
			failures[worker] = err
		}
	})
	if err := errors.Join(failures[:]...); err != nil {
		return false, err
	}
	source := store.Source(d.collection.ring.Digest("source", []byte(d.collection.Owner), []byte(d.items[0].Home)))
	stale := d.recent.now() + d.limits.TTL/freshPart
	receipt, err := d.store.PutFrom(ctx, d.collection.Collection, d.limits, source, entries, relied)
	if err != nil || !receipt.Intact {
		return false, err
	}
	d.recent.remember(d.prints, positions, write{receipt.Written, stale})
	return true, nil
}

func everyPosition(items []Item) []int {
	positions := make([]int, len(items))
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// sealItems fills in the entries for the items at some positions, and appends their bytes to sealed.
func (s sealedCollection) sealItems(entries []store.Entry, sealed []byte, items []Item, positions []int) error {
	var (
		sealer = s.ring.Sealer(itemsKind, s.Owner)
		namer  = s.itemNamer()
		named  = make([]byte, 0, len(positions)*itemIDLength)
		record []byte
		err    error
	)
	for _, i := range positions {
		named = namer.appendID(named, items[i].Placeholder)
	}
	ids := string(named)
	for at, i := range positions {
		if record, err = appendRecord(record[:0], &items[i]); err != nil {
			return err
		}
		id, start := ids[at*itemIDLength:][:itemIDLength], len(sealed)
		sealed = sealer.Append(sealed, record, id)
		entries[at] = store.Entry{ID: id, Sealed: sealed[start:]}
	}
	return nil
}
