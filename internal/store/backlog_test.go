package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hushproc/hushproc/internal/redistest"
	"github.com/hushproc/hushproc/internal/store"
)

// many is several batches and a short one.
const many = 1030

func numbered(prefix string, count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprint(prefix, i)
	}
	return ids
}

// wantParts checks that each id has so many parts.
func wantParts(t *testing.T, s store.Store, collection store.Collection, ids []string, parts int) {
	t.Helper()
	values, err := s.Get(t.Context(), collection, ids)
	check(t, err)
	for i, value := range values {
		if got := slices.Collect(store.Parts(value)); len(got) != parts {
			t.Fatalf("%s has the parts %q, want %d", ids[i], got, parts)
		}
	}
}

func testLargeWritesFromSources(t *testing.T, a, b store.Store, collection store.Collection) {
	put := func(s store.Store, ttl time.Duration, source byte, ids []string) {
		limits := store.Limits{TTL: ttl, PerOwner: 2 * many, Total: roomy.Total}
		_, err := s.PutFrom(t.Context(), collection, limits, store.Source{source}, entries(ids...), store.Stretch{})
		check(t, err)
	}
	old, shared, brief := numbered("old", many), numbered("shared", many), numbered("brief", many)
	put(a, time.Hour, 1, old)
	put(a, time.Hour, 1, shared)
	put(b, time.Hour, 2, shared)
	wantParts(t, a, collection, shared, 2)
	wantParts(t, a, collection, old, 1)

	// After a reload has cut the TTL, the new entries are the next to expire. They must not be the ones to go.
	put(a, time.Minute, 1, brief)
	wantParts(t, b, collection, brief, 1)
	wantParts(t, b, collection, old, 0)
	wantParts(t, b, collection, shared, 2)
}

func testLargeReceipts(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 3 * many, Total: roomy.Total}
	put := func(s store.Store, relied store.Stretch, ids []string) store.Receipt {
		receipt, err := s.PutFrom(t.Context(), collection, limits, store.Source{}, entries(ids...), relied)
		check(t, err)
		return receipt
	}
	first := put(a, store.Stretch{}, numbered("a", many)).Written
	second := put(b, first, numbered("b", many))
	third := put(a, first.With(second.Written), numbered("c", many))
	if !second.Intact || !third.Intact || !holds(t, b, collection, first.With(third.Written)) {
		t.Error("entries that are there count as lost")
	}
	if !put(b, second.Written, numbered("d", many)).Intact || holds(t, a, collection, first) {
		t.Error("the cap has dropped the first write, and only that")
	}
	if put(a, second.Written, numbered("e", 200)).Intact {
		t.Error("a write that needs the room of what it relies on counts that as there")
	}
}

func testLossOfOneOfMany(t *testing.T, a, b store.Store, collection store.Collection) {
	for _, count := range []int{2, 64, 65, 128, 512, many} {
		collection.Owner += "+"
		limits := store.Limits{TTL: time.Hour, PerOwner: count, Total: roomy.Total}
		all := entries(numbered("", count)...)
		first, err := a.PutFrom(t.Context(), collection, limits, store.Source{}, all, store.Stretch{})
		if check(t, err); !holds(t, b, collection, first.Written) {
			t.Errorf("%d entries that are there count as lost", count)
		}
		next, err := b.PutFrom(t.Context(), collection, limits, store.Source{}, entries("one more"), first.Written)
		if check(t, err); next.Intact || holds(t, a, collection, first.Written) {
			t.Errorf("one of %d entries has been evicted, and counts as there", count)
		}
	}
}

func testLargeAdd(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: many, Total: roomy.Total, Weighed: true}
	entry := func(fill string) store.Entry {
		return store.Entry{ID: "note", Sealed: bytes.Repeat([]byte(fill), 600*store.SlotSize)}
	}
	for _, step := range []struct {
		fill  string
		taken bool
	}{{"a", false}, {"a", false}, {"b", true}} {
		if taken, err := a.Add(t.Context(), collection, limits, entry(step.fill)); err != nil || taken != step.taken {
			t.Fatalf("adding %s: taken is %v, %v", step.fill, taken, err)
		}
	}
	values, err := b.Get(t.Context(), collection, []string{"note"})
	if check(t, err); !bytes.Equal(values[0], entry("a").Sealed) {
		t.Error("the first value is not the one that is held")
	}
}

