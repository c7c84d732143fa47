package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/hushproc/hushproc/"

// layers is the order of CONTRIBUTING.md. A package imports only from the rows below its own.
var layers = [][]string{
	{"hushproc", "train"},
	{"console", "doctor", "cases", "draft", "offline", "learn"},
	{"transport"},
	{"guard"},
	{"calls", "catalog", "refusal", "analyzer"},
	{"inspect"},
	{"sheet", "extproc", "toollock", "approval", "reveal", "telemetry"},
	{"vault", "audit"},
	{"store", "redistest"},
	{"policy", "flow"},
	{"guess", "condition"},
	{"config", "identity"},
	{"mcp"},
	{"detectors", "links", "injection", "provenance", "canary", "placeholder", "quoting", "keyringtest"},
	{"yamlfile"},
	{"jsonedit", "keyring", "spelling", "certtest", "labelled", "textfile"},
	{"memo", "cores", "marks"},
}

// detectorLayers is the same for the packages under detectors/internal, which import nothing else of ours.
var detectorLayers = [][]string{
	{"prose"},
	{"layout", "packs", "disguise"},
	{"phone", "address", "credential"},
	{"person"},
	{"field", "card", "date", "network"},
	{"rule", "sentence"},
	{"finding"},
	{"tagger", "match", "language", "checksum", "hangul", "caption"},
	{"ascii", "fold"},
}

// layerOf returns the row of a package, counting on through detectorLayers, or -1.
func layerOf(importPath string) int {
	holdsIt := func(row []string) bool { return slices.Contains(row, path.Base(importPath)) }
	if !strings.HasPrefix(importPath, module+"detectors/internal/") {
		return slices.IndexFunc(layers, holdsIt)
	}
	if row := slices.IndexFunc(detectorLayers, holdsIt); row >= 0 {
		return len(layers) + row
	}
	return -1
}

// keptTo names the only packages that may import each library.
var keptTo = map[string][]string{
	"github.com/redis/":      {"store", "redistest"},
	"github.com/envoyproxy/": {"extproc"},
	"google.golang.org/grpc": {"extproc"},
}

// knowsNothingOf holds what the layers alone would allow.
var knowsNothingOf = map[string][]string{
	"console":   {"extproc", "transport", "guard"},
	"offline":   {"extproc", "transport", "http"},
	"transport": {"inspect", "detectors", "links"},
	"guard":     {"extproc", "store", "http"},
	"calls":     {"extproc", "http"},
	"catalog":   {"extproc", "http"},
	"extproc":   {"mcp", "policy", "store"},
	"vault":     {"mcp"},
	"approval":  {"mcp"},
	"audit":     {"mcp"},
	"identity":  {"mcp"},
	"store":     {"policy"},
}

func TestImportsRunDownward(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`,
		module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := path.Base(paths[0])
		if layerOf(paths[0]) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range paths[1:] {
			name := path.Base(imported)
			isOwn := strings.HasPrefix(imported, module)
			if isOwn && layerOf(imported) <= layerOf(paths[0]) || slices.Contains(knowsNothingOf[importer], name) {
				t.Errorf("%s may not import %s", importer, name)
			}
			for library, allowed := range keptTo {
				if strings.HasPrefix(imported, library) && !slices.Contains(allowed, importer) {
					t.Errorf("%s imports %s, which is kept to %v", importer, imported, allowed)
				}
			}
		}
	}
}

func TestInspectDependsOnNoProtocolAndNoStore(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module+"internal/inspect").Output()
	if err != nil {
		t.Fatal(err)
	}
	dependencies := strings.Fields(string(listing))
	if !slices.Contains(dependencies, module+"detectors") {
		t.Fatalf("this is no list of its dependencies: %v", dependencies)
	}
	for _, banned := range []string{module + "internal/mcp", module + "internal/store", module +
		"extproc", "net/http"} {
		if slices.Contains(dependencies, banned) {
			t.Errorf("inspect depends on %s", banned)
		}
	}
}
