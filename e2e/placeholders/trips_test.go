package placeholders

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/e2e/stack"
)

var operationPattern = regexp.MustCompile(`hushproc_store_operations_total\{operation="(\w+)"\} (\S+)`)

// countTrips counts the operations that calls have caused, once a large write has been filed.
// Redis's own count of the scripts that they run must agree with the guard's.
func countTrips(tb testing.TB, s *stack.Site) (trips int) {
	tb.Helper()
	isBacklog := func(key string) bool { return strings.HasSuffix(key, ":backlog") }
	stack.Eventually(tb, "the guard counts the trips that Redis does", func() bool {
		if slices.ContainsFunc(must(s.Redis.Keys(tb.Context()))(tb), isBacklog) {
			return false
		}
		trips = tripsOf(tb, s.Guard)
		return trips == must(s.Redis.Calls(tb.Context(), "zrangebyscore"))(tb)
	})
	return trips
}

func tripsOf(tb testing.TB, guard *stack.Guard) (trips int) {
	tb.Helper()
	for _, match := range operationPattern.FindAllStringSubmatch(must(guard.Metrics(tb.Context()))(tb), -1) {
		// These are background work.
		if operation := match[1]; operation != "add_rows" && operation != "total" && operation != "ping" {
			trips += int(must(strconv.ParseFloat(match[2], 64))(tb))
		}
	}
	return trips
}

type workload struct {
	name  string
	trips int
	call  func() exchange
}

func workloads(a *agent) []workload {
	links := make([]string, 500)
	for i := range links {
		links[i] = quote(newLink(a.tb))
	}
	listing := gives(`{"files":[` + strings.Join(links, ",") + `]}`)
	references := referencePattern.FindAllString(a.do("show", nil, listing).seen, -1)
	if len(references) != len(links) {
		a.tb.Fatalf("%d references for %d links", len(references), len(links))
	}
	return []workload{
		{"clean call", 0, func() exchange {
			return a.do("download", arguments{"url": "https://example.com/a"}, stack.Says("12 pages"))
		}},
		{"one value hidden", 1,
			func() exchange { return a.do("show", nil, gives(`{"phone":"+1 415 555 2671"}`)) }},
		{"500 links hidden", 1, func() exchange { return a.do("show", nil, listing) }},
		{"500 references restored", 1, func() exchange { return a.send("download", arguments{"urls": references}) }},
	}
}

func TestTripsToRedis(t *testing.T) {
	t.Parallel()
	s := newSite(t, newRedis(t), "")
	for _, era := range stack.Eras {
		for _, w := range workloads(connect(t, s, "ada", stack.ClientOptions{Server: "files", Era: era})) {
			before, got := countTrips(t, s), w.call()
			if trips := countTrips(t, s) - before; trips != w.trips || got.refusal.Code != "" {
				t.Errorf("%s, %s: %d trips, want %d: %s", era, w.name, trips, w.trips, got)
			}
		}
	}
}

// BenchmarkTrips times whole calls: client, Envoy, guard, Redis and server.
func BenchmarkTrips(b *testing.B) {
	s := newSite(b, newRedis(b), "")
	ada := signIn(b, s, "ada", "files")
	for _, w := range workloads(ada) {
		b.Run(w.name, func(b *testing.B) {
			ada.tb = b
			before := countTrips(b, s)
			for b.Loop() {
				w.call()
				ada.Received.Reset()
				ada.Sent.Reset()
			}
			b.ReportMetric(float64(countTrips(b, s)-before)/float64(b.N), "trips/op")
		})
	}
}
