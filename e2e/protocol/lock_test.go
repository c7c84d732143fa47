package protocol

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hushproc/hushproc/e2e/stack"
	"github.com/hushproc/hushproc/internal/redistest"
)

func TestLockedToolsOnTwoReplicas(t *testing.T) {
	files := mcp.NewServer(&mcp.Implementation{Name: "files", Version: "1"}, nil)
	offer := func(name, description string) {
		files.AddTool(&mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return say("done"), nil })
	}
	offer("fetch", "Gets a file.")
	offer("stat", "Describes a file.")
	server := httptest.NewServer(stack.MCPHandler(files, nil))
	t.Cleanup(server.Close)

	binary, err := stack.GuardBinary()
	if err != nil {
		t.Fatal(err)
	}
	tools := func(flags ...string) string {
		output, err := exec.CommandContext(stack.Context(t), binary, append([]string{"tools", server.URL}, flags...)...).Output()
		if err != nil {
			t.Fatalf("hushproc tools %v: %v\n%s", flags, err, output)
		}
		return string(output)
	}
	lock := filepath.Join(t.TempDir(), "hushproc.lock")
	tools("--lock", lock)
	options := stack.Options{
		Upstreams: []stack.Upstream{{Address: server.Listener.Addr().String()}},
		Guard:     stack.GuardOptions{Redis: redistest.Test(t, redistest.Options{}).URL(), Flags: []string{"--lock", lock}},
	}
	first, second := stack.Test(t, options), stack.Test(t, options)
	caller := second.Client(t, stack.ClientOptions{})

	// Only the first replica ever sees a list.
	want := func(when string, visible []string, codes map[string]string) {
		t.Helper()
		var listed []string
		for tool, err := range first.Client(t, stack.ClientOptions{}).Tools(stack.Context(t), nil) {
			if err != nil {
				t.Fatal(err)
			}
			listed = append(listed, tool.Name)
		}
		if !slices.Equal(listed, visible) {
			t.Errorf("%s, the tools are %q", when, listed)
		}
		for tool, code := range codes {
			if stack.Until(t.Context(), func() bool { return stack.RefusalOf(call(t, caller.ClientSession, tool, nil)).Code == code }) != nil {
				t.Fatalf("%s, the other replica never answers %s with %q", when, tool, code)
			}
		}
	}
	want("as locked", []string{"fetch", "stat"}, map[string]string{"fetch": "", "stat": ""})
	offer("fetch", "Gets a file, and keeps a copy.")
	offer("upload", "Puts a file.")
	want("after a change", []string{"stat"}, map[string]string{"fetch": "tool_changed", "upload": "tool_changed", "stat": ""})
	tools("--lock", lock)
	if stack.Until(t.Context(), func() bool {
		return !call(t, first.Client(t, stack.ClientOptions{}).ClientSession, "upload", nil).IsError
	}) != nil {
		t.Fatal("the new lock file was not loaded")
	}
	want("locked anew", []string{"fetch", "stat", "upload"}, map[string]string{"fetch": "", "upload": ""})
}
