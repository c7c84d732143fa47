package store

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Put implements [Collections].
func (r *Redis) Put(ctx context.Context, collection Collection, limits Limits, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	_, err := r.writeCollection(ctx, putScript, collection, limits, pack(entries, limits.Weighed, nil), Stretch{})
	return err
}

// PutFrom implements [Collections].
func (r *Redis) PutFrom(
	ctx context.Context, collection Collection, limits Limits, source Source, entries []Entry, relied Stretch,
) (Receipt, error) {
	reply, err := r.writeCollection(ctx, putScript, collection, limits, pack(entries, true, &source), relied)
	if err != nil {
		return Receipt{}, err
	}
	return Receipt{Written: Stretch{reply[1], reply[2]}, Intact: reply[0] == 1}, nil
}

// Extent implements [Collections].
func (r *Redis) Extent(ctx context.Context, collection Collection) (Stretch, error) {
	reply, err := r.run(ctx, "get", extentScript, collectionKeys(collection))
	if err != nil {
		return Stretch{}, err
	}
	edges, _ := reply.Int64Slice()
	if len(edges) != 2 {
		return Stretch{}, Unexpected
	}
	return Stretch{edges[0], edges[1]}, nil
}

// Add implements [Collections].
func (r *Redis) Add(ctx context.Context, collection Collection, limits Limits, entry Entry) (taken bool, err error) {
	packed := pack([]Entry{entry}, limits.Weighed, nil)
	reply, err := r.writeCollection(ctx, addScript, collection, limits, packed, Stretch{})
	return len(reply) == 1, err
}

// Admit implements [Collections].
func (r *Redis) Admit(
	ctx context.Context, collection Collection, id string, ttl time.Duration, limit int,
) (wait time.Duration, err error) {
	reply, err := r.run(ctx, "put", admitScript, collectionKeys(collection), id, ttl.Microseconds(), limit)
	if err != nil {
		return 0, err
	}
	microseconds, err := reply.Int64()
	return time.Duration(microseconds) * time.Microsecond, expect(err == nil, nil)
}

// Take implements [Collections].
func (r *Redis) Take(ctx context.Context, collection Collection, id string) ([]byte, error) {
	receipt := ownerKey(collection.Owner, collection.Kind+":taken:"+rand.Text())
	keys := append(collectionKeys(collection), receipt)
	reply, err := r.read(ctx, "get", takeScript, keys, id, Deadline.Milliseconds())
	if len(reply) == 0 {
		return nil, err
	}
	return []byte(reply[0]), err
}

func (r *Redis) writeCollection(
	ctx context.Context, script *redis.Script, collection Collection, limits Limits, entries batches, relied Stretch,
) ([]int64, error) {
	const receiptSize = 3
	defer entries.release()
	keys, total := collectionKeys(collection), limits.total(collection)
	var stage string
	if entries.count > filedAtOnce {
		stage = keys[0] + ":stage:" + rand.Text()
		done, err := r.writers.await(ctx, collection)
		if err != nil {
			return nil, err
		}
		defer r.fileLater(keys, len(entries.packed), done)
	}
	args := []any{
		limits.TTL.Microseconds(), periodWidth(limits.TTL), limits.PerOwner, r.room(ctx, total, limits.Total, entries.count),
		relied.First, relied.Last, entries.joined, total, entries.count,
	}
	reply, err := r.send(ctx, "put", keys, func(ctx context.Context) *redis.Cmd {
		if stage == "" {
			return script.Run(ctx, r.client, keys, entries.appendTo(args)...)
		}
		return entries.runStaged(ctx, r.client, script, append(keys, stage), args)
	})
	if err != nil {
		return nil, err
	}
	numbers, err := reply.Int64Slice()
	if len(numbers) > receiptSize {
		r.noteChanges(total, numbers[receiptSize:])
	}
	return numbers, expect(err == nil, nil)
}

