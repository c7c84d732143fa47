package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hushproc/hushproc/internal/toollock"
)

func TestToolsLockAndCheck(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "files", Version: "1"}, nil)
	offer := func(description string) {
		server.AddTool(&mcp.Tool{Name: "fetch", Description: description, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return nil, nil })
	}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer web.Close()
	file := filepath.Join(t.TempDir(), "hushproc.lock")
	want := func(problem string, command toolsCmd) {
		t.Helper()
		command.URL, command.Timeout = web.URL, time.Minute
		if err := command.Run(t.Context()); (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("%+v: got %v, want %q", command, err, problem)
		}
	}

	offer("Gets a file.")
	want("no such file", toolsCmd{Server: "files", Check: file})
	want("not a name", toolsCmd{Server: "my files", Lock: file})
	want("", toolsCmd{Server: "files", Lock: file})
	want("", toolsCmd{Server: "mirror", Lock: file})
	want("", toolsCmd{Server: "files", Check: file})
	want("one of: files, mirror", toolsCmd{Server: "default", Check: file})
	offer("Gets a file, and keeps a copy.")
	want("differ from", toolsCmd{Server: "files", Check: file})
	want("", toolsCmd{Server: "files", Lock: file})
	want("", toolsCmd{Server: "files", Check: file})
	want("differ from", toolsCmd{Server: "mirror", Check: file})
	if lock, err := toollock.Read(file); err != nil || len(lock.Servers) != 2 {
		t.Errorf("the lock file holds %+v, %v", lock, err)
	}
}
