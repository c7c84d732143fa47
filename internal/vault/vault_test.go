package vault_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/keyring/keyringtest"
	"github.com/hushproc/hushproc/internal/redistest"
	"github.com/hushproc/hushproc/internal/store"
	"github.com/hushproc/hushproc/internal/vault"
)

const ada, bob identity.Pseudonym = "u_b5c9798427d4911917ce320592812baa", "u_bob"

var (
	limits     = vault.Limits{TTL: time.Hour, MaxPerUser: 3, MaxTotal: 100}
	storeRoomy = store.Limits{TTL: time.Hour, PerOwner: 10, Total: 100}
)

func newVault(t *testing.T) (*vault.Vault, store.Store, *keyring.Holder) {
	s, keys := store.NewMemory(), keyring.NewHolder(keyringtest.Ring(t, "old"))
	t.Cleanup(func() { check(t, s.Close()) })
	return vault.New(s, keys), s, keys
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func link(name string) vault.Item {
	return vault.Item{Type: "link", Value: []byte("https://files.example/" + name), Server: "files", Tool: "list"}
}

func keep(t *testing.T, v *vault.Vault, owner identity.Pseudonym, item vault.Item) string {
	t.Helper()
	item.Placeholder = []byte(v.Reference(owner, item.Value))
	check(t, v.Keep(t.Context(), owner, limits, []vault.Item{item}))
	return string(item.Placeholder)
}

func fetchAll(t *testing.T, v *vault.Vault, owner identity.Pseudonym, placeholder string) []vault.Item {
	t.Helper()
	items, err := v.Fetch(t.Context(), owner, []string{"ref:missing", placeholder}, []string{"files"}, limits.TTL)
	check(t, err)
	return items[placeholder]
}

func fetch(t *testing.T, v *vault.Vault, owner identity.Pseudonym, placeholder string) vault.Item {
	t.Helper()
	return append(fetchAll(t, v, owner, placeholder), vault.Item{})[0]
}

// The entry was made by a separate program that follows internal/store/FORMAT.md.
func TestVersion1StaysReadable(t *testing.T) {
	v, s, _ := newVault(t)
	sealed, err := hex.DecodeString(
		"01036f6c64000000000000000000000000dac81ac973189e35358906c0f399ccc0e0e634d725d38b7a08646b749587ba66a23f1242" +
			"8fbe7c0e47bf210ecc845b8248b9d85077c3fbf8058364ada2dbd9a0" +
			"3524ada45bc4ddb63e9a0849392579f498d3e90ce7df70bda5af85882926f54e4f34f59fd99e6c56af")
	check(t, err)
	check(t, s.Put(t.Context(), store.Collection{Owner: string(ada), Kind: "vault"}, storeRoomy,
		[]store.Entry{{ID: "b2e9686e8f434713dccf7ed86f91db7a", Sealed: sealed}}))
	want := link("a")
	want.Placeholder, want.KeyID = []byte("ref:kwvzfrydmuezszw"), "old"
	if got := fetch(t, v, ada, v.Reference(ada, want.Value)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestItemsComeBackExactlyForTheirOwnerFromEachHome(t *testing.T) {
	v, _, _ := newVault(t)
	item := vault.Item{
		Type: "t", Value: []byte("\xed\xa0\x80\x00\"<"), Spelling: vault.Spelling{Number: true, Escaped: []byte(`\"`)},
		Server: "a", Tool: "x", Home: "one", Placeholder: []byte("TOKEN:t/old:1"), KeyID: "old",
	}
	other := item
	other.Server, other.Home = "b", "two"
	for _, issued := range []vault.Item{item, other, item} {
		check(t, v.Keep(t.Context(), ada, limits, []vault.Item{issued}))
	}

	got, want := fetchAll(t, v, ada, string(item.Placeholder)), []vault.Item{item, other}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, owner := range []identity.Pseudonym{bob, ""} {
		if got := fetchAll(t, v, owner, string(item.Placeholder)); got != nil {
			t.Errorf("%q got %+v", owner, got)
		}
	}
}

func TestAnEntryMovedInTheStoreDoesNotOpen(t *testing.T) {
	v, s, _ := newVault(t)
	keep(t, v, ada, link("private"))
	reference := keep(t, v, bob, link("own"))
	list := func(owner identity.Pseudonym) store.Entry {
		entries, err := s.List(t.Context(), store.Collection{Owner: string(owner), Kind: "vault"})
		check(t, err)
		return entries[0]
	}
	check(t, s.Put(t.Context(), store.Collection{Owner: string(bob), Kind: "vault"}, storeRoomy,
		[]store.Entry{{ID: list(bob).ID, Sealed: list(ada).Sealed}}))
	if got := fetch(t, v, bob, reference); got.Value != nil {
		t.Errorf("bob got %s", got.Value)
	}
}

func TestAReferenceIsStableAndItsLifeIsExtended(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, _, keys := newVault(t)
		reference := keep(t, v, ada, link("a"))
		time.Sleep(59 * time.Minute)
		keys.Store(keyringtest.Ring(t, "new", "old"))
		if got := fetch(t, v, ada, reference); got.KeyID != "old" {
			t.Errorf("after a rotation: %+v", got)
		}
		if keep(t, v, ada, link("a")) != reference || keep(t, v, bob, link("a")) == reference {
			t.Error("the reference must be the same for its user, and for no other")
		}
		time.Sleep(59 * time.Minute)
		if got := fetch(t, v, ada, reference); got.KeyID != "new" {
			t.Errorf("after it was issued again: %+v", got)
		}
		time.Sleep(59 * time.Minute)
		if got := fetch(t, v, ada, reference); got.Value == nil {
			t.Error("using it did not renew its life")
		}
		time.Sleep(61 * time.Minute)
		if got := fetch(t, v, ada, reference); got.Value != nil {
			t.Errorf("after its expiry: %+v", got)
		}
	})
}

func TestItemsAreKeptAllOrNone(t *testing.T) {
	items := []vault.Item{link("a"), link("b")}
	items[0].Placeholder, items[1].Placeholder = []byte("ref:a"), []byte("ref:b")
	for owner, want := range map[identity.Pseudonym]error{ada: vault.ErrFull, "": vault.ErrNoOwner} {
		v, _, _ := newVault(t)
		err := v.Keep(t.Context(), owner, vault.Limits{TTL: time.Hour, MaxPerUser: 3, MaxTotal: 1}, items)
		if !errors.Is(err, want) || fetchAll(t, v, owner, "ref:a") != nil {
			t.Errorf("got %v, want %v and nothing kept", err, want)
		}
	}
}

func TestNotes(t *testing.T) {
	v, _, _ := newVault(t)
	for _, owner := range []identity.Pseudonym{ada, ""} {
		check(t, v.PutNote(t.Context(), owner, "call", []byte("of "+owner), time.Hour))
	}
	for owner, want := range map[identity.Pseudonym][]byte{ada: []byte("of " + ada), "": []byte("of "), bob: nil} {
		if got, err := v.Note(t.Context(), owner, "call"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q got %q, %v; want %q", owner, got, err, want)
		}
	}
	if err := v.PutNote(t.Context(), ada, "call", make([]byte, vault.MaxNoteSize+1), time.Hour); !errors.Is(err,
		vault.ErrTooLarge) {
		t.Errorf("a large note: %v", err)
	}
}

func TestWordsAreRecentBoundedAndOwned(t *testing.T) {
	v, _, _ := newVault(t)
	var typed []string
	for i := range 210 {
		typed = append(typed, fmt.Sprint("pay ", i))
		check(t, v.AddWords(t.Context(), ada, typed[i], time.Hour))
	}
	for owner, want := range map[identity.Pseudonym][]string{ada: typed[10:], bob: nil} {
		if got, err := v.Words(t.Context(), owner); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s got %q, %v", owner, got, err)
		}
	}
	pasted := []string{strings.Repeat("a", vault.MaxValueSize), strings.Repeat("b", vault.MaxValueSize), "pay"}
	for _, text := range pasted {
		check(t, v.AddWords(t.Context(), ada, text, time.Hour))
	}
	if got, err := v.Words(t.Context(), ada); err != nil || !slices.Equal(got, pasted[1:]) {
		t.Errorf("after long texts there are %d, %v", len(got), err)
	}
	if err := v.AddWords(t.Context(), "", "x", time.Hour); !errors.Is(err, vault.ErrNoOwner) {
		t.Errorf("words of nobody: %v", err)
	}
}

