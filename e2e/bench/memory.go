package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hushproc/hushproc/e2e/stack"
)

const (
	openStreams = 5000
	// The overload offers about twelve times the budget.
	budgetMiB     = 64
	overloadCalls = 200
	overloadSize  = 4e6
	// containerLimit is what the guard gives itself in a container of 256 MiB, four times the budget.
	containerLimit = "GOMEMLIMIT=230MiB"
)

// A probe puts a load on a guard that has only been warmed up, and then held idle bytes.
type probe func(ctx context.Context, a arrangement, idle float64) error

func (b *bench) memory(ctx context.Context) error {
	loads := table{"Memory under load", "Load | Peak resident, MB | Of note"}
	messages := table{
		"One message by size",
		"Result | Memory above idle, MB | ÷ bytes in and out | hushproc CPU, ms | Memory ÷ the row above | CPU ÷ " +
			"the row above",
	}
	var above cost
	message := func(size int) probe { return b.oneMessage(&messages, b.records.workload(asJSON, size), &above) }
	var aboveTable cost
	csv := func(size int) probe { return b.oneMessage(&messages, tableWorkload(size), &aboveTable) }
	shape := func(name, element string) probe {
		list := structured(`{"items":[` + fill(15e6, element, ",") + `]}`)
		return b.oneMessage(&messages, &workload{name + " 15 MB", usualCall, jsonType, []string{list}}, new(cost))
	}
	for _, row := range []struct {
		name  string
		probe probe
		env   []string
	}{
		{name: "idle", probe: func(_ context.Context, a arrangement, idle float64) error {
			memory, err := residenceOf(a.filter)
			loads.row("Idle, after one call | %.1f | %.1f MB of it is the program's file", idle/1e6, memory.file/1e6)
			return err
		}},
		{name: "streams", probe: streams(&loads)},
		{name: "overload by uploads", probe: b.stalledUploads(&loads)},
		{name: "overload by results", probe: b.unreadResults(&loads)},
		{name: "overload by results in a container", probe: b.unreadResults(&loads), env: []string{containerLimit}},
		{name: "message of 150 KB", probe: message(150e3)},
		{name: "message of 1.5 MB", probe: message(1.5e6)},
		{name: "message of 15 MB", probe: message(15e6)},
		{name: "table of 1.5 MB", probe: csv(1.5e6)},
		{name: "table of 15 MB", probe: csv(15e6)},
		{name: "shape: deep", probe: shape("Deep nests", strings.Repeat("[", 120)+`"a b","a@b.co"`+strings.Repeat("]", 120))},
		{name: "shape: documents", probe: shape("Tiny documents in strings", quote(`["a@b.co"]`))},
		{name: "shape: files", probe: shape("Tiny files", `"data:;base64,YUBiLmNv"`)},
		{name: "shape: lines", probe: shape("Tiny lines of a table", `"a@b.co,"`)},
		{name: "shape: rows", probe: shape("Tiny rows", `["a@b.co",1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]`)},
		{name: "shape: escapes", probe: shape("Percent escapes", quote(strings.Repeat("%41", 4_999_000)))},
		{name: "five tables at once", probe: b.fiveTables(&loads)},
	} {
		if b.only.MatchString("memory/" + row.name) {
			if err := b.onNewGuard(ctx, row.probe, row.env); err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
		}
	}
	return nil
}

func (b *bench) onNewGuard(ctx context.Context, probe probe, env []string) error {
	ctx, cancel := context.WithTimeout(ctx, stack.Patience)
	defer cancel()
	options := b.options()
	options.Upstreams[0].HTTP2 = true
	options.Guard.Flags = []string{fmt.Sprintf("--max-in-flight=%dMiB", budgetMiB)}
	options.Guard.Env = env
	a, err := b.startGuarded(ctx, options)
	if err != nil {
		return err
	}
	defer a.Close()
	b.upstream.workload.Store(b.records.workload(asJSON, 2e3))
	if err := newLoad(a, 1).run(ctx, usualCall, 0); err != nil {
		return err
	}
	idle, err := residenceOf(a.filter)
	if err != nil {
		return err
	}
	return probe(ctx, a, idle.now)
}

