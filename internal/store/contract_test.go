package store_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hushproc/hushproc/internal/redistest"
	"github.com/hushproc/hushproc/internal/store"
)

var roomy = store.Limits{TTL: time.Hour, PerOwner: 1000, Total: 1_000_000}

// Each case gets two handles on one store, as two replicas have, and a collection of its own.
var contract = map[string]func(t *testing.T, a, b store.Store, collection store.Collection){
	"an entry is read on another replica, by its owner alone": testOwnership,
	"an entry expires unless its life is extended":            testExpiry,
	"an entry keeps the latest part of each source":           testSources,
	"renewing reads entries and extends their life":           testRenew,
	"a write tells whether earlier ones are all there":        testReceipts,
	"a large entry counts as many":                            testWeights,
	"no more are admitted than the limit":                     testAdmit,
	"one of the racing adds wins, until its entry is taken":   testAddAndTake,
	"the owner's cap drops that owner's oldest":               testOwnerCap,
	"thousands of entries make room, and expire, at once":     testLargeWrites,
	"large writes are whole, joined and spared at once":       testLargeWritesFromSources,
	"a large write tells whether it drops earlier ones":       testLargeReceipts,
	"a large write takes only the room of its new entries":    testLargeTotal,
	"a large write evicts nothing that it adds to":            testLargeJoinAtTheCap,
	"a large write that is repeated counts once":              testLargeRewrites,
	"the loss of one entry of a large write shows":            testLossOfOneOfMany,
	"an entry with many fillers is added once":                testLargeAdd,
	"a large write counts toward the total at once":           testLargeWritesInTurn,
	"forget leaves nothing of a large write":                  testForgetAfterLargeWrite,
	"an entry that leaves out of turn counts as lost":         testLossOutOfTurn,
	"the owner's cap is exact under races":                    testOwnerCapRaces,
	"the total refuses growth and nothing else":               testTotal,
	"expiry makes room in the total":                          testTotalExpiry,
	"forget deletes one owner's collections":                  testForget,
	"a batch of rows counts once":                             testRowsOnce,
	"a full table spills or drops":                            testRowsBound,
	"tables and sets expire":                                  testSharedExpiry,
	"a set is shared":                                         testSet,
	"a ledger changes only from what was seen, and once":      testLedgerSwap,
	"one of the racing changes to a ledger wins":              testLedgerRace,
	"a ledger expires with its attachments":                   testLedgerExpiry,
}

func TestContract(t *testing.T) {
	t.Parallel()
	run := func(t *testing.T, a, b store.Store) {
		// The cases mostly wait, so they run together however few the cores.
		var cases sync.WaitGroup
		for name, test := range contract {
			cases.Go(func() { t.Run(name, func(t *testing.T) { test(t, a, b, newCollection()) }) })
		}
		cases.Wait()
	}
	t.Run("in process", func(t *testing.T) {
		t.Parallel()
		s := open(t, "", store.Options{})
		run(t, s, s)
	})
	for name, options := range map[string]redistest.Options{
		"standalone":                  {},
		"standalone with TLS and ACL": {TLS: true, ACL: true},
		"sentinel":                    {Topology: redistest.Sentinel},
		"sentinel with TLS and ACL":   {Topology: redistest.Sentinel, TLS: true, ACL: true},
		"cluster":                     {Topology: redistest.Cluster},
		"cluster with TLS and ACL":    {Topology: redistest.Cluster, TLS: true, ACL: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := redistest.Test(t, options)
			run(t, open(t, redis.URL(), store.Options{}), open(t, redis.URL(), store.Options{}))
			keys, err := redis.Keys(t.Context())
			if err != nil || len(keys) == 0 ||
				slices.ContainsFunc(keys, func(key string) bool { return !strings.HasPrefix(key, "hushproc:v1:") }) {
				t.Errorf("keys = %q, %v; want all under hushproc:v1:", keys, err)
			}
		})
	}
}

