//go:build interop

package interop

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hushproc/hushproc/e2e/stack"
)

// The TypeScript server opens its GET stream without a byte, the Go client waits
// for that stream's headers, and Envoy 1.39 holds them until the first byte.
func TestSilentStreamOnEnvoy139(t *testing.T) {
	t.Setenv("ENVOY_VERSION", "1.39")
	binary, usual := run(t, inCheckout(t, "scripts/envoy.sh")), stack.EnvoyBinary
	stack.EnvoyBinary = func() (string, error) { return binary, nil }
	t.Cleanup(func() { stack.EnvoyBinary = usual })
	server := startTypeScriptShop(t)
	upstreams := []stack.Upstream{{Address: server.address}}

	t.Run("without the GET route the client hangs", func(t *testing.T) {
		s := stack.Test(t, stack.Options{Upstreams: upstreams})
		connected := make(chan struct{})
		go func() {
			if c, err := s.Connect(t.Context(), stack.ClientOptions{Era: stack.SessionEra}); err == nil {
				close(connected)
				_ = c.Close()
			}
		}()
		select {
		case <-connected:
			t.Error("the client connected, so the route is no longer needed")
		case <-time.After(2 * time.Second):
		}
	})

	t.Run("with it the stream opens and is guarded", func(t *testing.T) {
		route := documentedRoute(t)
		s := stack.Test(t, stack.Options{Upstreams: upstreams, Edit: func(c *stack.Config) {
			route.At("route")["cluster"] = c.VirtualHost.At("routes", 0, "route")["cluster"]
			c.VirtualHost.Insert("routes", 0, route)
		}})
		logs := make(chan string, 1)
		c := s.Client(t, stack.ClientOptions{Era: stack.SessionEra, SDK: &mcp.ClientOptions{
			LoggingMessageHandler: func(_ context.Context, request *mcp.LoggingMessageRequest) { logs <- fmt.Sprint(request.Params.Data) },
		}})
		server.signal(t, "/announce", "session", c.ID())
		select {
		case got := <-logs:
			if !strings.HasPrefix(got, "signed in: TOKEN:email/") {
				t.Errorf("the GET stream carried %q", got)
			}
		case <-stack.Context(t).Done():
			t.Error("nothing came on the GET stream")
		}
	})
}

// documentedRoute returns the route that docs/compatibility.md prescribes.
func documentedRoute(t *testing.T) stack.Node {
	t.Helper()
	page, err := os.ReadFile(inCheckout(t, "docs/compatibility.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, rest, found := strings.Cut(string(page), "```yaml\n# Envoy 1.39")
	block, _, _ := strings.Cut(rest, "```")
	if !found {
		t.Fatal("docs/compatibility.md has no route for Envoy 1.39")
	}
	return stack.YAML("#"+block).At("routes", 0)
}
