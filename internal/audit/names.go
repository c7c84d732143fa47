package audit

import (
	"strings"
	"sync"
)

const (
	// Other stands for every tool or method that gets no label of its own.
	Other = "(other)"

	maxNameLength = 128
)

// Names bounds the labels that come from names which clients can make up: the
// first well-formed ones keep theirs, and the rest are [Other]. Goroutines may
// share it.
type Names struct {
	limit int
	mu    sync.RWMutex
	known map[string]string
}

// NewNames returns Names that keeps limit names apart.
func NewNames(limit int) *Names { return &Names{limit: limit, known: map[string]string{}} }

// Label returns name or [Other].
func (n *Names) Label(name string) string {
	n.mu.RLock()
	label, known := n.known[name]
	full := len(n.known) >= n.limit
	n.mu.RUnlock()
	if known || name == "" {
		return label
	}
	if full || len(name) > maxNameLength || strings.ContainsFunc(name, isForeign) {
		return Other
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.known) >= n.limit {
		return Other
	}
	label = strings.Clone(name) // The name may be part of a large string.
	n.known[label] = label
	return label
}

// Tool returns the label for an event's tool. One that the policy names always has its own.
func (n *Names) Tool(event *Event) string {
	if event.ToolNamed {
		return event.Tool
	}
	return n.Label(event.Tool)
}

// isForeign reports whether r is outside what MCP recommends for a name.
func isForeign(r rune) bool {
	return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("_-./", r)
}
