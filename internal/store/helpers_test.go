package store_test

import (
	"crypto/rand"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/hushproc/hushproc/internal/store"
)

func open(t *testing.T, url string, options store.Options) store.Store {
	t.Helper()
	s, err := store.Open(url, options)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func until(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the condition never held")
		}
	}
}

func newCollection() store.Collection {
	return store.Collection{Owner: "u_" + rand.Text(), Kind: rand.Text()}
}

func entries(ids ...string) []store.Entry {
	list := make([]store.Entry, len(ids))
	for i, id := range ids {
		list[i] = store.Entry{ID: id, Sealed: []byte("sealed " + id)}
	}
	return list
}

func ids(t *testing.T, s store.Store, collection store.Collection) (ids []string) {
	t.Helper()
	list, err := s.List(t.Context(), collection)
	check(t, err)
	for _, entry := range list {
		if ids = append(ids, entry.ID); string(entry.Sealed) != "sealed "+entry.ID {
			t.Errorf("%s holds %q", entry.ID, entry.Sealed)
		}
	}
	return ids
}

func wantIDs(t *testing.T, s store.Store, collection store.Collection, want ...string) {
	t.Helper()
	if got := ids(t, s, collection); !slices.Equal(got, want) {
		t.Errorf("the collection holds %q, want %q", got, want)
	}
}

func wantCounts(t *testing.T, s store.Tables, name string, want map[string]int64) {
	t.Helper()
	tables, err := s.Rows(t.Context(), []string{name})
	check(t, err)
	got := map[string]int64{}
	for _, row := range tables[0] {
		got[row.Key] = row.Count
	}
	if !maps.Equal(got, want) {
		t.Errorf("the table holds %v, want %v", got, want)
	}
}

func holds(t *testing.T, s store.Store, collection store.Collection, relied store.Stretch) bool {
	t.Helper()
	extent, err := s.Extent(t.Context(), collection)
	check(t, err)
	return extent.Covers(relied)
}
