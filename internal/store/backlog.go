package store

import (
	"context"
	"encoding/binary"
	"sync"
)

// Filing an entry takes Redis ten times as long as receiving it, and Redis does one thing at a time. So a large
// write only leaves its batches in the collection's backlog, which is filed afterwards, with others served in
// between. No script sees a collection that has a backlog, so every replica can rely on the write at once.
const filedAtOnce, batchSize = 128, 512

// batches are the entries of one write. Each is a MessagePack array of ids and values, which Redis's Lua can read.
type batches struct {
	packed [][]byte
	count  int
	// joined says that the values are parts, which join those of other sources.
	joined bool
}

// pack makes a part of each entry if there is a source, and adds their fillers if they are weighed.
func pack(entries []Entry, weighed bool, source *Source) batches {
	const array16, arrayHeader, strHeader = 0xdc, 3, 5
	size := arrayHeader * (1 + len(entries)/batchSize)
	for _, entry := range entries {
		size += 2*strHeader + partHeader + len(entry.ID) + len(entry.Sealed)
	}
	b, rest := batches{joined: source != nil}, make([]byte, 0, size)
	add := func(id string, header, value []byte) {
		if b.count%batchSize == 0 {
			b.packed, rest = append(b.packed, nil), append(rest[len(rest):], array16, 0, 0)
		}
		rest = append(openString(rest, len(id)), id...)
		rest = append(append(openString(rest, len(header)+len(value)), header...), value...)
		binary.BigEndian.PutUint16(rest[1:], uint16(2*(b.count%batchSize+1)))
		b.packed[len(b.packed)-1], b.count = rest, b.count+1
	}
	var from Source
	header := make([]byte, 0, partHeader)
	for _, entry := range entries {
		if source != nil {
			from, header = *source, source.appendHeader(header[:0], entry.Sealed)
		}
		if add(entry.ID, header, entry.Sealed); weighed {
			for _, filler := range appendFillers(nil, entry.ID, from, entry.Sealed) {
				add(filler.ID, nil, filler.Sealed)
			}
		}
	}
	return b
}

// openString takes the shortest form, as Redis's Lua hashes every byte that it is given.
func openString(dst []byte, length int) []byte {
	const fixstr, str8, str32 = 0xa0, 0xd9, 0xdb
	switch {
	case length < 1<<5:
		return append(dst, fixstr|byte(length))
	case length < 1<<8:
		return append(dst, str8, byte(length))
	}
	return binary.BigEndian.AppendUint32(append(dst, str32), uint32(length))
}

// writers lets one large write to each collection be under way at a time. Another would be
// sent only to find a backlog, and one user could hold all connections to Redis.
type writers struct {
	// byCollection holds a channel that is closed when that collection's writer is done.
	byCollection sync.Map
}

func (w *writers) await(ctx context.Context, collection Collection) (done func(), err error) {
	own := make(chan struct{})
	for {
		other, busy := w.byCollection.LoadOrStore(collection, own)
		if !busy {
			return func() {
				w.byCollection.Delete(collection)
				close(own)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, Canceled
		}
	}
}
