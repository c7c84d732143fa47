package vault_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hushproc/hushproc/internal/store"
	"github.com/hushproc/hushproc/internal/vault"
)

// A countingStore counts how often it is asked what it holds.
type countingStore struct {
	store.Store
	asked atomic.Int64
}

func (s *countingStore) Extent(ctx context.Context, collection store.Collection) (store.Stretch, error) {
	s.asked.Add(1)
	return s.Store.Extent(ctx, collection)
}

func TestTheStoreIsAskedAheadOnlyAfterAToolHasRepeatedItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, memory, keys := newVault(t)
		counted := &countingStore{Store: memory}
		v := vault.New(counted, keys)
		for i, step := range []struct {
			// value is "" for a result that has none.
			value        string
			ahead, after int64
		}{{"a", 0, 0}, {"a", 0, 1}, {"a", 1, 0}, {"b", 1, 0}, {"b", 0, 1}, {"", 1, 0}, {"", 0, 0}} {
			expecting := v.Expecting(t.Context(), ada, "", "list")
			synctest.Wait()
			ahead := counted.asked.Swap(0)
			if step.value != "" {
				keep(t, expecting, ada, link(step.value))
			}
			if after := counted.asked.Swap(0); ahead != step.ahead || after != step.after {
				t.Errorf("result %d: asked %d times ahead and %d after, want %+v", i, ahead, after, step)
			}
		}
	})
}

func TestALostValueIsStoredAgainWhateverWasAskedAhead(t *testing.T) {
	for name, lostBefore := range map[string]bool{"before the result came": true, "during a long inspection": false} {
		synctest.Test(t, func(t *testing.T) {
			v, s, _ := newVault(t)
			lose := func() {
				_, err := s.Forget(t.Context(), string(ada))
				check(t, err)
			}
			keep(t, v, ada, link("a"))
			if keep(t, v, ada, link("a")); lostBefore {
				lose()
			}
			expecting := v.Expecting(t.Context(), ada, "", "list")
			if !lostBefore {
				time.Sleep(time.Second)
				lose()
			}
			if fetch(t, v, ada, keep(t, expecting, ada, link("a"))).Value == nil {
				t.Errorf("a value that was lost %s has a dead reference", name)
			}
		})
	}
}
