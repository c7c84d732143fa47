package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"strconv"
	"time"
)

// exerciseTTL is how long what [Exercise] wrote stays behind.
const exerciseTTL = time.Minute

// Exercise runs the store's real operations for an owner who is nobody, since a
// service that answers a ping may still forbid part of a script. It returns what
// the first one to fail is needed for.
func Exercise(ctx context.Context, s Store) (use string, _ Class) {
	const name = "exercise"
	owner := name + ":" + rand.Text()
	collection, entry := Collection{Owner: owner, Kind: name}, Entry{ID: name, Sealed: []byte(owner)}
	limits := Limits{TTL: exerciseTTL, PerOwner: 1, Total: 1 << 20}
	for _, step := range []struct {
		use string
		run func() error
	}{
		{"anything", func() error { return s.Ping(ctx) }},
		{"placeholders", func() error { return exerciseBacklog(ctx, s, collection, limits) }},
		{"placeholders", func() error {
			_, err := s.PutFrom(ctx, collection, limits, Source{}, []Entry{entry}, Stretch{})
			return err
		}},
		{"placeholders", func() error {
			values, err := s.Renew(ctx, collection, []string{entry.ID}, limits)
			return expect(err == nil && bytes.HasSuffix(values[0], entry.Sealed), err)
		}},
		{"results that come apart from their calls",
			func() error { return s.Put(ctx, collection, limits, []Entry{entry}) }},
		{"results that come apart from their calls", func() error {
			if _, err := s.Add(ctx, collection, limits, entry); err != nil {
				return err
			}
			value, err := s.Take(ctx, collection, entry.ID)
			return expect(bytes.Equal(value, entry.Sealed), err)
		}},
		{"rate", func() error {
			wait, err := s.Admit(ctx, collection, entry.ID, exerciseTTL, 1)
			return expect(wait == 0, err)
		}},
		{"approvals and per_day", func() error { return exerciseLedger(ctx, s, owner) }},
		{"counters", func() error {
			batch := Batch{Writer: owner, Sequence: 1, Rows: []Row{{Key: name, Count: 1}}}
			return s.AddRows(ctx, Table{Name: owner, TTL: exerciseTTL, MaxRows: 1}, batch)
		}},
		{"the tool lock", func() error {
			members, err := s.SyncSet(ctx, owner, []string{name}, nil, exerciseTTL)
			return expect(len(members) == 1, err)
		}},
	} {
		if err := step.run(); err != nil {
			return step.use, ClassOf(err)
		}
	}
	return "", ""
}

func exerciseBacklog(ctx context.Context, s Collections, collection Collection, limits Limits) error {
	entries := make([]Entry, filedAtOnce+1)
	for i := range entries {
		entries[i] = Entry{ID: strconv.Itoa(i), Sealed: fillerValue}
	}
	limits.PerOwner = len(entries)
	return s.Put(ctx, collection, limits, entries)
}

func exerciseLedger(ctx context.Context, s Ledgers, owner string) error {
	empty, err := s.LoadLedger(ctx, owner)
	if err != nil {
		return err
	}
	change := LedgerChange{From: empty.Revision, To: NewLedgerVersion(), Sealed: []byte(owner), TTL: exerciseTTL}
	if _, err := s.SwapLedger(ctx, owner, change); err != nil {
		return err
	}
	written, err := s.LoadLedger(ctx, owner)
	return expect(written.Revision == Revision{Version: change.To, Epoch: Unbroken}, err)
}

func expect(right bool, err error) error {
	if err == nil && !right {
		return Unexpected
	}
	return err
}
