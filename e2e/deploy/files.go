// Package deploy tests what operators deploy (the compose file, the recipes, the
// dashboard and the alerts) as local processes. Its exported half also serves
// the tests in e2e/platforms, which need a Kubernetes API server.
package deploy

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/e2e/stack"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Path returns where a file of the checkout is.
func Path(t testing.TB, name string) string {
	t.Helper()
	root, err := stack.Root()
	Must(t, err)
	return filepath.Join(root, name)
}

// Read returns the text of a file of the checkout.
func Read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(Path(t, name))
	Must(t, err)
	return string(text)
}

// WantParts fails the test unless text holds every part.
func WantParts(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// Blocks returns the code blocks in a language that stand directly under a heading of a page.
func Blocks(t testing.TB, page, heading, language string) []string {
	t.Helper()
	_, section, _ := strings.Cut(Read(t, page), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block under %q", page, language, heading)
	}
	return blocks
}

// Merge merges mappings into node, at any depth. Other values replace what is there.
func Merge(node, addition stack.Node) stack.Node {
	for name, value := range addition {
		if members, isMapping := value.(map[string]any); isMapping && node[name] != nil {
			Merge(node.At(name), members)
		} else {
			node[name] = value
		}
	}
	return node
}

// Items returns the mappings of the list under name.
func Items(node stack.Node, name string) []stack.Node {
	list, _ := node[name].([]any)
	items := make([]stack.Node, len(list))
	for i := range list {
		items[i] = node.At(name, i)
	}
	return items
}
