package store

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// Put implements [Collections].
func (r *Redis) Put(ctx context.Context, collection Collection, limits Limits, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	_, err := r.writeCollection(ctx, putScript, collection, limits, limits.weigh(entries), Stretch{})
	return err
}

// PutFrom implements [Collections].
func (r *Redis) PutFrom(
	ctx context.Context, collection Collection, limits Limits, source Source, entries []Entry, relied Stretch,
) (Receipt, error) {
	reply, err := r.writeCollection(ctx, putFromScript, collection, limits, source.frame(entries), relied)
	if err != nil {
		return Receipt{}, err
	}
	return Receipt{Written: Stretch{reply[1], reply[2]}, Intact: reply[0] == 1}, nil
}

// HasRoom implements [Collections].
func (r *Redis) HasRoom(ctx context.Context, collection Collection, limits Limits, entries int) bool {
	return int64(entries) <= r.room(ctx, limits.total(collection), limits.Total, entries)
}

// Add implements [Collections].
func (r *Redis) Add(ctx context.Context, collection Collection, limits Limits, entry Entry) (taken bool, err error) {
	reply, err := r.writeCollection(ctx, addScript, collection, limits, limits.weigh([]Entry{entry}), Stretch{})
	return len(reply) == 1, err
}

// Admit implements [Collections].
func (r *Redis) Admit(
	ctx context.Context, collection Collection, id string, ttl time.Duration, limit int,
) (wait time.Duration, err error) {
	keys := collectionKeys(collection)
	err = r.do(ctx, "put", keys[0], func(ctx context.Context) error {
		microseconds, err := admitScript.Run(ctx, r.client, keys, id, ttl.Microseconds(), limit).Int64()
		wait = time.Duration(microseconds) * time.Microsecond
		return err
	})
	return wait, err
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
	ctx context.Context, script *redis.Script, collection Collection, limits Limits, entries []Entry, relied Stretch,
) (reply []int64, err error) {
	const receiptSize = 3
	keys, total := collectionKeys(collection), limits.total(collection)
	if len(entries) > orderedEntries {
		// Redis orders the rest by their ids, and does so faster if they come that way.
		entries = slices.Clone(entries)
		slices.SortFunc(entries[orderedEntries:], func(a, b Entry) int { return strings.Compare(a.ID, b.ID) })
	}
	err = r.do(ctx, "put", keys[0], func(ctx context.Context) (err error) {
		room := r.room(ctx, total, limits.Total, len(entries))
		args := append(make([]any, 0, 6+2*len(entries)),
			limits.TTL.Microseconds(), periodWidth(limits.TTL), limits.PerOwner, room, relied.First, relied.Last)
		for i := range entries {
			args = append(args, &entries[i].ID, entries[i].Sealed)
		}
		reply, err = script.Run(ctx, r.client, keys, args...).Int64Slice()
		if err == redis.Nil { //nolint:errorlint // The library returns it bare.
			return Full
		}
		if len(reply) > receiptSize {
			r.noteChanges(total, reply[receiptSize:])
		}
		return err
	})
	return reply, err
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
	var (
		keys    = collectionKeys(collection)
		values  [][]byte
		changes []int64
	)
	err := r.do(ctx, "get", keys[0], func(ctx context.Context) error {
		reply, err := renewScript.Run(ctx, r.client, keys, args...).Slice()
		values, changes = make([][]byte, len(ids)), nil
		for i, element := range reply {
			if value, _ := element.(string); value != "" {
				values[i] = []byte(value)
			} else if change, isChange := element.(int64); isChange {
				changes = append(changes, change)
			}
		}
		return err
	})
	r.noteChanges(limits.total(collection), changes)
	return values, err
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
) (reply []string, err error) {
	err = r.do(ctx, operation, keys[0], func(ctx context.Context) (err error) {
		reply, err = script.Run(ctx, r.client, keys, args...).StringSlice()
		return err
	})
	return reply, err
}