func testOwnership(t *testing.T, a, b store.Store, collection store.Collection) {
	raw := []byte("\x00\xff\r\n")
	check(t, a.Put(t.Context(), collection, roomy, []store.Entry{{ID: "x", Sealed: []byte("old")}}))
	check(t, a.Put(t.Context(), collection, roomy, []store.Entry{{ID: "x", Sealed: raw}}))
	got, err := b.Get(t.Context(), collection, []string{"missing", "x"})
	if want := [][]byte{nil, raw}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Get = %q, %v; want %q", got, err, want)
	}
	wantIDs(t, b, store.Collection{Owner: "u_other", Kind: collection.Kind})
	wantIDs(t, b, store.Collection{Owner: collection.Owner, Kind: "other"})
}

func testExpiry(t *testing.T, a, b store.Store, collection store.Collection) {
	brief := store.Limits{TTL: 100 * time.Millisecond, PerOwner: 10, Total: 10}
	check(t, a.Put(t.Context(), collection, brief, entries("extended", "brief")))
	check(t, b.Put(t.Context(), collection, roomy, entries("extended")))
	until(t, func() bool {
		values, err := a.Get(t.Context(), collection, []string{"brief"})
		return err == nil && values[0] == nil
	})
	wantIDs(t, a, collection, "extended")
}

func testSources(t *testing.T, a, b store.Store, collection store.Collection) {
	var want []string
	for i := range 20 {
		for _, sealed := range []string{"replaced", strings.Repeat("x", 20*i)} {
			entry := []store.Entry{{ID: "id", Sealed: []byte(sealed)}}
			_, err := []store.Store{a, b}[i%2].PutFrom(t.Context(), collection, roomy, store.Source{byte(i)}, entry,
				store.Stretch{})
			check(t, err)
		}
		want = slices.Insert(want, 0, strings.Repeat("x", 20*i))
	}
	values, err := a.Get(t.Context(), collection, []string{"id"})
	check(t, err)
	var got []string
	for part := range store.Parts(values[0]) {
		got = append(got, string(part))
	}
	if !slices.Equal(got, want[:16]) {
		t.Errorf("the parts are %q", got)
	}
}

func testAdmit(t *testing.T, a, b store.Store, collection store.Collection) {
	const limit = 5
	var (
		racers   sync.WaitGroup
		admitted = make(chan string, 40)
	)
	for i := range cap(admitted) {
		racers.Go(func() {
			wait, err := []store.Store{a, b}[i%2].Admit(t.Context(), collection, fmt.Sprint(i), time.Hour, limit)
			if err != nil || wait < 0 || wait > time.Hour {
				t.Errorf("Admit = %s, %v", wait, err)
			} else if wait == 0 {
				admitted <- fmt.Sprint(i)
			}
		})
	}
	if racers.Wait(); len(admitted) != limit {
		t.Fatalf("%d were admitted", len(admitted))
	}
	first := <-admitted
	if wait, err := b.Admit(t.Context(), collection, first, time.Hour, limit); wait != 0 || err != nil {
		t.Errorf("a retry waits %s, %v", wait, err)
	}
	_, err := a.Take(t.Context(), collection, first)
	check(t, err)
	if wait, err := b.Admit(t.Context(), collection, "late", time.Hour, limit); wait != 0 || err != nil {
		t.Errorf("a place that was given back waits %s, %v", wait, err)
	}
}

func testReceipts(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 4, Total: roomy.Total}
	put := func(s store.Store, relied store.Stretch, ids ...string) store.Receipt {
		receipt, err := s.PutFrom(t.Context(), collection, limits, store.Source{}, entries(ids...), relied)
		check(t, err)
		return receipt
	}
	first := put(a, store.Stretch{}, "a", "b").Written
	second := put(b, first, "c", "d")
	if !second.Intact || !holds(t, a, collection, first.With(second.Written)) {
		t.Error("entries that are there count as lost")
	}
	if put(b, first, "e").Intact || holds(t, b, collection, first) || !holds(t, a, collection, second.Written) {
		t.Error("the cap has dropped a, and only a")
	}
	_, err := b.Forget(t.Context(), collection.Owner)
	if check(t, err); holds(t, a, collection, second.Written) || put(a, second.Written, "f").Intact {
		t.Error("forgotten entries count as there")
	}
}

