package vault

import (
	"context"
	"errors"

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

func (d *delivery) write(ctx context.Context, positions []int, relied store.Stretch) (intact bool, _ error) {
	const worthSharing = 256
	entries := make([]store.Entry, len(positions))
	var failures [cores.Most]error
	cores.Share(len(positions), worthSharing, func(worker, from, to int) {
		if err := d.collection.sealItems(entries[from:to], d.items, positions[from:to]); err != nil {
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

// sealItems fills in the entries for the items at some positions.
func (s sealedCollection) sealItems(entries []store.Entry, items []Item, positions []int) error {
	const usualSize = 128
	var (
		sealer = s.ring.Sealer(itemsKind, s.Owner)
		sealed = make([]byte, 0, len(positions)*usualSize)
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
