// Package store keeps sealed bytes and counters, in Redis or in the process.
// Every operation is atomic and safe to retry.
//
// internal/store/FORMAT.md states the layout in Redis, which is promised for good.
package store

import (
	"context"
	"log/slog"
	"time"
)

// Deadline is the longest that any operation waits for an answer from Redis. Once one has
// waited that long, the next ones fail at once until Redis answers again.
const Deadline = 2 * time.Second

// A Store is all that replicas share. Goroutines may share it. Its errors are
// of type [Class], and so never quote a key or a value.
type Store interface {
	Collections
	Tables
	Sets
	Ledgers

	// Forget deletes all that is stored for an owner, and reports whether there
	// was anything. It may take many operations.
	Forget(ctx context.Context, owner string) (found bool, err error)
	// Ping reports whether the store can be reached.
	Ping(ctx context.Context) error
	// Close releases the connections and stops the background work.
	Close() error
}

// Collections hold each owner's sealed entries until they expire.
type Collections interface {
	// Put adds or replaces entries, whose ids are distinct and no more than
	// limits.PerOwner. It stores all of them or none.
	Put(ctx context.Context, collection Collection, limits Limits, entries []Entry) error
	// PutFrom is Put for at least one entry of what one of several sources says, and always weighs it. An entry
	// keeps what the others have put under its id, and [Parts] tells those apart.
	// It also checks that nothing has been lost of the writes within relied. If something has,
	// the entries may not be written.
	PutFrom(
		ctx context.Context, collection Collection, limits Limits, source Source, entries []Entry, relied Stretch,
	) (Receipt, error)
	// Extent returns the stretch from which nothing has been lost.
	Extent(ctx context.Context, collection Collection) (Stretch, error)
	// Add is Put for one entry, unless its id already holds another value.
	Add(ctx context.Context, collection Collection, limits Limits, entry Entry) (taken bool, err error)
	// Admit adds an id that lives ttl, unless the collection holds limit others. It then returns
	// the time until there is room. Such a collection counts toward no total.
	Admit(ctx context.Context, collection Collection, id string, ttl time.Duration, limit int) (wait time.Duration,
		err error)
	// Take deletes an entry and returns its sealed value, or nil if there was none.
	Take(ctx context.Context, collection Collection, id string) ([]byte, error)
	// Get returns the sealed value for each id, or nil where there is none.
	Get(ctx context.Context, collection Collection, ids []string) ([][]byte, error)
	// Renew is Get for distinct ids, and lets the entries that it finds live limits.TTL from now.
	Renew(ctx context.Context, collection Collection, ids []string, limits Limits) ([][]byte, error)
	// List returns every entry, the next to expire first.
	List(ctx context.Context, collection Collection) ([]Entry, error)
}

// A Collection is one owner's entries of one kind.
type Collection struct {
	// Owner is a pseudonym.
	Owner string
	Kind  string
}

// An Entry is a sealed value and the digest that finds it.
type Entry struct {
	ID     string
	Sealed []byte
}

// Limits bound a kind of collection.
type Limits struct {
	// TTL is how long the entries live from now.
	TTL time.Duration
	// PerOwner is exact. Past it, the owner's entries that are next to expire
	// make room.
	PerOwner int
	// Total counts all owners' entries, approximately. Past it, a Put that
	// would add to the count fails with [Full].
	Total int
	// Pool, unless empty, names a total apart from that of the other owners. An owner keeps to one.
	Pool string
	// Weighed makes an entry count once more for each [SlotSize] bytes.
	Weighed bool
}

// total names the count that a collection's entries go toward.
func (l Limits) total(collection Collection) string {
	if l.Pool == "" {
		return collection.Kind
	}
	return collection.Kind + ":" + l.Pool
}

// A Stretch is a part of the order in which a collection's entries expire. The zero Stretch holds nothing.
//
// Entries leave from the front, so none within a stretch is gone while the collection begins no later.
// And no write has been lost while it ends no earlier.
type Stretch struct{ First, Last int64 }

// With returns the stretch that holds both.
func (s Stretch) With(other Stretch) Stretch {
	if s == (Stretch{}) {
		return other
	}
	if other == (Stretch{}) {
		return s
	}
	return Stretch{min(s.First, other.First), max(s.Last, other.Last)}
}

// Covers reports whether all of another stretch lies within this one.
func (s Stretch) Covers(other Stretch) bool {
	return other == Stretch{} || s.First <= other.First && other.Last <= s.Last
}

// A Receipt tells where entries were written, and whether those that were relied on are all there.
type Receipt struct {
	Written Stretch
	Intact  bool
}

// Tables hold counters that belong to no user. A [Tally] writes to one.
type Tables interface {
	// AddRows adds a batch's counts, unless that batch was added before.
	AddRows(ctx context.Context, table Table, batch Batch) error
	// Rows returns the rows of each table, in no order.
	Rows(ctx context.Context, names []string) ([][]Row, error)
}

// A Table is a named, bounded set of counters.
type Table struct {
	Name string
	// TTL is how long the table outlives its last write.
	TTL     time.Duration
	MaxRows int
}

// A Row is one counter.
type Row struct {
	Key   string
	Count int64
	// Sealed, unless nil, replaces the bytes that are kept beside the count.
	Sealed []byte
	// Spill, unless empty, is the key that takes the count of a new row when the
	// table is full. Other new rows are then dropped. It is not stored.
	Spill string
}

// A Batch is one write to a table. A writer sends a batch until it succeeds,
// and only then one with a higher sequence number.
type Batch struct {
	Writer   string
	Sequence int64
	Rows     []Row
}

// Sets hold digests that belong to no user.
type Sets interface {
	// SyncSet adds and then removes members, lets the set live ttl from now, and
	// returns its members in no order.
	SyncSet(ctx context.Context, name string, add, remove []string, ttl time.Duration) ([]string, error)
}

// Options are for a Redis store, and all are optional.
type Options struct {
	// Log is told of failures, by class, and of recovery.
	Log *slog.Logger
	// Observe is told of every operation. class is empty on success.
	Observe func(operation string, took time.Duration, class Class)
	// CurrentURL gives the user and the password of each new connection.
	CurrentURL func() (string, error)
}

// Open returns the store at a Redis URL, or an in-process one if the URL is
// empty. It connects only when first used, so it succeeds while Redis is down.
func Open(url string, options Options) (Store, error) {
	if url == "" {
		return NewMemory(), nil
	}
	client, err := newClient(url, options.CurrentURL)
	if err != nil {
		return nil, err
	}
	return newRedis(client, options), nil
}
