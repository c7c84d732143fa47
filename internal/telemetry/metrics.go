// Package telemetry shows operators the guard at work: Prometheus metrics,
// OpenTelemetry spans, and the [Recorder] that feeds them and the audit trail.
package telemetry

import (
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/store"
)

const (
	prefix = "hushproc_"
	// maxTools is how many tools get a label, besides those that the policy names.
	maxTools = 100
)

// Metrics are the guard's Prometheus metrics. Every label comes from a fixed set
// or from the policy, but for a bounded number of tool names.
type Metrics struct {
	registry *prometheus.Registry
	factory  promauto.Factory
	tools    *audit.Names

	messages, refusals, findings, injections, canaries, bytes *prometheus.CounterVec
	storeOperations, storeErrors, reloads                     *prometheus.CounterVec
	inspection, storeDuration                                 *prometheus.HistogramVec
	reloadOK, policy, key                                     *prometheus.GaugeVec

	// Every message touches three metrics, which are found with one lookup.
	mu       sync.RWMutex
	bySeries map[audit.Series]messageMetrics
}

type messageMetrics struct {
	count, bytes prometheus.Counter
	duration     prometheus.Observer
}

// NewMetrics returns the metrics of a guard of the given version.
func NewMetrics(version string) *Metrics {
	registry := prometheus.NewRegistry()
	// Unlike the heap's size, what the last collection left alive shows a leak.
	liveHeap := collectors.WithGoCollectorRuntimeMetrics(
		collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile("^/gc/heap/live:bytes$")})
	registry.MustRegister(collectors.NewGoCollector(liveHeap),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &Metrics{registry: registry, factory: promauto.With(registry), tools: audit.NewNames(maxTools),
		bySeries: map[audit.Series]messageMetrics{}}

	m.messages = m.counter("messages_total", "Messages inspected.", "server", "tool", "direction", "mode", "outcome")
	m.refusals = m.counter("refusals_total", "Messages refused, by code.", "server", "direction", "mode", "code")
	m.findings = m.counter("findings_total", "Values found, by type and action.", "server", "direction", "mode", "type",
		"action")
	m.injections = m.counter("injection_flags_total", "Messages with instruction-like text.", "server", "tool")
	m.canaries = m.counter("canary_alarms_total", "Messages that held another user's canary.", "server", "tool")
	m.bytes = m.counter("inspected_bytes_total", "Bytes of the messages inspected.", "direction")
	m.inspection = m.histogram("inspection_duration_seconds", "Time to inspect a message, trips to the store included.",
		"direction")

	m.storeOperations = m.counter("store_operations_total", "Operations on Redis, failed ones included.", "operation")
	m.storeErrors = m.counter("store_errors_total", "Operations on Redis that failed, by class.", "class")
	m.storeDuration = m.histogram("store_duration_seconds", "Time for an operation on Redis that succeeded.",
		"operation")

	m.reloads = m.counter("reloads_total", "Reloads of the policy, the keys and the lock file.", "what", "result")
	m.reloadOK = m.gauge("last_reload_successful", "0 while the last good version serves in place of a bad one.",
		"what")
	m.policy = m.gauge("policy_info", "The policy in force.", "digest")
	m.key = m.gauge("key_info", "The keys that are listed.", "id", "active")
	m.gauge("build_info", "The running version.", "version").WithLabelValues(version).Set(1)
	return m
}

func (m *Metrics) counter(name, help string, labels ...string) *prometheus.CounterVec {
	return m.factory.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
}

func (m *Metrics) gauge(name, help string, labels ...string) *prometheus.GaugeVec {
	return m.factory.NewGaugeVec(prometheus.GaugeOpts{Name: prefix + name, Help: help}, labels)
}

func (m *Metrics) histogram(name, help string, labels ...string) *prometheus.HistogramVec {
	buckets := []float64{.00005, .0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 2.5}
	return m.factory.NewHistogramVec(prometheus.HistogramOpts{Name: prefix + name, Help: help, Buckets: buckets},
		labels)
}

// Handler serves /metrics.
func (m *Metrics) Handler() http.Handler {
	// A compressor would hold a megabyte to save a few kilobytes.
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{DisableCompression: true})
}

// Record implements [audit.Recorder].
func (m *Metrics) Record(event *audit.Event) {
	tool, direction := m.tools.Tool(event), string(event.Direction)
	message := m.forMessage(audit.Series{Server: event.Server, Tool: tool, Direction: event.Direction, Mode: event.Mode,
		Outcome: event.Outcome})
	message.count.Add(float64(event.Count()))
	if message.duration != nil {
		message.bytes.Add(float64(event.Bytes))
		message.duration.Observe(event.Duration.Seconds() / float64(event.Count()))
	}
	if event.Outcome == audit.Refused {
		m.refusals.WithLabelValues(event.Server, direction, event.Mode, event.Code).Inc()
	}
	for _, finding := range event.Findings {
		m.findings.WithLabelValues(event.Server, direction, event.Mode, finding.Type,
			finding.Action).Add(float64(finding.Count))
	}
	if event.Injection {
		m.injections.WithLabelValues(event.Server, tool).Inc()
	}
	if event.CanaryOwner != "" {
		m.canaries.WithLabelValues(event.Server, tool).Inc()
	}
}

func (m *Metrics) forMessage(series audit.Series) messageMetrics {
	m.mu.RLock()
	message, known := m.bySeries[series]
	m.mu.RUnlock()
	if known {
		return message
	}
	direction := string(series.Direction)
	message.count = m.messages.WithLabelValues(series.Server, series.Tool, direction, series.Mode,
		string(series.Outcome))
	if series.Outcome != audit.Confirmed && series.Outcome != audit.Cancelled {
		message.bytes, message.duration = m.bytes.WithLabelValues(direction), m.inspection.WithLabelValues(direction)
	}
	// An alert on an increase misses the first event of a series, unless the series was already there at 0.
	m.injections.WithLabelValues(series.Server, series.Tool)
	m.canaries.WithLabelValues(series.Server, series.Tool)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bySeries[series] = message
	return message
}

// ObserveStore is for [store.Options].
func (m *Metrics) ObserveStore(operation string, took time.Duration, class store.Class) {
	m.storeOperations.WithLabelValues(operation).Inc()
	if class != "" {
		m.storeErrors.WithLabelValues(string(class)).Inc()
		return
	}
	m.storeDuration.WithLabelValues(operation).Observe(took.Seconds())
}
