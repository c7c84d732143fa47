package store_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hushproc/hushproc/internal/redistest"
	"github.com/hushproc/hushproc/internal/store"
)

func wantClass(t *testing.T, err error, want store.Class) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the class %q, want %q", store.ClassOf(err), want)
	}
}

func awaitPut(t *testing.T, s store.Store, collection store.Collection, id string) {
	t.Helper()
	until(t, func() bool { return s.Put(t.Context(), collection, roomy, entries(id)) == nil })
}

func TestAFrozenRedisIsWaitedForOnceAndThenResumes(t *testing.T) {
	t.Parallel()
	redis, collection := redistest.Test(t, redistest.Options{}), newCollection()
	s := open(t, redis.URL(), store.Options{})
	awaitPut(t, s, collection, "before")

	redis.Freeze()
	_, err := s.List(t.Context(), collection)
	if !errors.Is(err, store.Down) { // The background count may have been the one to wait.
		wantClass(t, err, store.Timeout)
	}
	wantClass(t, s.Put(t.Context(), collection, roomy, entries("during")), store.Down)

	redis.Thaw()
	awaitPut(t, s, collection, "after")
	wantIDs(t, s, collection, "before", "after")
}

func TestACallerThatLeavesDoesNotMarkRedisDown(t *testing.T) {
	t.Parallel()
	redis := redistest.Test(t, redistest.Options{})
	s := open(t, redis.URL(), store.Options{})
	redis.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantClass(t, s.Ping(ctx), store.Canceled)
	redis.Thaw()
	check(t, s.Ping(t.Context()))
}

func TestAKilledRedisIsLoggedByClassAndResumes(t *testing.T) {
	t.Parallel()
	redis, collection, log := redistest.Test(t, redistest.Options{}), newCollection(), new(bytes.Buffer)
	s, err := store.Open(redis.URL(), store.Options{Log: slog.New(slog.NewTextHandler(log, nil))})
	check(t, err)
	awaitPut(t, s, collection, "before")

	redis.Kill()
	for range 30 {
		wantClass(t, s.Put(t.Context(), collection, roomy, entries("during")), store.Unreachable)
	}
	check(t, redis.Restart(t.Context()))
	awaitPut(t, s, collection, "after") // The new server has to be sent the script again.
	check(t, s.Close())

	text := log.String()
	if n := strings.Count(text, "class=unreachable"); n == 0 || n > 10 || !strings.Contains(text, "answers again") ||
		strings.Contains(text, "127.0.0.1") {
		t.Errorf("want a few lines by class, and the recovery; got:\n%s", text)
	}
}

func TestSentinelFailoverIsFollowed(t *testing.T) {
	t.Parallel()
	redis, collection := redistest.Test(t, redistest.Options{Topology: redistest.Sentinel}), newCollection()
	s := open(t, redis.URL(), store.Options{})
	awaitPut(t, s, collection, "before")
	until(t, func() bool {
		held, _ := redis.Nodes[1].Do(t.Context(), "KEYS", "*"+collection.Owner+"*")
		return held != "[]"
	})
	check(t, redis.Failover(t.Context()))
	awaitPut(t, s, collection, "after")
	wantIDs(t, s, collection, "before", "after")
}

func TestAFrozenShardFailsOnlyItsOwnUsers(t *testing.T) {
	t.Parallel()
	redis := redistest.Test(t, redistest.Options{Topology: redistest.Cluster})
	s := open(t, redis.URL(), store.Options{})
	// These owners hash to slots 3300 and 15495.
	frozen, healthy := store.Collection{Owner: "b", Kind: "k"}, store.Collection{Owner: "a", Kind: "k"}
	wantIDs(t, s, frozen)

	redis.Nodes[0].Freeze()
	wantClass(t, s.Put(t.Context(), frozen, roomy, entries("x")), store.Timeout)
	wantClass(t, s.Put(t.Context(), frozen, roomy, entries("x")), store.Down)
	check(t, s.Put(t.Context(), healthy, roomy, entries("x")))
	redis.Nodes[0].Thaw()
	awaitPut(t, s, frozen, "x")

	plain := open(t, "redis://"+redis.Nodes[0].Address(), store.Options{})
	wantClass(t, plain.Put(t.Context(), healthy, roomy, entries("x")), store.Clustered)
}

