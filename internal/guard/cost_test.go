package guard_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/redistest"
	"github.com/hushproc/hushproc/internal/store"
)

// A countingStore counts what is read, and the entries that are written.
type countingStore struct {
	store.Store
	reads   int
	written atomic.Int64
}

func (s *countingStore) Get(ctx context.Context, c store.Collection, ids []string) ([][]byte, error) {
	s.reads++
	return s.Store.Get(ctx, c, ids)
}

func (s *countingStore) PutFrom(
	ctx context.Context, c store.Collection, limits store.Limits, from store.Source, entries []store.Entry,
	relied store.Stretch,
) (store.Receipt, error) {
	s.written.Add(int64(len(entries)))
	return s.Store.PutFrom(ctx, c, limits, from, entries, relied)
}

func counting(t *testing.T, rules string) (*rig, *countingStore) {
	r := newRig(t, rules)
	counted := &countingStore{Store: r.store}
	r.store = counted
	return r.replica(), counted
}

func addresses(prefix string, count int) string {
	var list []string
	for i := range count {
		list = append(list, fmt.Sprintf(`"%s%d@example.com"`, prefix, i))
	}
	return "[" + strings.Join(list, ",") + "]"
}

func TestAValueIsStoredAgainOnlyIfItMayBeGone(t *testing.T) {
	r, counted := counting(t, "vault: {max_per_user: 10}\ntools: {save: {effect: write}}")
	for step, test := range []struct {
		before  func()
		written int64
	}{
		{func() {}, 4},
		{func() {}, 0},
		{func() { r.replica().issue(addresses("b", 6)) }, 0},
		{func() { r.replica().issue(addresses("c", 8)) }, 4},
		{func() { _, _ = r.store.Forget(t.Context(), string(r.mina())) }, 4},
	} {
		test.before()
		counted.written.Store(0)
		tokens := r.issue(addresses("a", 4))
		if counted.written.Load() != test.written {
			t.Errorf("step %d wrote %d entries, want %d", step, counted.written.Load(), test.written)
		}
		if step > 2 && r.replica().outcome("save", `{"a":"`+strings.Join(tokens, " ")+`"}`) != "ran" {
			t.Errorf("after step %d a token is dead", step)
		}
	}
}

func TestMoreValuesThanAReplicaRemembersAllStayAlive(t *testing.T) {
	r, counted := counting(t, "vault: {max_per_user: 100000}\ntools: {save: {effect: write}}")
	first := r.issue(addresses("a", 5))
	for i := range 20 {
		r.issue(addresses(fmt.Sprint("b", i, "."), 4000))
	}
	if counted.written.Load() != 80005 || r.replica().outcome("save", `{"a":"`+strings.Join(first, " ")+`"}`) != "ran" {
		t.Errorf("%d values were written, or a token is dead", counted.written.Load())
	}
}

func TestALargeWriteMakesRoomWithoutLosingItsOwn(t *testing.T) {
	const rules = "vault: {max_per_user: 2000, ttl: %s}\ntools: {save: {effect: write}}"
	for name, before := range map[string]func(*rig){
		"those that it relies on are the oldest": func(r *rig) {
			r.issue(addresses("a", 300))
			r.replica().issue(addresses("b", 1700))
		},
		"its own are the next to expire": func(r *rig) {
			r.issue(addresses("b", 2000))
			r.policy = newRig(t, fmt.Sprintf(rules, "30m")).policy
		},
	} {
		for _, url := range []string{"", redistest.Test(t, redistest.Options{}).URL()} {
			r := newRig(t, fmt.Sprintf(rules, "1h")).on(url)
			before(r)
			tokens := r.issue(addresses("a", 1800))
			if len(tokens) != 1800 || r.replica().outcome("save", `{"a":"`+strings.Join(tokens, " ")+`"}`) != "ran" {
				t.Errorf("%s, on %q: one of %d tokens is dead", name, url, len(tokens))
			}
		}
	}
}

// on returns the guard on the store at a URL.
func (r *rig) on(url string) *rig {
	opened, err := store.Open(url, store.Options{})
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = opened.Close() })
	r.store = opened
	return r.replica()
}

