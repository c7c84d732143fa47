package store_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hushproc/hushproc/internal/store"
)

// lossyTables loses some requests, and the replies to others.
type lossyTables struct {
	store.Tables
	random *rand.Rand
	writes int
}

func (l *lossyTables) AddRows(ctx context.Context, table store.Table, batch store.Batch) error {
	l.writes++
	switch l.random.IntN(3) {
	case 0:
		return store.Unreachable
	case 1:
		_ = l.Tables.AddRows(ctx, table, batch)
		return store.Timeout
	default:
		return l.Tables.AddRows(ctx, table, batch)
	}
}

func TestATallyCountsExactlyOnceThroughFailures(t *testing.T) {
	tables := &lossyTables{Tables: store.NewMemory(), random: rand.New(rand.NewPCG(1, 2))}
	tally := store.NewTally(tables, store.Table{Name: "t", TTL: time.Hour, MaxRows: 10})
	for range 500 {
		tally.Add(store.Row{Key: "k", Count: 3})
		_ = tally.Flush(t.Context())
	}
	until(t, func() bool { return tally.Flush(t.Context()) == nil })
	wantCounts(t, tables, "t", map[string]int64{"k": 1500})

	writes := tables.writes
	if check(t, tally.Flush(t.Context())); tables.writes != writes {
		t.Error("an empty tally made a trip")
	}
}