func TestMistakesInTheSetUpHaveTheirOwnClass(t *testing.T) {
	t.Parallel()
	redis := redistest.Test(t, redistest.Options{TLS: true, ACL: true})
	for pattern, want := range map[string]store.Class{
		`.{3}@`:           store.Denied, // a wrong password
		`hushproc:[^@]+@`: store.Denied, // none
		`ca_file=[^&]+&`:  store.TLS,
	} {
		replacement := map[bool]string{true: "@"}[strings.HasSuffix(pattern, "@")]
		url := regexp.MustCompile(pattern).ReplaceAllString(redis.URL(), replacement)
		wantClass(t, open(t, url, store.Options{}).Ping(t.Context()), want)
	}

	s, collection := open(t, redis.URL(), store.Options{}), newCollection()
	check(t, s.Put(t.Context(), collection, roomy, entries("kept")))
	admin := func(command ...string) {
		_, err := redis.Nodes[0].Do(t.Context(), command...)
		check(t, err)
	}
	admin("CONFIG", "SET", "maxmemory", "1")
	wantClass(t, s.Put(t.Context(), collection, roomy, entries("kept", "new")), store.OutOfMemory)
	wantIDs(t, s, collection, "kept")
	admin("CONFIG", "SET", "maxmemory", "0")
	admin("ACL", "SETUSER", "hushproc", "-hset")
	wantClass(t, s.Put(t.Context(), collection, roomy, entries("new")), store.Denied)
}

func TestExpiredEntriesLeaveNoKey(t *testing.T) {
	t.Parallel()
	redis := redistest.Test(t, redistest.Options{})
	counted := make(chan struct{}, 1)
	s := open(t, redis.URL(), store.Options{Observe: func(operation string, _ time.Duration, _ store.Class) {
		if operation == "total" {
			counted <- struct{}{}
		}
	}})
	check(t, s.Put(t.Context(), newCollection(), store.Limits{TTL: 1500 * time.Millisecond, PerOwner: 5, Total: 5},
		entries("x", "y")))
	<-counted
	until(t, func() bool {
		keys, err := redis.Keys(t.Context())
		return err == nil && len(keys) == 0
	})
}

func TestBadURLsNameTheCauseAndNeverThePassword(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"localhost:6379":                               "must start with redis://",
		"http://u:hunter2@localhost":                   "must start with redis://",
		"redis+ring://localhost":                       "must start with redis://",
		"redis://u:hunter2/x@localhost":                "percent-encode",
		"redis://u:hunter2#x@localhost":                "percent-encode",
		"redis://u:hunter2%zz@localhost":               "percent-encode",
		"redis://u:x?hunter2@localhost":                "does not apply",
		"redis://u:hunter2":                            "HOST:PORT",
		"redis://":                                     "HOST:PORT",
		"redis://localhost,localhost:6380":             "several hosts",
		"redis://localhost/hunter2":                    "must be a number",
		"redis+cluster://localhost/1":                  "only database 0",
		"redis+sentinel://localhost":                   "master's name",
		"redis://localhost?ca_file=x":                  "does not apply",
		"rediss://localhost?sentinel_password=hunter2": "does not apply",
		"redis://localhost?password_file=missing":      "password_file: open missing",
		"rediss://localhost?ca_file=missing.pem":       "no such file",
		"rediss://localhost?ca_file=store.go":          "no PEM certificate",
		"rediss://localhost?cert_file=store.go":        "cert_file and key_file",
	} {
		if _, err := store.Open(url, store.Options{}); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Open(%q) = %v, want %q", url, err, want)
		}
	}
}

func TestURLsAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	redis := redistest.Test(t, redistest.Options{})
	_, err := redis.Nodes[0].Do(t.Context(), "ACL", "SETUSER", "ops", "on", ">p@ss", "~*", "+@all")
	check(t, err)
	address := redis.Nodes[0].Address()
	for _, url := range []string{" REDIS://" + address + "/\r\n", "redis://ops:p@ss@" + address, "redis://ops:p%40ss@" +
		address + "/3"} {
		check(t, open(t, url, store.Options{}).Put(t.Context(), newCollection(), roomy, entries("x")))
	}
	if databases, _ := redis.Nodes[0].Do(t.Context(), "INFO", "keyspace"); !strings.Contains(databases, "db3:") {
		t.Errorf("database 3 is unused: %s", databases)
	}
}

func TestEntriesWhoseHashRedisHasEvictedCountAsLost(t *testing.T) {
	t.Parallel()
	redis, collection := redistest.Test(t, redistest.Options{}), newCollection()
	s := open(t, redis.URL(), store.Options{})
	first, err := s.PutFrom(t.Context(), collection, roomy, store.Source{}, entries("a", "b"), store.Stretch{})
	check(t, err)
	admin(t, redis.Nodes[0], "DEL", "hushproc:v1:{"+collection.Owner+"}:"+collection.Kind)
	second, err := s.PutFrom(t.Context(), collection, roomy, store.Source{}, entries("c"), first.Written)
	if check(t, err); second.Intact || holds(t, s, collection, first.Written) {
		t.Error("they count as there")
	}
}
