package soak

import (
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/hushproc/hushproc/e2e/stack"
)

// A fault breaks something under traffic, and mends it.
type fault struct {
	name string
	// harmful says that calls may fail meanwhile, if they fail closed.
	harmful bool
	make    func(*world)
}

var (
	// restarts replace a guard's process, and would hide a leak.
	restarts = []fault{
		{"kill a guard", true, (*world).killGuard},
		{"roll both guards", false, (*world).rollGuards},
	}
	others = []fault{
		{"kill Redis", true, (*world).killRedis},
		{"freeze Redis", true, (*world).freezeRedis},
		{"fail over", true, (*world).failOver},
		{"rotate keys", false, (*world).rotateKeys},
		{"reload policies", false, (*world).reloadPolicies},
		{"cut streams", false, (*world).cutStreams},
		{"block the audit output", false, (*world).blockAudit},
	}
)

func (w *world) killGuard() {
	i := w.random.IntN(replicas)
	w.inspectMetrics()
	w.stack.Guards[i].Kill()
	w.letRoundsPass(2 * workers)
	w.startGuard(i)
}

func (w *world) rollGuards() {
	w.inspectMetrics()
	for i, guard := range w.stack.Guards {
		w.check(guard.Stop(w.t.Context()))
		w.startGuard(i)
	}
}

func (w *world) killRedis() {
	w.redis.Kill()
	w.letRoundsPass(4 * workers)
	w.check(w.redis.Restart(w.t.Context()))
}

func (w *world) freezeRedis() {
	w.redis.Freeze()
	w.letRoundsPass(6 * workers)
	w.redis.Thaw()
}

func (w *world) failOver() { w.check(w.redis.Failover(w.t.Context())) }

// rotateKeys follows docs/placeholders.md: list, activate, and later drop.
func (w *world) rotateKeys() {
	w.rotations++
	id := fmt.Sprint("k", w.rotations)
	w.keys = append(w.keys[max(len(w.keys)-2, 0):], id+"="+stack.NewKey())
	w.write("keys", strings.Join(w.keys, ","))
	w.awaitMetric(fmt.Sprintf(`hushproc_key_info{active="false",id=%q}`, id), 1)
	w.write("active", id)
	w.awaitMetric(fmt.Sprintf(`hushproc_key_info{active="true",id=%q}`, id), 1)
}

const misspeltPolicy = "actions: {emial: allow}"

func (w *world) reloadPolicies() {
	w.reloadAfter([]string{"tools: [", misspeltPolicy, "mode: shadow\nmode: enforce", "\x00\x01"}[w.random.IntN(4)])
}

// reloadAfter offers a bad policy, and then a new good one.
func (w *world) reloadAfter(bad string) {
	good := fmt.Sprintf("%srules: {badge: {kind: pii, severity: low, fields: [badge_%d]}}\n", w.policy, w.begun.Load())
	for ok, text := range []string{bad, good} {
		for _, guard := range w.stack.Guards {
			w.check(guard.SetPolicy(text))
		}
		w.awaitMetric(`hushproc_last_reload_successful{what="policy"}`, float64(ok))
		w.letRoundsPass(2 * workers)
	}
}

func (w *world) cutStreams() {
	const byServer, byClient = "streams cut by the server", "calls left by the client"
	cut, left := w.counted(byServer), w.counted(byClient)
	w.cutting.Store(true)
	w.await("streams to be cut", func() bool { return w.counted(byServer) >= cut+15 && w.counted(byClient) >= left+15 })
	w.cutting.Store(false)
}

// blockAudit stops reading until each guard's queue overflows. Batches of
// notifications, each an event, fill it sooner than calls would.
func (w *world) blockAudit() {
	const lost = "hushproc_audit_events_lost_total"
	notification := `{"jsonrpc":"2.0","method":"notifications/` + strings.Repeat("flood/", 40) + `"}`
	batch := "[" + strings.Repeat(notification+",", 99) + notification + "]"
	header := http.Header{"Content-Type": {"application/json"}, "Mcp-Protocol-Version": {"2025-03-26"}}

	var before [replicas]float64
	unblock := sync.OnceFunc(func() {
		for _, reader := range w.audits {
			reader.blocked.Unlock()
		}
	})
	for i, reader := range w.audits {
		before[i] = w.metric(i, lost)
		reader.blocked.Lock()
	}
	defer unblock()
	w.await("the queues to overflow", func() bool {
		for range 20 {
			w.check(post(w.t.Context(), w.stack.URL+sinkPath, header, batch))
		}
		return w.metric(0, lost) > before[0] && w.metric(1, lost) > before[1]
	})
	w.letRoundsPass(2 * workers)
	unblock()
	w.atRest(w.reconcileAudit)
}