func TestARedisThatHasNoMemoryLeftIsAFullVault(t *testing.T) {
	redis := redistest.Test(t, redistest.Options{})
	_, err := redis.Nodes[0].Do(t.Context(), "CONFIG", "SET", "maxmemory", "1")
	check(t, err)
	s, err := store.Open(redis.URL(), store.Options{})
	check(t, err)
	defer s.Close()
	_, _, keys := newVault(t)
	if err := vault.New(s, keys).Keep(t.Context(), ada, limits, []vault.Item{link("a")}); !errors.Is(err, vault.ErrFull) {
		t.Errorf("got %v, want ErrFull", err)
	}
}

func TestAPlainItemComesBackWithAllThatIsKnownOfIt(t *testing.T) {
	v, _, _ := newVault(t)
	item := vault.Item{
		Type: "t", Value: []byte("{\x00\x01"), Server: "a", Tool: strings.Repeat("x", 200), Home: "one", Role: "clerk",
		Placeholder: []byte("TOKEN:t/old:1"), KeyID: "old",
	}
	check(t, v.Keep(t.Context(), ada, limits, []vault.Item{item}))
	if got := fetch(t, v, ada, string(item.Placeholder)); !reflect.DeepEqual(got, item) {
		t.Errorf("got %+v, want %+v", got, item)
	}
}
