package store_test

import (
	"testing"

	"github.com/hushproc/hushproc/internal/redistest"
	"github.com/hushproc/hushproc/internal/store"
)

func TestTheExerciseFindsWhatAPingDoesNot(t *testing.T) {
	t.Parallel()
	redis := redistest.Test(t, redistest.Options{ACL: true})
	s := open(t, redis.URL(), store.Options{})
	for command, want := range map[string]string{
		"evalsha": "placeholders", "time": "placeholders", "lpop": "placeholders", "zcount": "placeholders",
		"object": "approvals and per_day", "sadd": "the tool lock",
	} {
		admin(t, redis.Nodes[0], "ACL", "SETUSER", "hushproc", "-"+command)
		check(t, s.Ping(t.Context()))
		if use, class := store.Exercise(t.Context(), s); use != want || class != store.Denied {
			t.Errorf("without %s, %q failed as %q; want %q denied", command, use, class, want)
		}
		admin(t, redis.Nodes[0], "ACL", "SETUSER", "hushproc", "+"+command)
	}
	for _, s := range []store.Store{s, open(t, "", store.Options{})} {
		if use, class := store.Exercise(t.Context(), s); class != "" {
			t.Errorf("%s failed as %s", use, class)
		}
	}
}
