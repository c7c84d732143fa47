package audit

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hushproc/hushproc/internal/store"
)

const (
	flushInterval = 2 * time.Second
	// An hour keeps this many tools apart on each replica, besides those that the
	// policy names, and this many series on all replicas together.
	maxTools  = 200
	maxSeries = 10_000
	// maxBacklog is how many hours' counters wait for a store that is down.
	maxBacklog = 48
)

// Counters sums events by the hour in the process, and adds the sums to the
// store in the background. After an outage it catches up, and counts nothing twice.
type Counters struct {
	tables    store.Tables
	retention time.Duration
	stop      context.CancelFunc
	running   sync.WaitGroup

	mu    sync.Mutex
	hours map[int64]*hourSums // by the Unix time of their start

	tallies map[int64]*store.Tally // flush's own
}

type hourSums struct {
	tools *Names
	sums  map[Series]int64
}

// NewCounters returns counters that are flushed until they are closed.
func NewCounters(tables store.Tables, retention time.Duration) *Counters {
	ctx, stop := context.WithCancel(context.Background())
	c := &Counters{tables: tables, retention: retention, stop: stop, hours: map[int64]*hourSums{},
		tallies: map[int64]*store.Tally{}}
	c.running.Go(func() {
		for ticks := time.Tick(flushInterval); ; {
			select {
			case <-ticks:
				_ = c.flush(ctx) // The store reports its failures, and the next flush tries again.
			case <-ctx.Done():
				return
			}
		}
	})
	return c
}

// Record implements [Recorder].
func (c *Counters) Record(event *Event) {
	start := event.Time.Truncate(time.Hour).Unix()
	c.mu.Lock()
	defer c.mu.Unlock()
	hour := c.hours[start]
	if hour == nil {
		hour = &hourSums{tools: NewNames(maxTools), sums: map[Series]int64{}}
		c.hours[start] = hour
	}
	common := Series{Server: event.Server, Tool: hour.tools.Tool(event), Direction: event.Direction, Mode: event.Mode}
	message := common.of(Messages)
	message.Outcome, message.Code = event.Outcome, event.Code
	hour.sums[message] += int64(event.Count())
	for _, finding := range event.Findings {
		series := common.of(Findings)
		series.Type, series.Action = finding.Type, finding.Action
		hour.sums[series] += int64(finding.Count)
	}
	if event.Injection {
		hour.sums[common.of(Injections)]++
	}
	if event.CanaryOwner != "" {
		hour.sums[common.of(Canaries)]++
	}
}

func (s Series) of(kind Kind) Series {
	s.Kind = kind
	return s
}

// Close stops the background work, and flushes once more.
func (c *Counters) Close(ctx context.Context) error {
	c.stop()
	c.running.Wait()
	return c.flush(ctx)
}

func (c *Counters) flush(ctx context.Context) error {
	current := time.Now().Truncate(time.Hour).Unix()
	for start, sums := range c.take(current) {
		if c.tallies[start] == nil {
			c.tallies[start] = store.NewTally(c.tables,
				store.Table{Name: tableName(time.Unix(start, 0)), TTL: c.retention, MaxRows: maxSeries})
		}
		for series, count := range sums {
			spill := series
			spill.Tool = Other
			c.tallies[start].Add(store.Row{Key: series.key(), Count: count, Spill: spill.key()})
		}
	}
	var failure error
	for i, start := range slices.Backward(slices.Sorted(maps.Keys(c.tallies))) {
		err := c.tallies[start].Flush(ctx)
		if err != nil {
			failure = err
		}
		if err == nil && start != current || i < len(c.tallies)-maxBacklog {
			delete(c.tallies, start)
		}
	}
	return failure
}

// take returns the sums since the last take, by hour.
func (c *Counters) take(current int64) map[int64]map[Series]int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	taken := map[int64]map[Series]int64{}
	for start, hour := range c.hours {
		taken[start], hour.sums = hour.sums, map[Series]int64{}
		if start != current {
			delete(c.hours, start)
		}
	}
	return taken
}