func testWeights(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 10, Total: roomy.Total}
	for _, id := range []string{"used", "unused", "new"} {
		large := []store.Entry{{ID: id, Sealed: make([]byte, 3*store.SlotSize)}}
		_, err := a.PutFrom(t.Context(), collection, limits, store.Source{1}, large, store.Stretch{})
		check(t, err)
		_, err = b.Renew(t.Context(), collection, []string{"used"}, limits)
		check(t, err)
	}
	got, err := a.Get(t.Context(), collection, []string{"unused", "new", "used"})
	if all, _ := a.List(t.Context(), collection); err != nil || got[0] != nil || got[1] == nil || got[2] == nil ||
		len(all) != limits.PerOwner || !strings.HasPrefix(all[len(all)-4].ID, "used") {
		t.Errorf("%d entries are kept, %v; want only new and used, with the fillers of used renewed too", len(all), err)
	}

	// The filler of one source's part goes first, and renewing the entry must not take its owner past the cap.
	limits.PerOwner = 2
	for source, sealed := range [][]byte{make([]byte, store.SlotSize), {1}} {
		_, err = a.PutFrom(t.Context(), collection, limits, store.Source{byte(source)},
			[]store.Entry{{ID: "both", Sealed: sealed}}, store.Stretch{})
		check(t, err)
	}
	check(t, a.Put(t.Context(), collection, limits, entries("other")))
	_, err = b.Renew(t.Context(), collection, []string{"both"}, limits)
	if all, _ := a.List(t.Context(), collection); err != nil || len(all) != limits.PerOwner {
		t.Errorf("after renewing there are %d, %v", len(all), err)
	}
}

func testRenew(t *testing.T, a, b store.Store, collection store.Collection) {
	check(t, a.Put(t.Context(), collection, roomy, entries("used", "unused")))
	got, err := b.Renew(t.Context(), collection, []string{"missing", "used"}, store.Limits{TTL: 2 * roomy.TTL})
	if want := [][]byte{nil, entries("used")[0].Sealed}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Renew = %q, %v; want %q", got, err, want)
	}
	wantIDs(t, a, collection, "unused", "used")
}

func testAddAndTake(t *testing.T, a, b store.Store, collection store.Collection) {
	add := func(s store.Store, value string) (added bool) {
		taken, err := s.Add(t.Context(), collection, roomy, store.Entry{ID: "id", Sealed: []byte(value)})
		if err != nil {
			t.Error(err)
		}
		return !taken
	}
	const racers = 8
	winners := make(chan string, racers)
	var race sync.WaitGroup
	for i := range racers {
		race.Go(func() {
			if value := fmt.Sprint("value ", i); add([]store.Store{a, b}[i%2], value) {
				winners <- value
			}
		})
	}
	race.Wait()
	if len(winners) != 1 {
		t.Fatalf("%d adds won", len(winners))
	}
	winner := <-winners
	if !add(a, winner) {
		t.Error("a retry found its own entry in the way")
	}
	for _, want := range []string{winner, ""} {
		if got, err := b.Take(t.Context(), collection, "id"); err != nil || string(got) != want {
			t.Errorf("took %q, %v; want %q", got, err, want)
		}
	}
	wantIDs(t, a, collection)
	if !add(a, "the next") {
		t.Error("the id is not free after its entry was taken")
	}
}

