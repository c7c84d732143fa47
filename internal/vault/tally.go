package vault

import (
	"context"
	"encoding/hex"

	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/store"
)

const tallyPurpose keyring.Purpose = "tally"

// A Tally counts labels that all replicas share, and that the store may not
// read. Once its table is full, new labels are dropped. Goroutines may share it.
type Tally struct {
	vault *Vault
	name  string
	sums  *store.Tally
}

// Tally returns a tally that is kept in a table.
func (v *Vault) Tally(table store.Table) *Tally {
	return &Tally{vault: v, name: table.Name, sums: store.NewTally(v.store, table)}
}

// Add counts a label in the process. It seals the label, which takes about two
// microseconds, and never waits for the store.
func (t *Tally) Add(label string, count int64) {
	ring := t.vault.keys.Load()
	key := hex.EncodeToString(ring.Digest(tallyPurpose, []byte(t.name), []byte(label))[:idBytes])
	t.sums.Add(store.Row{Key: key, Count: count, Sealed: ring.Seal(tallyPurpose, []byte(label), t.name, key)})
}

// Flush writes what was added, exactly once. After an error, the next catches up.
func (t *Tally) Flush(ctx context.Context) error { return t.sums.Flush(ctx) }

// Counts returns what all replicas have flushed, but for labels that were last
// counted under a key that is no longer listed.
func (t *Tally) Counts(ctx context.Context) (map[string]int64, error) {
	tables, err := t.vault.store.Rows(ctx, []string{t.name})
	if err != nil {
		return nil, err
	}
	ring, counts := t.vault.keys.Load(), map[string]int64{}
	for _, row := range tables[0] {
		if label, err := ring.Open(tallyPurpose, row.Sealed, t.name, row.Key); err == nil {
			counts[string(label)] = row.Count
		}
	}
	return counts, nil
}