func testLargeTotal(t *testing.T, a, _ store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 3 * many, Total: many + 1}
	for _, count := range []int{many, many + 1} {
		check(t, a.Put(t.Context(), collection, limits, entries(numbered("", count)...)))
	}
	if err := a.Put(t.Context(), collection, limits, entries(numbered("", many+2)...)); !errors.Is(err, store.Full) {
		t.Errorf("a write past the total = %v, want Full", err)
	}
	if held := ids(t, a, collection); len(held) != limits.Total {
		t.Errorf("%d entries are held, want %d", len(held), limits.Total)
	}
}

func testLargeRewrites(t *testing.T, a, _ store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 3 * many, Total: 3 * many}
	old, more := numbered("old", many), numbered("more", many)
	mixed := slices.Concat(more[:many/4], old, more[many/4:])
	for _, written := range [][]string{old, old, mixed, more} {
		limits.TTL += time.Hour // Each moves them to another period.
		check(t, a.Put(t.Context(), collection, limits, entries(written...)))
		ids(t, a, collection)
	}
	other := store.Collection{Owner: collection.Owner + "other", Kind: collection.Kind}
	put := func(count int) error { return a.Put(t.Context(), other, limits, entries(numbered("", count)...)) }
	if err := put(many + 1); !errors.Is(err, store.Full) {
		t.Fatalf("a write past the total = %v, want Full", err)
	}
	until(t, func() bool { return put(many) == nil })
}

func testLargeJoinAtTheCap(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 3 * many, Total: roomy.Total}
	for source, ids := range [][]string{numbered("a", 3*many), append(numbered("b", 3*many-1), "a0")} {
		_, err := a.PutFrom(t.Context(), collection, limits, store.Source{byte(source)}, entries(ids...), store.Stretch{})
		check(t, err)
	}
	wantParts(t, b, collection, []string{"a0"}, 2)
	wantParts(t, b, collection, numbered("a", 3*many)[1:], 0)
}

func testLargeWritesInTurn(t *testing.T, a, _ store.Store, collection store.Collection) {
	limits, accepted := store.Limits{TTL: time.Hour, PerOwner: 4 * many, Total: 8 * many}, 0
	for _, owner := range numbered(collection.Owner, 6) {
		err := a.Put(t.Context(), store.Collection{Owner: owner, Kind: collection.Kind}, limits,
			entries(numbered("", 3*many)...))
		if err == nil {
			accepted++
		} else if !errors.Is(err, store.Full) {
			t.Fatal(err)
		}
	}
	if accepted != 2 {
		t.Errorf("%d writes were accepted, where two fit", accepted)
	}
}

func testForgetAfterLargeWrite(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 3 * many, Total: roomy.Total}
	for range 8 {
		check(t, a.Put(t.Context(), collection, limits, entries(numbered("", 3*many)...)))
		_, err := b.Forget(t.Context(), collection.Owner)
		if check(t, err); len(ids(t, b, collection)) > 0 {
			t.Fatal("entries are left")
		}
	}
}

func testLossOutOfTurn(t *testing.T, a, b store.Store, collection store.Collection) {
	limits := store.Limits{TTL: time.Hour, PerOwner: 2, Total: roomy.Total}
	first, err := a.PutFrom(t.Context(), collection, limits, store.Source{}, entries("a", "b"), store.Stretch{})
	check(t, err)
	limits.TTL = time.Minute
	second, err := b.PutFrom(t.Context(), collection, limits, store.Source{}, entries("c"), first.Written)
	if check(t, err); second.Intact || holds(t, a, collection, first.Written) {
		t.Error("a has made room for c, and counts as there")
	}
	wantParts(t, a, collection, []string{"a"}, 0)

	limits = store.Limits{TTL: time.Hour, PerOwner: 3, Total: roomy.Total}
	third, err := a.PutFrom(t.Context(), collection, limits, store.Source{}, entries("x", "y", "z"), store.Stretch{})
	check(t, err)
	_, err = b.Renew(t.Context(), collection, []string{"y"}, store.Limits{TTL: time.Minute})
	check(t, err)
	if check(t, a.Put(t.Context(), collection, limits, entries("w"))); holds(t, a, collection, third.Written) {
		t.Error("y has lost its place, has made room for w, and counts as there")
	}
}

