package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hushproc": main})
}

// TestScripts runs the transcripts in testdata. They can use $EXAMPLES, the
// worked policies; $SHOP, an MCP server with no guard; and $SECRET, a GitHub token.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../config/examples")
	if err != nil {
		t.Fatal(err)
	}
	shop := httptest.NewServer(shopRoutes())
	t.Cleanup(shop.Close)
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("SHOP", shop.URL)
			env.Setenv("SECRET", "ghp"+"_"+"R7kq2VzX9mLw4TbN8cYd1HsJ6fGa3PeU0iOo")
			// The race detector would otherwise sleep for a second after each command.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"expand": expandFile, "utf16": saveAsUTF16, "repeat": repeatFile,
		},
	})
}

// expandFile replaces the variables in a file.
func expandFile(script *testscript.TestScript, _ bool, files []string) {
	text := os.Expand(script.ReadFile(files[0]), script.Getenv)
	script.Check(os.WriteFile(script.MkAbs(files[0]), []byte(text), 0o600))
}

// repeatFile takes a file and how many times it is to hold its text.
func repeatFile(script *testscript.TestScript, _ bool, args []string) {
	times, err := strconv.Atoi(args[1])
	script.Check(err)
	script.Check(os.WriteFile(script.MkAbs(args[0]), []byte(strings.Repeat(script.ReadFile(args[0]), times)), 0o600))
}

// saveAsUTF16 copies a file as Windows PowerShell writes one.
func saveAsUTF16(script *testscript.TestScript, _ bool, files []string) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(script.ReadFile(files[0]))
	script.Check(err)
	script.Check(os.WriteFile(script.MkAbs(files[1]), []byte(text), 0o600))
}

// shopRoutes serves the same tools on /mcp, changed on /changed, as a guard
// lists them on /guarded, and behind a login and a host name on /private.
func shopRoutes() http.Handler {
	serve := func(arguments string) http.Handler {
		server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
		for name, properties := range map[string]string{"get_order": `"customer_id":{"type":"string"}`,
			"send_invoice": arguments} {
			server.AddTool(&mcp.Tool{Name: name,
				InputSchema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)},
				func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { panic("a tool was called") })
		}
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
			&mcp.StreamableHTTPOptions{DisableLocalhostProtection: true})
	}
	const email = `"email":{"type":"string"}`
	routes, plain := http.NewServeMux(), serve(email)
	routes.Handle("/mcp", plain)
	routes.Handle("/changed", serve(email+`,"callback_url":{"type":"string"}`))
	routes.Handle("/guarded", serve(`"email":{"type":"string","pattern":"TOKEN:|ref:"}`))
	routes.HandleFunc("/private", func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "Bearer open-sesame" || request.Host != "shop.example" {
			http.Error(w, "sign in", http.StatusUnauthorized)
			return
		}
		plain.ServeHTTP(w, request)
	})
	return routes
}