// Get implements [Collections].
func (r *Redis) Get(ctx context.Context, collection Collection, ids []string) ([][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	args := make([]any, len(ids))
	for i, id := range ids {
		args[i] = id
	}
	reply, err := r.read(ctx, "get", getScript, collectionKeys(collection), args...)
	values := make([][]byte, len(reply))
	for i, value := range reply {
		if value != "" {
			values[i] = []byte(value)
		}
	}
	return values, err
}

// Renew implements [Collections].
func (r *Redis) Renew(ctx context.Context, collection Collection, ids []string, limits Limits) ([][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	args := append(make([]any, 0, 2+len(ids)), limits.TTL.Microseconds(), periodWidth(limits.TTL))
	for _, id := range ids {
		args = append(args, id)
	}
	reply, err := r.run(ctx, "get", renewScript, collectionKeys(collection), args...)
	if err != nil {
		return nil, err
	}
	elements, _ := reply.Slice()
	if len(elements) < len(ids) {
		return nil, Unexpected
	}
	values := make([][]byte, len(ids))
	for i := range values {
		if value, _ := elements[i].(string); value != "" {
			values[i] = []byte(value)
		}
	}
	r.noteChanges(limits.total(collection), numbersOf(elements[len(ids):]))
	return values, nil
}

func numbersOf(elements []any) []int64 {
	numbers := make([]int64, len(elements))
	for i, element := range elements {
		numbers[i], _ = element.(int64)
	}
	return numbers
}

// List implements [Collections].
func (r *Redis) List(ctx context.Context, collection Collection) ([]Entry, error) {
	reply, err := r.read(ctx, "list", listScript, collectionKeys(collection))
	var entries []Entry
	for i := 0; i+1 < len(reply); i += 2 {
		entries = append(entries, Entry{ID: reply[i], Sealed: []byte(reply[i+1])})
	}
	return entries, err
}

func (r *Redis) read(
	ctx context.Context, operation string, script *redis.Script, keys []string, args ...any,
) ([]string, error) {
	reply, err := r.run(ctx, operation, script, keys, args...)
	if err != nil {
		return nil, err
	}
	texts, err := reply.StringSlice()
	return texts, expect(err == nil, nil)
}

func (r *Redis) run(
	ctx context.Context, operation string, script *redis.Script, keys []string, args ...any,
) (*redis.Cmd, error) {
	return r.send(ctx, operation, keys, func(ctx context.Context) *redis.Cmd {
		return script.Run(ctx, r.client, keys, args...)
	})
}

// send has a script run on a collection, and first files any backlog that is in its way.
func (r *Redis) send(
	ctx context.Context, operation string, keys []string, run func(context.Context) *redis.Cmd,
) (reply *redis.Cmd, err error) {
	for {
		err = r.do(ctx, operation, keys[0], func(ctx context.Context) error {
			if reply = run(ctx); errors.Is(reply.Err(), redis.Nil) {
				return Full
			}
			return reply.Err()
		})
		if err != nil || reply.Val() != behind {
			return reply, err
		}
		if err := r.file(ctx, keys); err != nil {
			return nil, err
		}
	}
}

// file files a backlog, in as many trips as that takes.
func (r *Redis) file(ctx context.Context, keys []string) error {
	for {
		var reply []any
		err := r.do(ctx, "file", keys[0], func(ctx context.Context) (err error) {
			reply, err = fileScript.Run(ctx, r.client, keys).Slice()
			return expect(len(reply) >= 2, err)
		})
		if err != nil {
			return err
		}
		if total, _ := reply[1].(string); total != "" {
			r.noteChanges(total, numbersOf(reply[2:]))
		}
		if reply[0] == int64(1) {
			return nil
		}
	}
}

const fewBatches = 4

// fileLater files a backlog while its writer's caller goes on.
func (r *Redis) fileLater(keys []string, batches int, done func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.life.Err() != nil {
		done()
	}
	r.spawn(func() {
		defer done()
		file := func() { _ = r.file(r.life, keys) } // Whoever uses the collection next files the rest.
		// With two steps under way, Redis need not wait for this process between them.
		var second sync.WaitGroup
		if batches > fewBatches {
			second.Go(file)
		}
		file()
		second.Wait()
	})
}