func TestABacklogOutlivesItsWriterAndIsFiledWithNoMemoryLeft(t *testing.T) {
	t.Parallel()
	redis, collection, all := redistest.Test(t, redistest.Options{}), newCollection(), numbered("", many)
	node, limits := redis.Nodes[0], store.Limits{TTL: time.Hour, PerOwner: many, Total: roomy.Total}
	admin(t, node, "ACL", "SETUSER", "writer", "on", ">p", "~*", "+@all", "-lindex")
	writer := open(t, "redis://writer:p@"+node.Address(), store.Options{})
	_, err := writer.PutFrom(t.Context(), collection, limits, store.Source{}, entries(all...), store.Stretch{})
	check(t, err)
	keys, err := redis.Keys(t.Context())
	if check(t, err); len(keys) != 1 || admin(t, node, "TTL", keys[0]) == "-1" {
		t.Fatalf("the keys are %q, want a backlog that expires", keys)
	}

	admin(t, node, "CONFIG", "SET", "maxmemory", "1")
	reader := open(t, redis.URL(), store.Options{})
	wantParts(t, reader, collection, all, 1)
	if err := reader.Put(t.Context(), collection, limits, entries(all...)); !errors.Is(err, store.OutOfMemory) {
		t.Errorf("another large write = %v, want OutOfMemory", err)
	}
}

func TestALargeWriteThatFailsLeavesNothingForGood(t *testing.T) {
	t.Parallel()
	redis, all := redistest.Test(t, redistest.Options{}), entries(numbered("", many)...)
	node, limits := redis.Nodes[0], store.Limits{TTL: time.Hour, PerOwner: many, Total: many - 1}
	s := open(t, redis.URL(), store.Options{})
	if err := s.Put(t.Context(), newCollection(), limits, all); !errors.Is(err, store.Full) {
		t.Errorf("a write past the total = %v, want Full", err)
	}
	if keys, err := redis.Keys(t.Context()); err != nil || len(keys) > 0 {
		t.Errorf("a refused write has left %q, %v", keys, err)
	}

	limits.Total = roomy.Total
	for _, command := range []string{"rpushx", "evalsha", "rename"} {
		admin(t, node, "ACL", "SETUSER", command, "on", ">p", "~*", "+@all", "-"+command)
		writer := open(t, "redis://"+command+":p@"+node.Address(), store.Options{})
		if err := writer.Put(t.Context(), newCollection(), limits, all); !errors.Is(err, store.Denied) {
			t.Errorf("without %s the write = %v, want Denied", command, err)
		}
	}
	until(t, func() bool {
		keys, err := redis.Keys(t.Context())
		return err == nil && len(keys) == 0
	})
}

func TestOneUsersLargeWritesAtOnceAreEachSentOnce(t *testing.T) {
	t.Parallel()
	const writes = 8
	redis, collection := redistest.Test(t, redistest.Options{}), newCollection()
	sent := make(chan string, 100*writes)
	s := open(t, redis.URL(), store.Options{Observe: func(operation string, _ time.Duration, _ store.Class) {
		if operation == "put" {
			sent <- operation
		}
	}})
	var writers sync.WaitGroup
	for write := range writes {
		writers.Go(func() {
			limits := store.Limits{TTL: time.Hour, PerOwner: many, Total: roomy.Total}
			if err := s.Put(t.Context(), collection, limits, entries(numbered(fmt.Sprint(write, "."), many)...)); err != nil {
				t.Error(err)
			}
		})
	}
	if writers.Wait(); len(sent) != writes || len(ids(t, s, collection)) != many {
		t.Errorf("%d writes were sent, want %d, of which the last is whole", len(sent), writes)
	}
}
