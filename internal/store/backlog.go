package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/redis/go-redis/v9"
)

// Filing an entry takes Redis ten times as long as receiving it, and Redis does one thing at a time. So a large
// write only leaves its batches in the collection's backlog, which is filed afterwards, with others served in
// between. No script sees a collection that has a backlog, so every replica can rely on the write at once.
const filedAtOnce, batchSize = 128, 512

// batches are the entries of one write. Each is a row of ids and values in MessagePack, which Redis's Lua can read.
type batches struct {
	packed [][]byte
	count  int
	// joined says that the values are parts, which join those of other sources.
	joined bool
	memory *bytes.Buffer
}

// packings hold the memory of large writes only, so that it goes when those stop.
var packings = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// release is for when the batches have been sent.
func (b batches) release() {
	if b.memory != nil {
		packings.Put(b.memory)
	}
}

// pack makes a part of each entry if there is a source, and adds their fillers if they are weighed.
func pack(entries []Entry, weighed bool, source *Source) batches {
	const strHeader = 5
	size := 0
	for _, entry := range entries {
		size += 2*strHeader + partHeader + len(entry.ID) + len(entry.Sealed)
	}
	b, rest := batches{joined: source != nil}, []byte(nil)
	if len(entries) > filedAtOnce {
		b.memory = packings.Get().(*bytes.Buffer)
		b.memory.Grow(size)
		rest = b.memory.AvailableBuffer()
	}
	rest = slices.Grow(rest, size)
	add := func(id string, header, value []byte) {
		if b.count%batchSize == 0 {
			b.packed, rest = append(b.packed, nil), rest[len(rest):]
		}
		rest = append(openString(rest, len(id)), id...)
		rest = append(append(openString(rest, len(header)+len(value)), header...), value...)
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

// openStage makes a list that expires, and RPUSHX adds to no other. So a writer that dies leaves nothing for good.
const openStage = `
redis.call('DEL', KEYS[1])
redis.call('RPUSH', KEYS[1], '')
return redis.call('PEXPIRE', KEYS[1], ARGV[1])
`

// runStaged runs a script, in one trip, once the batches are in the list that is its last key.
// As a script's arguments they would take Redis three times as long.
func (b batches) runStaged(
	ctx context.Context, client redis.UniversalClient, script *redis.Script, keys []string, args []any,
) *redis.Cmd {
	stage, trip := keys[len(keys)-1], client.Pipeline()
	opened := trip.Eval(ctx, openStage, []string{stage}, Deadline.Milliseconds())
	filled := trip.RPushX(ctx, stage, b.appendTo(nil)...)
	reply := script.EvalSha(ctx, trip, keys, args...)
	_, _ = trip.Exec(ctx) // Each command has its own error.
	if err := cmp.Or(opened.Err(), filled.Err()); err != nil {
		reply.SetErr(err)
	} else if redis.HasErrorPrefix(reply.Err(), "NOSCRIPT") {
		return script.Eval(ctx, client, keys, args...)
	}
	return reply
}

func (b batches) appendTo(args []any) []any {
	for _, batch := range b.packed {
		args = append(args, batch)
	}
	return args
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
