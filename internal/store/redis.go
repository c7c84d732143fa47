package store

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

const (
	keyPrefix = "hushproc:v1:"
	// probeInterval is the pause between tries to reach a node that timed out.
	probeInterval = 100 * time.Millisecond
	// logInterval is the least time between two log lines of one class.
	logInterval = 10 * time.Second
	scanCount   = 1000
)

// ownerKey names one of an owner's keys. They share a hash tag, so one script
// may use several, and [Redis.Forget] finds them all.
func ownerKey(owner, name string) string { return keyPrefix + "{" + owner + "}:" + name }

// Redis is the store that replicas share.
type Redis struct {
	client  redis.UniversalClient
	options Options

	// life ends at Close, and with it the background work.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	warnings map[Class]*rate.Sometimes
	failing  atomic.Bool // the last log line was of a failure
	writers  writers

	mu     sync.Mutex
	silent map[string]bool // nodes that timed out, and have not answered since
	totals map[string]*total
}

func newRedis(client redis.UniversalClient, options Options) *Redis {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	r := &Redis{client: client, options: options, silent: map[string]bool{}, totals: map[string]*total{}}
	r.warnings = map[Class]*rate.Sometimes{}
	for class := range advice {
		r.warnings[class] = &rate.Sometimes{Interval: logInterval}
	}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// do runs one operation on the node that holds key, within the deadline, and
// turns its error into a class. The client may send a command twice.
func (r *Redis) do(ctx context.Context, operation, key string, run func(context.Context) error) error {
	start := time.Now()
	class := r.attempt(ctx, key, run)
	if r.options.Observe != nil {
		r.options.Observe(operation, time.Since(start), class)
	}
	r.log(operation, class)
	if class == "" {
		return nil
	}
	return class
}

func (r *Redis) attempt(caller context.Context, key string, run func(context.Context) error) Class {
	ctx, cancel := context.WithTimeout(caller, Deadline)
	defer cancel()
	node, err := r.node(ctx, key)
	if err == nil {
		err = run(ctx)
	}
	class := ClassOf(err)
	if class == "" || class == Down || class == Full {
		return class
	}
	// A socket notices a deadline a moment before its context does.
	if deadline, set := caller.Deadline(); caller.Err() != nil || set && !time.Now().Before(deadline) {
		return Canceled
	}
	r.refreshTopology()
	if class == Timeout || ctx.Err() != nil {
		r.markSilent(node, key)
		return Timeout
	}
	return class
}

// node returns the address of the cluster node that holds key, so that one
// silent shard fails only its own users. "" stands for the whole of Redis.
func (r *Redis) node(ctx context.Context, key string) (string, error) {
	if r.isSilent("") {
		return "", Down
	}
	cluster, ok := r.client.(*redis.ClusterClient)
	if !ok {
		return "", nil
	}
	master, err := cluster.MasterForKey(ctx, key)
	if err != nil {
		return "", err
	}
	if r.isSilent(master.Options().Addr) {
		return "", Down
	}
	return master.Options().Addr, nil
}

func (r *Redis) isSilent(node string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.silent[node]
}

// refreshTopology learns of a cluster's failover, which a dead master cannot tell of.
func (r *Redis) refreshTopology() {
	if cluster, ok := r.client.(*redis.ClusterClient); ok {
		cluster.ReloadState(r.life)
	}
}

// markSilent keeps traffic from waiting on a node, until a probe for key is answered.
func (r *Redis) markSilent(node, key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.silent[node] {
		return
	}
	r.silent[node] = true
	r.spawn(func() {
		for !r.answers(key) && r.pause(probeInterval) {
			r.refreshTopology()
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.silent, node)
	})
}

// answers counts an error reply too: it comes without waiting, and tells more than [Down].
func (r *Redis) answers(key string) bool {
	ctx, cancel := context.WithTimeout(r.life, Deadline)
	defer cancel()
	err := r.client.Exists(ctx, key).Err()
	_, replied := errors.AsType[redis.Error](err)
	return err == nil || replied
}

// spawn starts work that Close waits for. r.mu must be held.
func (r *Redis) spawn(work func()) {
	if r.life.Err() == nil {
		r.background.Go(work)
	}
}

// pause waits, and reports false if the store was closed meanwhile.
func (r *Redis) pause(duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-r.life.Done():
		return false
	}
}

func (r *Redis) log(operation string, class Class) {
	switch class {
	case Canceled, Down:
	case "":
		if r.failing.CompareAndSwap(true, false) {
			r.options.Log.Info("the store answers again")
		}
	default:
		r.warnings[class].Do(func() {
			r.options.Log.Warn("the store failed: "+class.Error(), "operation", operation, "class", string(class))
			if class != Full {
				r.failing.Store(true)
			}
		})
	}
}

// Ping implements [Store].
func (r *Redis) Ping(ctx context.Context) error {
	// Unlike PING, a command on a key also tests the ACL and the topology.
	const key = keyPrefix + "ping"
	return r.do(ctx, "ping", key, func(ctx context.Context) error { return r.client.Exists(ctx, key).Err() })
}

// Forget implements [Store].
func (r *Redis) Forget(ctx context.Context, owner string) (bool, error) {
	found, err := r.deleteAll(ctx, owner)
	if err != nil {
		return found, err
	}
	// A backlog that is filed during one scan can move to keys which that has passed.
	more, err := r.deleteAll(ctx, owner)
	return found || more, err
}

// deleteAll deletes the keys that one scan finds, and each collection's at once.
func (r *Redis) deleteAll(ctx context.Context, owner string) (bool, error) {
	pattern, found := ownerKey(owner, "*"), false
	for cursor := uint64(0); ; {
		err := r.do(ctx, "forget", pattern, func(ctx context.Context) (err error) {
			var node redis.Cmdable = r.client
			if cluster, ok := r.client.(*redis.ClusterClient); ok {
				if node, err = cluster.MasterForKey(ctx, pattern); err != nil {
					return err
				}
			}
			var keys []string
			if keys, cursor, err = node.Scan(ctx, cursor, pattern, scanCount).Result(); err != nil || len(keys) == 0 {
				return err
			}
			var doomed []string
			for _, key := range keys {
				doomed = append(doomed, keysWith(key)...)
			}
			found = true
			return r.client.Del(ctx, doomed...).Err()
		})
		if err != nil || cursor == 0 {
			return found, err
		}
	}
}

// Close implements [Store].
func (r *Redis) Close() error {
	r.mu.Lock()
	r.end()
	r.mu.Unlock()
	err := r.client.Close()
	r.background.Wait()
	if err != nil {
		return ClassOf(err)
	}
	return nil
}
