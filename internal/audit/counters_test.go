package audit_test

import (
	"context"
	"fmt"
	"maps"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/store"
)

// muteTables takes each write, but while it is mute its reply is lost.
type muteTables struct {
	store.Tables
	mute atomic.Bool
}

func (m *muteTables) AddRows(ctx context.Context, table store.Table, batch store.Batch) error {
	if err := m.Tables.AddRows(ctx, table, batch); err != nil || !m.mute.Load() {
		return err
	}
	return store.Timeout
}

func recordNow(counters *audit.Counters, event audit.Event) {
	event.Time = time.Now()
	counters.Record(&event)
}

func read(t *testing.T, tables store.Tables) []audit.Count {
	t.Helper()
	counts, err := audit.ReadCounts(t.Context(), tables, time.Now().Add(-100*time.Hour), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return counts
}

func closeCounters(t *testing.T, counters *audit.Counters) {
	t.Helper()
	if err := counters.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestReplicasAddUpEveryKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tables := store.NewMemory()
		for range 2 {
			counters := audit.NewCounters(tables, time.Hour)
			recordNow(counters, audit.Event{
				Server: "a|b %", Tool: "t", Outcome: audit.Refused, Code: "canary", Injection: true, CanaryOwner: "u_1",
				Findings: []audit.Finding{{Type: "email", Action: "redact", Count: 3}},
			})
			closeCounters(t, counters)
		}
		got := map[audit.Series]int64{}
		for _, count := range read(t, tables) {
			got[count.Series] = count.Count
		}
		want := map[audit.Series]int64{
			{Kind: audit.Messages, Server: "a|b %", Tool: "t", Outcome: audit.Refused, Code: "canary"}: 2,
			{Kind: audit.Findings, Server: "a|b %", Tool: "t", Type: "email", Action: "redact"}:        6,
			{Kind: audit.Injections, Server: "a|b %", Tool: "t"}:                                       2,
			{Kind: audit.Canaries, Server: "a|b %", Tool: "t"}:                                         2,
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		time.Sleep(61 * time.Minute)
		if counts := read(t, tables); len(counts) > 0 {
			t.Errorf("past the retention: %v", counts)
		}
	})
}

func TestCountersCatchUpInTheRightHours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tables, start := &muteTables{Tables: store.NewMemory()}, time.Now()
		counters := audit.NewCounters(tables, 24*time.Hour)
		defer closeCounters(t, counters)
		tables.mute.Store(true)
		for range 18 {
			recordNow(counters, audit.Event{Outcome: audit.Passed})
			time.Sleep(10 * time.Minute)
		}
		tables.mute.Store(false)
		time.Sleep(5 * time.Second)

		counts := read(t, tables)
		for i, count := range counts {
			if count.Count != 6 || !count.Hour.Equal(start.Add(time.Duration(i)*time.Hour)) {
				t.Errorf("hour %d: %+v", i, count)
			}
		}
		if len(counts) != 3 {
			t.Errorf("got %v, want three hours", counts)
		}
	})
}

func TestInventedToolsAreBoundedAndStillCounted(t *testing.T) {
	tables := store.NewMemory()
	counters, now := audit.NewCounters(tables, time.Hour), time.Now()
	counters.Record(&audit.Event{Time: now, Tool: "a@example.com"})
	for i := range 5000 {
		counters.Record(&audit.Event{Time: now, Tool: fmt.Sprint("tool_", i)})
	}
	counters.Record(&audit.Event{Time: now, Tool: "transfer", ToolNamed: true})
	closeCounters(t, counters)

	byTool := map[string]int64{}
	for _, count := range read(t, tables) {
		byTool[count.Tool] = count.Count
	}
	if len(byTool) != 202 || byTool["transfer"] != 1 || byTool[audit.Other] != 4801 || byTool["a@example.com"] != 0 {
		t.Errorf("%d tools, transfer %d, others %d", len(byTool), byTool["transfer"], byTool[audit.Other])
	}
}
