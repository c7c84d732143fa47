package main

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
)

func TestReloaderTakesSettledContentOnce(t *testing.T) {
	var (
		disk, inForce = "a", ""
		reloads       []string
	)
	s := &source{name: "policy", read: func() ([]byte, error) {
		if disk == "" {
			return nil, errors.New("missing")
		}
		return []byte(disk), nil
	}, apply: func(content []byte) error {
		if string(content) == "bad" {
			return errors.New("bad")
		}
		inForce = string(content)
		return nil
	}}
	if err := s.load(); err != nil {
		t.Fatal(err)
	}
	r := reloader{[]*source{s}, slog.New(slog.DiscardHandler), func(_ string, ok bool) {
		reloads = append(reloads, fmt.Sprint(ok, " ", inForce))
	}}
	for _, disk = range []string{"a", "half", "b", "b", "b", "bad", "bad", "bad", "", "", "", "b", "b"} {
		r.poll()
	}
	if want := []string{"true b", "false b", "false b", "true b"}; !slices.Equal(reloads, want) {
		t.Errorf("got %q, want %q", reloads, want)
	}
}
