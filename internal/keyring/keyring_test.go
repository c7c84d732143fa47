package keyring_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/keyring/keyringtest"
)

var oldKey, newKey, indexKey = keyringtest.Key(1), keyringtest.Key(2), keyringtest.Key(9)

type environment map[string]string

func (e environment) load() (*keyring.Ring, error) {
	return keyring.Load(func(name string) string { return e[strings.TrimPrefix(name, "HUSHPROC_")] })
}

func token(r *keyring.Ring, typ, value, scope string) string {
	return string(r.Tokenizer().Append(nil, typ, []byte(value), scope))
}

// The answers come from a separate program that follows internal/store/FORMAT.md.
func TestDerivationsNeverChange(t *testing.T) {
	r, a, b := keyringtest.Ring(t, "old"), []byte("a"), []byte("b")
	for got, want := range map[string]string{
		token(r, "email", "a@example.com", ""):  "TOKEN:email/old:" + "4cb86c7bb81889c8e54a",
		hex.EncodeToString(r.MAC("p", a, b)):    "932286272b1dd22b5bea0b75fbe4be5f0145dfbb6b94a6e269d9cc2572af7f73",
		hex.EncodeToString(r.Digest("p", a, b)): "60c28520e16454cd37f14f72fe95323219ff7643c55364bf30de4836c4adbd8c",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTokensDifferByTypeValueAndScope(t *testing.T) {
	r, digits := keyring.Ephemeral(), map[string]bool{}
	inputs := [][3]string{{"a", "bc", ""}, {"ab", "c", ""}, {"a", "c", "b"}, {"a", "bC", ""}, {"b", "bc", ""}}
	for _, in := range inputs {
		made := token(r, in[0], in[1], in[2])
		digits[made[len(made)-keyring.TokenDigits:]] = true
	}
	if len(digits) != len(inputs) {
		t.Errorf("%d inputs gave %d tokens", len(inputs), len(digits))
	}
}

func TestTokenizingAllocatesNothing(t *testing.T) {
	tokenizer, dst, value := keyring.Ephemeral().Tokenizer(), make([]byte, 0, 100), []byte("a@example.com")
	if n := testing.AllocsPerRun(100, func() { tokenizer.Append(dst, "email", value, "u_1") }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAFloodOfNewValuesChangesNoToken(t *testing.T) {
	flooded := keyringtest.Ring(t, "old").Tokenizer()
	fresh := keyringtest.Ring(t, "old")
	for turn := range 3 {
		for i := range 2000 {
			value := fmt.Append(nil, i)
			got, want := string(flooded.Append(nil, "phone", value, "u")), token(fresh, "phone", string(value), "u")
			if got != want {
				t.Fatalf("in turn %d, value %d has the token %s, want %s", turn, i, got, want)
			}
		}
	}
}

func TestASealerRepeatsNoNonce(t *testing.T) {
	sealer, seen := keyring.Ephemeral().Sealer("vault", "owner"), map[string]bool{}
	for range 1000 {
		sealed := sealer.Append(nil, []byte("same"), "label")
		if plain, err := sealer.Open(sealed, "label"); err != nil || string(plain) != "same" || seen[string(sealed)] {
			t.Fatalf("after %d values: %q, %v, or a seal has come twice", len(seen), plain, err)
		}
		seen[string(sealed)] = true
	}
}

func TestRotation(t *testing.T) {
	before, during, after := keyringtest.Ring(t, "old"), keyringtest.Ring(t, "new", "old"), keyringtest.Ring(t, "new")
	sealed, lasting, mac := before.Seal("p", []byte("v")), before.Lasting().Seal("p", []byte("v")), before.MAC("p")

	if got, err := during.Open("p", sealed); string(got) != "v" || !during.Verify("p", mac) {
		t.Errorf("a listed key does not open or verify: %v", err)
	}
	if _, err := after.Open("p", sealed); !errors.Is(err, keyring.ErrUnknownKey) || after.Verify("p", mac) {
		t.Errorf("a dropped key still opens or verifies: %v", err)
	}
	if got, err := after.Lasting().Open("p", lasting); string(got) != "v" ||
		!bytes.Equal(before.Digest("p"), after.Digest("p")) {
		t.Errorf("what comes from the index key did not last: %v", err)
	}
	if id := keyring.SealedKeyID(during.Seal("p", nil)); id != "new" {
		t.Errorf("sealed under %q, want the active key", id)
	}
	if each := during.Each(); token(each[0], "t", "v", "") != token(after, "t", "v", "") ||
		token(each[1], "t", "v", "") != token(before, "t", "v", "") {
		t.Error("Each does not give the tokens of the active key, and then of the old one")
	}
}

func TestASealOpensOnlyWholeAndInItsPlace(t *testing.T) {
	r := keyring.Ephemeral()
	sealed := r.Seal("p", []byte("value"), "owner", "id")
	if bytes.Equal(sealed, r.Seal("p", []byte("value"), "owner", "id")) {
		t.Error("two seals are the same")
	}
	refuses := func(purpose keyring.Purpose, sealed []byte, binding ...string) {
		t.Helper()
		if got, err := r.Open(purpose, sealed, binding...); err == nil {
			t.Errorf("%x opened as %q for %s %q", sealed, got, purpose, binding)
		}
	}
	refuses("q", sealed, "owner", "id")
	refuses("p", sealed, "other", "id")
	refuses("p", sealed, "owneri", "d")
	for i := range sealed {
		flipped := slices.Clone(sealed)
		flipped[i] ^= 1
		refuses("p", flipped, "owner", "id")
		refuses("p", sealed[:i], "owner", "id")
	}
}

func TestKeysAsPeopleSaveThem(t *testing.T) {
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "key")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	want := token(keyringtest.Ring(t, "new"), "t", "v", "")
	for name, env := range map[string]environment{
		"spaces and quotes": {"KEYS": `"old=` + oldKey + `, new = ` + newKey +
			`,"`, "ACTIVE_KEY": "'new'", "INDEX_KEY": indexKey},
		"no padding": {"KEYS": "new=" + strings.TrimRight(newKey, "="), "INDEX_KEY": indexKey},
		"files with a BOM and CRLF": {
			"KEYS_FILE": file("\uFEFFold=" + oldKey + "\r\nnew=" + newKey + "\r\n"), "ACTIVE_KEY_FILE": file("new\r\n"),
			"INDEX_KEY_FILE": file(indexKey + "\n"),
		},
	} {
		if r, err := env.load(); err != nil || token(r, "t", "v", "") != want {
			t.Errorf("%s: loaded differently: %v", name, err)
		}
	}
}

func TestMistakesNameTheCauseAndNeverAKey(t *testing.T) {
	both := "old=" + oldKey + ",new=" + newKey
	for want, env := range map[string]environment{
		"no keys are set":               {},
		"HUSHPROC_INDEX_KEY is not set": {"KEYS": both},
		"HUSHPROC_KEYS: it is not set":  {"INDEX_KEY": indexKey},
		"entry 1: write it as ID=":      {"KEYS": oldKey, "INDEX_KEY": indexKey},
		"entry 2: the key has 30 bytes": {"KEYS": "old=" + oldKey + ",new=" + newKey[:40], "INDEX_KEY": indexKey},
		"not standard base64":           {"KEYS": both, "INDEX_KEY": indexKey[:40] + "!!!"},
		"a key id is":                   {"KEYS": "a/b=" + oldKey, "INDEX_KEY": indexKey},
		"without the variable's name":   {"KEYS": "HUSHPROC_KEYS=" + both, "INDEX_KEY": indexKey},
		"old is listed twice":           {"KEYS": both + ",old=" + newKey, "INDEX_KEY": indexKey},
		"one of the ids":                {"KEYS": both, "INDEX_KEY": indexKey},
		"HUSHPROC_KEYS: old, new":       {"KEYS": both, "ACTIVE_KEY": newKey, "INDEX_KEY": indexKey},
		"are both set":                  {"KEYS": both, "KEYS_FILE": "keys"},
		"cannot be read":                {"INDEX_KEY_FILE": indexKey},
		"an empty file":                 {"KEYS_FILE": os.DevNull},
	} {
		_, err := env.load()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		} else if slices.ContainsFunc([]string{oldKey, newKey, indexKey},
			func(key string) bool { return strings.Contains(err.Error(), key[:12]) }) {
			t.Errorf("the error quotes a key: %v", err)
		}
	}
}
