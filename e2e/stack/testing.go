package stack

import (
	"context"
	"strings"
	"testing"
)

// Test starts a stack that ends with the test. It shows the logs if the test
// fails, and fails it if a guard that was built with -race found a race.
func Test(t testing.TB, options Options) *Stack {
	t.Helper()
	s, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.Close()
		for _, guard := range s.Guards {
			if _, race, found := strings.Cut(guard.Log.String(), "WARNING: DATA RACE"); found {
				t.Errorf("the guard has a data race:%s", race)
			}
		}
		if t.Failed() {
			t.Log(s.Logs())
		}
	})
	return s
}

// Client connects a client that is closed with the test.
func (s *Stack) Client(t testing.TB, options ClientOptions) *Client {
	t.Helper()
	client, err := s.Connect(Context(t), options)
	if err != nil {
		t.Fatalf("connecting: %v", err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// Context ends with the test or after [Patience], so that a hang is a failure.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return ctx
}
