package main

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"time"
)

// Reading the content, not watching the inode, also sees a ConfigMap's symlink swap.
const pollPeriod = 500 * time.Millisecond

// A source is something on disk that a running guard follows.
type source struct {
	// name is policy, keys or lock.
	name string
	read func() ([]byte, error)
	// apply changes nothing when it fails.
	apply func(content []byte) error

	// tried is what was last applied or rejected, and seen what the last poll read.
	tried, seen reading
	rejected    bool
}

type reading struct {
	content []byte
	err     error
}

func (r reading) equal(other reading) bool {
	return bytes.Equal(r.content, other.content) && (r.err == nil) == (other.err == nil)
}

// load applies what the source holds now.
func (s *source) load() error {
	s.seen.content, s.seen.err = s.read()
	return s.try()
}

func (s *source) try() error {
	s.tried = s.seen
	err := s.tried.err
	if err == nil {
		err = s.apply(s.tried.content)
	}
	s.rejected = err != nil
	return err
}

// settled reports a change once two polls agree on it, so that a file is not
// taken while it is being written.
func (s *source) settled() bool {
	before := s.seen
	s.seen.content, s.seen.err = s.read()
	return s.seen.equal(before) && !s.seen.equal(s.tried)
}

// A reloader keeps the last good content of each source in force.
type reloader struct {
	sources []*source
	log     *slog.Logger
	count   func(name string, ok bool)
}

func (r *reloader) run(ctx context.Context, hangups <-chan os.Signal) {
	ticker := time.NewTicker(pollPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
			for _, s := range r.sources {
				r.report(s, s.load())
			}
		case <-ticker.C:
			r.poll()
		}
	}
}

func (r *reloader) poll() {
	earlierApplied := false
	for _, s := range r.sources {
		// A lock that named an unknown server may fit the new policy.
		if s.settled() || s.rejected && earlierApplied {
			r.report(s, s.try())
			earlierApplied = earlierApplied || !s.rejected
		}
	}
}

func (r *reloader) report(s *source, err error) {
	r.count(s.name, err == nil)
	if err != nil {
		r.log.Error("reload failed; the last good one stays in force", "what", s.name, "error", err)
	} else {
		r.log.Info("reloaded", "what", s.name)
	}
}
