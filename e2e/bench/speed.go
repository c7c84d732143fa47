package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// rounds is how often the arrangements take turns within a row, so that a change in the machine's mood meets them all.
const rounds = 5

// compare warms up the loads, and then runs them in turn.
func (b *bench) compare(ctx context.Context, w *workload, span time.Duration, loads ...*load) error {
	b.upstream.workload.Store(w)
	for round := range rounds + 1 {
		for _, l := range loads {
			if err := l.run(ctx, w.request, span/rounds); err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
			if round == 0 {
				l.tally = tally{}
			}
		}
	}
	for _, l := range loads {
		l.close()
	}
	return nil
}

func (b *bench) speed(ctx context.Context, all arrangements) error {
	var workloads []*workload
	for _, size := range []int{2e3, 200e3, 2e6} {
		workloads = append(workloads, b.records.workload(asJSON, size))
	}
	workloads = append(workloads, b.records.workload(asSSE, 2e3), b.records.workload(asText, 200e3),
		denseWorkload(2e3, false), denseWorkload(200e3, false), denseWorkload(200e3, true), tableWorkload(200e3),
		proseWorkload(20e3))

	for _, connections := range []int{1, 32} {
		results := table{
			fmt.Sprintf("Speed on %d connections", connections),
			"Result | Envoy p50 / p99, ms | Floor p50 / p99 | hushproc p50 / p99 | p50 ÷ floor | Envoy calls/s | " +
				"Floor calls/s | hushproc calls/s | Calls ÷ floor | Floor CPU, ms a call | hushproc CPU",
		}
		if connections == 1 {
			results.title = "Speed on one connection"
		}
		for _, w := range workloads {
			if !b.only.MatchString(fmt.Sprintf("speed/%s/%d", w.name, connections)) {
				continue
			}
			alone := newLoad(all.alone, connections)
			floor := newLoad(all.floor, connections)
			guarded := newLoad(all.guarded, connections)
			if err := b.compare(ctx, w, b.span, alone, floor, guarded); err != nil {
				return err
			}
			if guarded.refused > 0 {
				return fmt.Errorf("%s: the guard refused %d calls, which would flatter its figures",
					w.name, guarded.refused)
			}
			results.row(
				"%s | %.2f / %.2f | %.2f / %.2f | %.2f / %.2f | **%.2f** | %.0f | %.0f | %.0f | **%.0f%%** | "+
					"%.2f | %.2f", w.name,
				alone.percentile(50), alone.percentile(99), floor.percentile(50), floor.percentile(99),
				guarded.percentile(50), guarded.percentile(99),
				guarded.percentile(50)/floor.percentile(50), alone.rate(), floor.rate(), guarded.rate(),
				100*guarded.rate()/floor.rate(),
				floor.cpuPerCall(), guarded.cpuPerCall())
			if err := b.takeProfile(ctx, w, guarded); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) worst(ctx context.Context, all arrangements) error {
	results := table{
		"The worst inputs of 200 KB",
		"Made of nothing but | Added at p50, ms | Added at p99 | hushproc CPU, ms a call | Calls | Refused",
	}
	for _, w := range worstWorkloads() {
		if !b.only.MatchString("worst/" + w.name) {
			continue
		}
		alone, guarded := newLoad(all.alone, 1), newLoad(all.guarded, 1)
		if err := b.compare(ctx, w, b.span/10, alone); err != nil {
			return err
		}
		if err := b.compare(ctx, w, b.span, guarded); err != nil {
			return err
		}
		// Of fewer calls, the 99th percentile would be the slowest or the next, which tells of the host.
		const leastCalls = 400
		for len(guarded.latencies) < leastCalls {
			if err := guarded.run(ctx, w.request, b.span/rounds); err != nil {
				return err
			}
		}
		guarded.close()
		// Taking off Envoy's median, and not its p99, errs against the guard.
		base := alone.percentile(50)
		results.row("%s | %.1f | %.1f | %.1f | %d | %d", w.name,
			guarded.percentile(50)-base, guarded.percentile(99)-base, guarded.cpuPerCall(), len(guarded.latencies),
			guarded.refused)
		if err := b.takeProfile(ctx, w, guarded); err != nil {
			return err
		}
	}
	return nil
}

// takeProfile runs a row once more, because profiling would change its figures.
func (b *bench) takeProfile(ctx context.Context, w *workload, guarded *load) error {
	if b.profile == "" {
		return nil
	}
	const seconds = 5
	loaded := make(chan error, 1)
	go func() { loaded <- guarded.run(ctx, w.request, seconds*time.Second) }()
	response, err := http.Get(fmt.Sprintf("%s/debug/pprof/profile?seconds=%d", guarded.Guard.OpsURL, seconds))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	profile, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if err := <-loaded; err != nil {
		return err
	}
	return os.WriteFile(b.profile, profile, 0o600)
}
