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
	"github.com/hushproc/hushproc/internal/store"
)

const (
	// sharePeriod is how often a replica trades its verdicts with the others.
	sharePeriod = time.Second
	// shareTTL lets the verdicts expire once no replica has a lock.
	shareTTL = 24 * time.Hour
	setName  = "toollock"
)

// A Watch remembers which locked tools were last seen changed. Goroutines may
// share it. A nil Watch locks nothing.
type Watch struct {
	mu      sync.RWMutex
	servers map[string]map[string]watchedTool
	changed map[string]bool
	// unshared holds the verdicts that the store has not taken yet.
	unshared map[string]bool
}

type watchedTool struct {
	Tool
	// id files the verdicts. It covers the tool's digests, so that locking the
	// tool anew voids them.
	id string
}

// NewWatch returns a watch that has seen no tool change.
func NewWatch(lock *Lock) *Watch {
	w := &Watch{changed: map[string]bool{}, unshared: map[string]bool{}}
	w.Replace(lock)
	return w
}

// Replace takes a new lock. The verdicts on tools that it pins as before stand.
func (w *Watch) Replace(lock *Lock) {
	servers := map[string]map[string]watchedTool{}
	for server, tools := range lock.Servers {
		servers[server] = map[string]watchedTool{}
		for name, tool := range tools {
			sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", server, name, tool.Digests))
			servers[server][name] = watchedTool{tool, hex.EncodeToString(sum[:16])}
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.servers = servers
}

// find returns a tool without an id for one that a locked server should not have.
func (w *Watch) find(server, name string) (tool watchedTool, changed, locked bool) {
	if w == nil {
		return tool, false, false
	}
	w.mu.RLock()
	defer w.mu.RUnlock()
	tools, locked := w.servers[server]
	tool = tools[name]
	return tool, w.changed[tool.id], locked
}

// Refuses reports whether a locked server's tool is not in the lock, or was
// last seen changed. It answers from memory.
func (w *Watch) Refuses(server, name string) bool {
	tool, changed, locked := w.find(server, name)
	return locked && (tool.id == "" || changed)
}

// Differs reports whether a definition in a locked server's tools/list result
// is new or changed.
func (w *Watch) Differs(server string, definition jsonedit.Value) bool {
	tool, _, locked := w.find(server, string(definition.Get("name").Text()))
	return locked && (tool.id == "" || !tool.accepts(definition))
}

// Record notes whether a tool differed when it was listed just now.
func (w *Watch) Record(server, name string, differs bool) {
	if tool, _, _ := w.find(server, name); tool.id != "" {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.changed[tool.id], w.unshared[tool.id] = differs, differs
	}
}

// Share trades verdicts with the other replicas until ctx ends. While the store
// is down, each replica goes by what it knew and what it sees itself.
func (w *Watch) Share(ctx context.Context, shared store.Sets) {
	ticker := time.NewTicker(sharePeriod)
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

func (w *Watch) share(ctx context.Context, shared store.Sets) {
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
	members, err := shared.SyncSet(ctx, setName, add, remove, shareTTL)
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