func testOwnerCap(t *testing.T, a, b store.Store, collection store.Collection) {
	limits, quiet := store.Limits{TTL: time.Hour, PerOwner: 3, Total: 100},
		store.Collection{Owner: "u_quiet", Kind: collection.Kind}
	check(t, a.Put(t.Context(), quiet, limits, entries("q")))
	check(t, a.Put(t.Context(), collection, limits, entries("z", "y", "x")))
	check(t, b.Put(t.Context(), collection, limits, entries("z", "w")))
	wantIDs(t, a, collection, "x", "z", "w")

	// A reload has cut both the TTL and the cap: the new entry must not be the one to go.
	check(t, b.Put(t.Context(), collection, store.Limits{TTL: time.Minute, PerOwner: 2, Total: 100}, entries("v")))
	wantIDs(t, a, collection, "v", "w")
	wantIDs(t, a, quiet, "q")
}

func testLargeWrites(t *testing.T, a, b store.Store, collection store.Collection) {
	const each = 2500
	limits := store.Limits{TTL: time.Hour, PerOwner: 2 * each, Total: roomy.Total}
	var ids []string
	for i := range 3 * each {
		ids = append(ids, fmt.Sprint(i*7919%10007))
	}
	for part := range slices.Chunk(ids, each) {
		check(t, a.Put(t.Context(), collection, limits, entries(part...)))
	}
	got, err := b.Renew(t.Context(), collection, ids, store.Limits{TTL: time.Second})
	check(t, err)
	for i, entry := range entries(ids...) {
		if kept := got[i] != nil; kept != (i >= each) || kept && !slices.Equal(got[i], entry.Sealed) {
			t.Fatalf("entry %d holds %q", i, got[i])
		}
	}
	limits.PerOwner++
	check(t, a.Put(t.Context(), collection, limits, entries("lasting")))
	time.Sleep(time.Second + 10*time.Millisecond)
	wantIDs(t, b, collection, "lasting")
}

