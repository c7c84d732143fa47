//go:build interop

package servers

import (
	"net/http/httptest"
	"net/http/httputil"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hushproc/hushproc/e2e/stack"
	"github.com/hushproc/hushproc/internal/redistest"
)

func TestFilesystemWithNoPolicy(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	s := guarded(t, "", bridge(t, filesystemServer(t, folder)))

	t.Run("typed values are written as typed", func(t *testing.T) {
		path, content := filepath.Join(folder, "letter.txt"),
			"Name: "+sean+"\nEmail: "+seanMail+"\nAddress: 77 Birch Road\n"
		newAgent(t, s).do("write_file", object{"path": path, "content": content})
		wantFile(t, path, content)
	})

	t.Run("a file with secrets is read, changed and written back", func(t *testing.T) {
		a, password, key := newAgent(t, s), newPassword(), newGitHubToken()
		content := "PORT=8080\nDB_PASSWORD=" + password + "\nGITHUB_TOKEN=" + key + "\nOWNER=" + minaMail + "\n"
		path := newFile(t, folder, "service.env", content)
		shown := a.do("read_text_file", object{"path": path})
		a.do("write_file", object{"path": path, "content": strings.Replace(shown, "PORT=8080", "PORT=9090", 1)})
		wantFile(t, path, strings.Replace(content, "PORT=8080", "PORT=9090", 1))
		a.wantUnseen(password, key, minaMail)
	})

	t.Run("edit_file finds a placeholder in oldText", func(t *testing.T) {
		a, password := newAgent(t, s), newPassword()
		path := newFile(t, folder, "team.yaml", "owner: "+minaMail+"\ndeputy: "+jonasMail+"\npassword: "+password+"\n")
		owner, deputy, secret := a.readToken(path, "owner: "), a.readToken(path, "deputy: "),
			a.readToken(path, "password: ")
		a.do("edit_file", object{"path": path, "edits": []object{
			{"oldText": "owner: " + owner, "newText": "owner: " + deputy},
			{"oldText": "deputy: " + deputy, "newText": "former: " + owner},
			{"oldText": "password: " + secret, "newText": "# rotate soon\npassword: " + secret},
		}})
		wantFile(t, path, "owner: "+jonasMail+"\nformer: "+minaMail+"\n# rotate soon\npassword: "+password+"\n")
		a.wantUnseen(minaMail, jonasMail, password)
	})

	t.Run("a notebook's table and a dump are hidden and written back", func(t *testing.T) {
		for name, content := range map[string]string{
			"guests.ipynb": `{"cells": [{"source": ["df.head(5)"], "outputs": [{"text": ["  last_name   passport\n", ` +
				`"0   O'Brien  X48213377\n"]}]}]}` + "\n",
			"guests.sql": "CREATE TABLE g (last_name TEXT, passport TEXT); -- head(5)\n" +
				"INSERT INTO g VALUES('O''Brien','X48213377');\n",
		} {
			a, path := newAgent(t, s), newFile(t, folder, name, content)
			change := strings.NewReplacer("head(5)", "head(9)").Replace
			a.do("write_file", object{"path": path, "content": change(a.do("read_text_file", object{"path": path}))})
			wantFile(t, path, change(content))
			a.wantUnseen("Brien", "X48213377")
		}
	})

	t.Run("a file that is named after a person is opened", func(t *testing.T) {
		a := newAgent(t, s)
		newFile(t, folder, minaMail, "three open orders")
		name := a.pick(`\[FILE\] (`+token+`)`, a.do("list_directory", object{"path": folder}))
		if got := a.do("read_text_file", object{"path": folder + "/" + name}); got != "three open orders" {
			t.Errorf("read %q", got)
		}
		a.wantUnseen(minaMail)
	})
}

func TestGoingHomeOnAReplicaThatSawNoList(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	options := stack.Options{
		Upstreams: []stack.Upstream{bridge(t, filesystemServer(t, folder))},
		Guard:     stack.GuardOptions{Redis: redistest.Test(t, redistest.Options{}).URL()},
	}
	first, second := stack.Test(t, options), stack.Test(t, options)
	var chosen atomic.Pointer[stack.Stack]
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		request.Out.URL.Scheme, request.Out.URL.Host = "http", chosen.Load().Envoy.Address
	}})
	t.Cleanup(balancer.Close)

	chosen.Store(first)
	a := connect(t, balancer.URL+"/mcp", stack.ClientOptions{NoStandaloneStream: true})
	owner := a.readToken(newFile(t, folder, "team.yaml", "owner: "+minaMail+"\n"), "owner: ")

	chosen.Store(second)
	path := filepath.Join(folder, "note.txt")
	a.do("write_file", object{"path": path, "content": "Ask " + owner + " first."})
	wantFile(t, path, "Ask "+minaMail+" first.")
	a.wantUnseen(minaMail)
}
