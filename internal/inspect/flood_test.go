package inspect

import (
	"runtime"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAFloodLetsGoOfTheContainersThatItHasSettled(t *testing.T) {
	const record, size = `[[[[[[[["a@b.co"]]]]]]]],`, 2 << 20
	rules, _ := defaults()
	server, _ := rules.Server("", "")
	tool := server.Tool("t")
	// One container more shifts where all later ones lie in memory.
	for _, odd := range []string{"", `{"x":"a@b.co"},`} {
		for _, record := range []string{record, `{"a":` + record[:len(record)-1] + `,"b":[]},`} {
			doc, _ := jsonedit.Parse([]byte("[" + odd + strings.Repeat(record, size/len(record)) + "1]"))
			before, in := liveHeap(), Open(rules.Detector, size)
			options := Options{Bulk: true, Flood: &Flood{Limit: 1000, Rules: marking{}, Settler: marking{}}}
			walk := func(c *Collector) { c.ToolData(doc.Root(), jsonedit.Place{}, Scope{Tool: tool}) }
			if err := in.Find(t.Context(), options, walk, in.Detectors(&tool.Output.Side)); err != nil {
				t.Fatal(err)
			}
			if held := liveHeap() - before; held > 10*size {
				t.Errorf("%s%s: %d bytes are held", odd, record, held)
			}
			in.Close()
			doc.Release()
		}
	}
}
