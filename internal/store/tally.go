package store

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
)

// A Tally sums counts in the process and adds them to a table, each exactly
// once however often a write fails. It holds no more rows than the table may.
// Goroutines may share it.
type Tally struct {
	tables Tables
	table  Table

	mu      sync.Mutex
	pending map[string]Row

	flushing sync.Mutex
	batch    Batch // its rows are those of a write that may or may not have arrived
}

// NewTally returns an empty tally for a table.
func NewTally(tables Tables, table Table) *Tally {
	return &Tally{tables: tables, table: table, pending: map[string]Row{}, batch: Batch{Writer: rand.Text()}}
}

// Add sums a row in the process. It never waits for the store.
func (t *Tally) Add(row Row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	addRow(t.pending, row, t.table.MaxRows)
}

// Flush writes what was added. After an error, the next Flush catches up.
// With nothing to write it makes no trip.
func (t *Tally) Flush(ctx context.Context) error {
	t.flushing.Lock()
	defer t.flushing.Unlock()
	if err := t.send(ctx); err != nil {
		return err
	}
	t.mu.Lock()
	t.batch.Rows = slices.Collect(maps.Values(t.pending))
	clear(t.pending)
	t.mu.Unlock()
	t.batch.Sequence++
	return t.send(ctx)
}

func (t *Tally) send(ctx context.Context) error {
	if len(t.batch.Rows) == 0 {
		return nil
	}
	if err := t.tables.AddRows(ctx, t.table, t.batch); err != nil {
		return err
	}
	t.batch.Rows = nil
	return nil
}
