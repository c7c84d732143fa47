package toollock

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

const (
	// SharePeriod is how often a replica trades its verdicts with the others.
	SharePeriod = time.Second
	// shareTTL lets the verdicts on a lock expire once no replica uses it.
	shareTTL = 24 * time.Hour
)

// Shared is the part of the store through which replicas agree.
type Shared interface {
	SyncSet(ctx context.Context, name string, add, remove []string, ttl time.Duration) (members []string, err error)
}

// A Watch remembers which locked tools were last seen changed. Goroutines may
// share it. A nil Watch locks nothing.
type Watch struct {
	lock *Lock
	// name and ids stand for the lock and its tools in the store.
	name string
	ids  map[toolName]string

	mu      sync.RWMutex
	changed map[string]bool
	// unshared holds the verdicts that the store has not taken yet.
	unshared map[string]bool
}

type toolName struct{ server, tool string }

// NewWatch returns a watch that has seen no tool change.
func NewWatch(lock *Lock) *Watch {
	w := &Watch{
		lock: lock, name: shortDigest(fmt.Sprintf("%q", lock.Servers)),
		ids: map[toolName]string{}, changed: map[string]bool{}, unshared: map[string]bool{},
	}
	for server, tools := range lock.Servers {
		for tool := range tools {
			w.ids[toolName{server, tool}] = shortDigest(fmt.Sprintf("%q %q", server, tool))
		}
	}
	return w
}

func shortDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func (w *Watch) locks(server string) bool {
	if w == nil {
		return false
	}
	_, locked := w.lock.Servers[server]
	return locked
}

// Refuses reports whether a locked server's tool is not in the lock, or was
// last seen changed. It answers from memory.
func (w *Watch) Refuses(server, tool string) bool {
	if !w.locks(server) {
		return false
	}
	id, known := w.ids[toolName{server, tool}]
	w.mu.RLock()
	defer w.mu.RUnlock()
	return !known || w.changed[id]
}

// Differs reports whether a definition in a locked server's tools/list result
// is new or changed.
func (w *Watch) Differs(server string, definition jsonedit.Value) bool {
	if !w.locks(server) {
		return false
	}
	tool, known := w.lock.Servers[server][string(definition.Get("name").Text())]
	return !known || !tool.accepts(definition)
}

// Record notes whether a tool differed when it was listed just now.
func (w *Watch) Record(server, tool string, differs bool) {
	if w == nil {
		return
	}
	if id, known := w.ids[toolName{server, tool}]; known {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.changed[id], w.unshared[id] = differs, differs
	}
}

// Share trades verdicts with the other replicas until ctx ends. While the store
// is down, each replica goes by what it knew and what it sees itself.
func (w *Watch) Share(ctx context.Context, shared Shared) {
	ticker := time.NewTicker(SharePeriod)
	defer ticker.Stop()
	for {
		w.share(ctx, shared)
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (w *Watch) share(ctx context.Context, shared Shared) {
	w.mu.RLock()
	sent := maps.Clone(w.unshared)
	w.mu.RUnlock()
	var add, remove []string
	for id, differs := range sent {
		if differs {
			add = append(add, id)
		} else {
			remove = append(remove, id)
		}
	}
	members, err := shared.SyncSet(ctx, w.name, add, remove, shareTTL)
	if err != nil {
		return // The store logs its failures, and the next round sends the same again.
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.unshared, func(id string, differs bool) bool {
		was, wasSent := sent[id]
		return wasSent && was == differs
	})
	clear(w.changed)
	for _, id := range members {
		w.changed[id] = true
	}
	maps.Copy(w.changed, w.unshared)
}