func TestALargeWriteThatIsRefusedTakesNoRoom(t *testing.T) {
	r := newRig(t, "vault: {max_per_user: 2000, max_total: 3000}")
	for user, test := range []struct{ values, tokens int }{{2000, 2000}, {1800, 0}, {1000, 1000}} {
		got := r.run(trip{
			request: callOf("t", "{}"), response: []string{answerOf(structured(addresses("a", test.values)))},
			info: userNamed(fmt.Sprint(user)),
		}).client
		if tokens := strings.Count(got, "TOKEN:email"); tokens != test.tokens || strings.Contains(got, "@") {
			t.Errorf("user %d gets %d tokens, want %d and no address", user, tokens, test.tokens)
		}
		if strings.Contains(got, "raise vault.max_total") != (test.tokens == 0) || strings.Contains(got, "ask for less") {
			t.Errorf("user %d is told %s", user, got[:min(len(got), 400)])
		}
	}
}

func TestCallersWhomNobodyVerifiedShareOnePart(t *testing.T) {
	r, _ := counting(t, "vault: {max_per_user: 50, max_total: 1000}")
	link := signedURL + "&pad=" + strings.Repeat("a", 20<<10)
	stored := 0
	for i := range 50 {
		got := r.run(trip{
			request: callOf("t", "{}"), response: []string{answerOf(textResult(link))},
			info: &extproc.Info{}, headers: []string{"authorization", fmt.Sprint("Bearer ", i)},
		})
		stored += len(referencePattern.FindAllString(got.client, -1))
	}
	// Their part is 100 entries of 1 KiB, and each link takes 21.
	if stored != 4 {
		t.Errorf("%d links of 20 KiB were stored", stored)
	}
	if got := r.result("t", textResult(link)); !referencePattern.MatchString(got) {
		t.Errorf("a signed-in user gets %.300s", got)
	}
}

func TestAPostWithNoAcceptHeaderCostsNoTrip(t *testing.T) {
	r, counted := counting(t, "")
	for range 3 {
		for _, path := range []string{"/mcp", "/v1/rpc"} {
			r.run(trip{request: callOf("t", "{}"), headers: []string{"accept", "*/*", ":path", path}})
		}
	}
	if counted.reads != 1 {
		t.Errorf("%d reads, want only the first for the unusual path", counted.reads)
	}
}

// The work is counted in allocations, which do not depend on the machine.
func TestEventsDuringABatchCostWhatTheyDoAlone(t *testing.T) {
	r := newRig(t, "")
	var links []string
	for i := range 200 {
		links = append(links, quoted(fmt.Sprint(signedURL, "&n=", i)))
	}
	call := callOf("get", `{"urls":["`+strings.Join(r.issue("["+strings.Join(links, ",")+"]"), `","`)+`"]}`)
	events := strings.Repeat(`data: {"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1}}`+"\n\n",
		400)
	cost := func(request string) float64 {
		return testing.AllocsPerRun(1, func() {
			if got := r.run(trip{request: request, response: []string{events},
				contentType: eventStreamType}); got.client != events {
				t.Fatalf("got %.300s", got.client)
			}
		})
	}
	if alone, two := cost(call), cost("["+call+","+strings.Replace(call, `"id":1`, `"id":2`, 1)+"]"); two > 3*alone {
		t.Errorf("%.0f allocations, against %.0f alone", two, alone)
	}
}

func TestAWithheldResultInvitesNoSecondRun(t *testing.T) {
	r := newRig(t, "analyzers: {a: {url: 'http://127.0.0.1:1', timeout: "+time.Second.String()+"}}\ntools: {t: "+
		"{output: {analyzers: [a]}}}")
	got := r.result("t", textResult("Some words for the analyzer that is not there."))
	if refusalIn(t, got).ToolRan != "yes" || strings.Contains(got, "retryable") {
		t.Errorf("got %s", got)
	}
}

func TestAFloodCountsEachValueOnce(t *testing.T) {
	const rows = 25_000
	var table strings.Builder
	table.WriteString("full_name,email,password\n")
	for i := range rows {
		fmt.Fprintf(&table, "Ada Okafor,a%d@example.com,Zq%d!kx7\n", i, i)
	}
	r := newRig(t, "")
	got := r.result("t", textResult(table.String()))
	markers := strings.Count(textOf(t, got), "[REDACTED:")
	if markers == 0 || !strings.Contains(got, fmt.Sprintf(`"hushproc/redacted":%d}`, markers)) {
		t.Errorf("%d markers, but the result ends in %s", markers, got[len(got)-100:])
	}
	counted := 0
	for _, finding := range r.lastEvent().Findings {
		counted += finding.Count
	}
	if counted != 3*rows {
		t.Errorf("the audit event counts %d values, want %d", counted, 3*rows)
	}
}