func streams(results *table) probe {
	return func(ctx context.Context, a arrangement, idle float64) error {
		transport := &http.Transport{Protocols: new(http.Protocols)}
		transport.Protocols.SetUnencryptedHTTP2(true)
		for range openStreams {
			response, err := send(ctx, transport, http.MethodGet, a, nil)
			if err != nil {
				return err
			}
			first := make([]byte, len(event(progress)))
			if _, err := io.ReadFull(response.Body, first); err != nil || string(first) != event(progress) {
				return errors.Join(fmt.Errorf("a stream began with %q", first), err)
			}
		}
		memory, err := residenceOf(a.filter)
		results.row("%d open event streams | %.1f | %.1f KB a stream",
			openStreams, memory.peak/1e6, (memory.peak-idle)/openStreams/1e3)
		return err
	}
}

func send(
	ctx context.Context, transport *http.Transport, method string, a arrangement, body io.Reader,
) (*http.Response, error) {
	request, err := newRequest(ctx, method, a.Endpoint(""), body)
	if err != nil {
		return nil, err
	}
	return transport.RoundTrip(request)
}

func (b *bench) stalledUploads(results *table) probe {
	return func(ctx context.Context, a arrangement, _ float64) error {
		unfinished := strings.TrimSuffix(call(b.records.workload(asJSON, overloadSize).responses[0]), "}")
		var sent sync.WaitGroup
		for range overloadCalls {
			body, writer := io.Pipe()
			context.AfterFunc(ctx, func() { _ = writer.Close() })
			// A refused upload may break off with any error.
			go func() { _, _ = send(ctx, new(http.Transport), http.MethodPost, a, body) }()
			sent.Go(func() { _, _ = io.Copy(writer, strings.NewReader(unfinished)) })
		}
		sent.Wait()
		return reportOverload(results, "uploads that stall", a)
	}
}

func (b *bench) unreadResults(results *table) probe {
	return func(ctx context.Context, a arrangement, _ float64) error {
		b.upstream.workload.Store(b.records.workload(asJSON, overloadSize))
		var answered sync.WaitGroup
		var failure atomic.Pointer[error]
		for range overloadCalls {
			answered.Go(func() {
				_, err := send(ctx, new(http.Transport), http.MethodPost, a, strings.NewReader(usualCall))
				if err != nil {
					failure.Store(&err)
				}
			})
		}
		answered.Wait()
		if err := failure.Load(); err != nil {
			return *err
		}
		return reportOverload(results, "results that nobody reads", a)
	}
}

func reportOverload(results *table, what string, a arrangement) error {
	// Envoy may still hold bytes that are meant for the guard.
	for busy := true; busy; {
		before, err := cpuTime(a.filter)
		if err != nil {
			return err
		}
		time.Sleep(200 * time.Millisecond)
		after, err := cpuTime(a.filter)
		busy = err == nil && after-before > 10*time.Millisecond
	}
	memory, err := residenceOf(a.filter)
	results.row("%d %s, %s each, at once | %.1f | `%s`", overloadCalls, what, sizeName(overloadSize), memory.peak/1e6,
		strings.Join(append(a.Guard.Options.Env, a.Guard.Options.Flags...), " "))
	return err
}

func (b *bench) fiveTables(results *table) probe {
	return func(ctx context.Context, a arrangement, _ float64) error {
		w, l := tableWorkload(15e6), newLoad(a, 5)
		b.upstream.workload.Store(w)
		if err := l.run(ctx, w.request, 0); err != nil {
			return err
		}
		memory, err := residenceOf(a.filter)
		results.row("Five of %s, at once | %.1f | %d refused", w.name, memory.peak/1e6, l.refused)
		return err
	}
}

// A cost is that of one message, in bytes and milliseconds.
type cost struct{ memory, cpu float64 }

func (b *bench) oneMessage(results *table, w *workload, above *cost) probe {
	return func(ctx context.Context, a arrangement, idle float64) error {
		l := newLoad(a, 1)
		b.upstream.workload.Store(w)
		if err := l.run(ctx, w.request, 0); err != nil {
			return err
		}
		memory, err := residenceOf(a.filter)
		if err != nil {
			return err
		}
		if err := b.compare(ctx, w, b.span/2, l); err != nil {
			return err
		}
		if l.refused > 0 {
			return errors.New("the guard refused the message")
		}
		size := len(w.responses[0]) + l.callers[0].response.Len()
		this, growth := cost{memory.peak - idle, l.cpuPerCall()}, " |"
		if above.memory > 0 {
			growth = fmt.Sprintf("%.1f | %.1f", this.memory/above.memory, this.cpu/above.cpu)
		}
		*above = this
		results.row("%s | %.1f | %.1f | %.1f | %s",
			w.name, this.memory/1e6, this.memory/float64(size), this.cpu, growth)
		return nil
	}
}
