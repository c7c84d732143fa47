package vault

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hushproc/hushproc/internal/cores"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/store"
)

// A delivery takes the items of one result to the store.
type delivery struct {
	*Vault
	*workspace
	collection sealedCollection
	limits     store.Limits
	items      []Item
}

// A workspace is the memory of one delivery. The store keeps none of it.
type workspace struct {
	prints []fingerprint
	// positions are those of the items that are written.
	positions []int
	entries   []store.Entry
	sealed    []byte
}

// workspaces hold those of large results only, so that they go when such results stop.
var workspaces = sync.Pool{New: func() any { return new(workspace) }}

const manyItems, worthSharing = 1000, 256

// deliver writes the items that may be missing, and all of them if any has left meanwhile.
func (d *delivery) deliver(ctx context.Context) (err error) {
	if len(d.items) > worthSharing {
		d.workspace = workspaces.Get().(*workspace)
		defer workspaces.Put(d.workspace)
	} else {
		d.workspace = new(workspace)
	}
	var (
		intact bool
		relied store.Stretch
	)
	owner := identity.Pseudonym(d.collection.Owner)
	d.prints = fingerprintsOf(d.prints, owner, d.collection.ring.ActiveID(), d.limits.TTL, d.items)
	switch d.positions, relied = d.recent.missing(d.positions[:0], d.prints); {
	case len(d.positions) == 0:
		intact, err = d.holds(ctx, relied)
	case len(d.positions) > manyItems && len(d.positions)+len(d.items) > d.limits.PerOwner:
		// So many new items mostly need the room of the others, and then the first write would be in vain.
	default:
		intact, err = d.write(ctx, relied)
	}
	if err == nil && !intact {
		d.positions = d.positions[:0]
		for i := range d.items {
			d.positions = append(d.positions, i)
		}
		_, err = d.write(ctx, store.Stretch{})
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

func (d *delivery) write(ctx context.Context, relied store.Stretch) (intact bool, _ error) {
	const usualSize = 128
	positions := d.positions
	d.entries = slices.Grow(d.entries[:0], len(positions))[:len(positions)]
	d.sealed = slices.Grow(d.sealed[:0], len(positions)*usualSize)
	entries := d.entries
	defer clear(entries)
	var failures [cores.Most]error
	cores.Share(len(positions), worthSharing, func(worker, from, to int) {
		sealed := d.sealed[from*usualSize : from*usualSize : to*usualSize]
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

// sealItems fills in the entries for the items at some positions, and appends their bytes to sealed.
func (s sealedCollection) sealItems(entries []store.Entry, sealed []byte, items []Item, positions []int) error {
	var (
		sealer = s.ring.Sealer(itemsKind, s.Owner)
		namer  = s.itemNamer()
		named  strings.Builder
		record []byte
		err    error
	)
	named.Grow(len(positions) * itemIDLength)
	for _, i := range positions {
		named.Write(namer.id(items[i].Placeholder))
	}
	ids := named.String()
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