func testOwnerCapRaces(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 7, Total: 1000}
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			for j := range 5 {
				if err := []store.Store{a, b}[i%2].Put(t.Context(), collection, limits,
					entries(fmt.Sprint(i, j), "shared")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if got := ids(t, a, collection); len(got) != limits.PerOwner || !slices.Contains(got, "shared") {
		t.Errorf("the collection holds %q, want %d with the shared one", got, limits.PerOwner)
	}
}

func testTotal(t *testing.T, a, b store.Store, collection store.Collection) {
	limits, late := store.Limits{TTL: time.Hour, PerOwner: 3, Total: 4},
		store.Collection{Owner: "u_late", Kind: collection.Kind}
	check(t, a.Put(t.Context(), collection, limits, entries("1", "2", "3")))
	if err := a.Put(t.Context(), late, limits, entries("1", "2")); !errors.Is(err, store.Full) {
		t.Errorf("a Put past the total = %v, want Full", err)
	}
	wantIDs(t, a, late)
	check(t, a.Put(t.Context(), late, limits, entries("1")))

	check(t, a.Put(t.Context(), late, limits, entries("1")))
	check(t, a.Put(t.Context(), collection, limits, entries("4", "5")))
	wantIDs(t, a, collection, "3", "4", "5")
	wantIDs(t, a, late, "1")

	// The other replica learns of these entries while it adds but one of its own.
	roomForOne := store.Limits{TTL: time.Hour, PerOwner: 3, Total: 5}
	until(t, func() bool {
		collection := store.Collection{Owner: "u_elsewhere", Kind: collection.Kind}
		check(t, b.Put(t.Context(), collection, roomForOne, entries("1")))
		err := b.Put(t.Context(), collection, roomForOne, entries("2"))
		if err == nil {
			check(t, b.Put(t.Context(), collection, store.Limits{TTL: time.Hour, PerOwner: 1, Total: 5}, entries("1")))
		}
		return errors.Is(err, store.Full)
	})
}

func testTotalExpiry(t *testing.T, a, _ store.Store, collection store.Collection) {
	limits := store.Limits{TTL: 100 * time.Millisecond, PerOwner: 2, Total: 2}
	check(t, a.Put(t.Context(), collection, limits, entries("1", "2")))
	until(t, func() bool {
		return a.Put(t.Context(), store.Collection{Owner: "u_next", Kind: collection.Kind}, limits,
			entries("1", "2")) == nil
	})
}

func testForget(t *testing.T, a, b store.Store, collection store.Collection) {
	second, neighbour := store.Collection{Owner: collection.Owner, Kind: "second"},
		store.Collection{Owner: collection.Owner + "0", Kind: collection.Kind}
	for _, s := range []store.Collection{collection, second, neighbour} {
		check(t, a.Put(t.Context(), s, roomy, entries("x")))
	}
	for _, want := range []bool{true, false} {
		if found, err := b.Forget(t.Context(), collection.Owner); found != want || err != nil {
			t.Errorf("Forget = %v, %v; want %v", found, err, want)
		}
	}
	wantIDs(t, a, collection)
	wantIDs(t, a, second)
	wantIDs(t, a, neighbour, "x")
}

func testRowsOnce(t *testing.T, a, b store.Store, collection store.Collection) {
	table := store.Table{Name: collection.Kind, TTL: time.Hour, MaxRows: 10}
	first := store.Batch{Writer: "a", Sequence: 1, Rows: []store.Row{{Key: "k", Count: 2, Sealed: []byte("label")}}}
	second := store.Batch{Writer: "a", Sequence: 2, Rows: []store.Row{{Key: "k", Count: 10}}}
	for _, batch := range []store.Batch{first, first, second, first, second} {
		check(t, a.AddRows(t.Context(), table, batch))
	}
	check(t, b.AddRows(t.Context(), table, store.Batch{Writer: "b", Sequence: 1,
		Rows: []store.Row{{Key: "k", Count: 100}}}))
	got, err := b.Rows(t.Context(), []string{"missing", table.Name})
	if want := [][]store.Row{nil, {{Key: "k", Count: 112, Sealed: []byte("label")}}}; err != nil ||
		!reflect.DeepEqual(got, want) {
		t.Errorf("Rows = %v, %v; want %v", got, err, want)
	}
}

func testRowsBound(t *testing.T, a, _ store.Store, collection store.Collection) {
	table := store.Table{Name: collection.Kind, TTL: time.Hour, MaxRows: 1}
	check(t, a.AddRows(t.Context(), table, store.Batch{Writer: "a", Sequence: 1, Rows: []store.Row{
		{Key: "first", Count: 1}, {Key: "dropped", Count: 2}, {Key: "x", Count: 4, Spill: "rest"},
		{Key: "y", Count: 8, Spill: "rest"}, {Key: "first", Count: 16},
	}}))
	wantCounts(t, a, table.Name, map[string]int64{"first": 17, "rest": 12})
}

func testSharedExpiry(t *testing.T, a, _ store.Store, collection store.Collection) {
	const ttl = 50 * time.Millisecond
	_, err := a.SyncSet(t.Context(), collection.Kind, []string{"x"}, nil, ttl)
	check(t, err)
	check(t, a.AddRows(t.Context(), store.Table{Name: collection.Kind, TTL: ttl, MaxRows: 1},
		store.Batch{Writer: "a", Sequence: 1, Rows: []store.Row{{Key: "k", Count: 1}}}))
	until(t, func() bool {
		rows, err := a.Rows(t.Context(), []string{collection.Kind})
		return err == nil && len(rows[0]) == 0
	})
	if members, err := a.SyncSet(t.Context(), collection.Kind, nil, nil, ttl); len(members) > 0 || err != nil {
		t.Errorf("the set, which is older than the table, still holds %q, %v", members, err)
	}
}

func testSet(t *testing.T, a, b store.Store, collection store.Collection) {
	_, err := a.SyncSet(t.Context(), collection.Kind, []string{"x", "y"}, nil, time.Hour)
	check(t, err)
	got, err := b.SyncSet(t.Context(), collection.Kind, []string{"z"}, []string{"x", "missing"}, time.Hour)
	if slices.Sort(got); err != nil || !slices.Equal(got, []string{"y", "z"}) {
		t.Errorf("SyncSet = %q, %v; want y and z", got, err)
	}
}
