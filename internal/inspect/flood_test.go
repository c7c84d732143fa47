package inspect

import (
	"math/rand/v2"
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

func TestAHugeMessageHoldsLittleHoweverItsValuesLie(t *testing.T) {
	const size, mostHeld = 5 << 20, 80 << 20
	withHelpers(t, 1)
	rules, _ := defaults()
	server, _ := rules.Server("", "")
	tool := server.Tool("t")
	deep := func(depth int, values string) string {
		return strings.Repeat("[", depth) + values + strings.Repeat("]", depth)
	}
	for name, record := range map[string]string{
		"nested findings":          deep(8, `"a@b.co"`),
		"deep findings":            deep(120, `"a@b.co"`),
		"deep prose":               deep(120, `"a b"`),
		"deep prose and more":      deep(120, `"a b","a@b.co"`),
		"findings in documents":    `"[\"a@b.co\"]"`,
		"prose in documents":       `"[\"a b\"]"`,
		"much prose, few findings": strings.Repeat(`"a b",`, 4000) + `"a@b.co"`,
		"files":                    `"data:;base64,YUBiLmNv"`,
	} {
		// One container more shifts where all later ones lie in memory.
		part := strings.Repeat(record+",", size/8/len(record))
		doc, _ := jsonedit.Parse([]byte("[" + part + `{"x":"a@b.co"},` + strings.Repeat(part, 7) + "1]"))
		before, in := liveHeap(), Open(rules.Detector, size)
		options := Options{Bulk: true, Flood: &Flood{Limit: 60_000, Rules: marking{}, Settler: marking{}}}
		walk := func(c *Collector) { c.ToolData(doc.Root(), jsonedit.Place{}, Scope{Tool: tool}) }
		if err := in.Find(t.Context(), options, walk, in.Detectors(&tool.Output.Side)); err != nil {
			t.Fatal(err)
		}
		if held := liveHeap() - before; held > mostHeld {
			t.Errorf("%s: %d MiB are held", name, held>>20)
		}
		in.Close()
		doc.Release()
	}
}

func TestAFloodEditsAsAPlanDoes(t *testing.T) {
	withHelpers(t, 1)
	random := rand.New(rand.NewPCG(5, 6))
	records := make([]string, 1500)
	for i := range records {
		if records[i] = randomRecord(random); i%3 == 0 {
			records[i] = fileOf(`{"a":` + string(jsonedit.AppendString(nil, "["+records[i]+"]")) + "}")
		}
	}
	data := "[" + strings.Join(records, ",") + "]"
	planned := findWith(t, data, Options{})
	flooded := findWith(t, data, Options{Bulk: true, Flood: &Flood{Limit: 20, Rules: marking{}, Settler: marking{}}})
	if len(flooded) > len(planned)/10 || flooded[len(flooded)-1] != planned[len(planned)-1] {
		t.Errorf("%d of %d findings were held, or the edits differ", len(flooded), len(planned))
	}
}

func TestProseThatIsLetGoHasItsRepeatsHidden(t *testing.T) {
	note := string(jsonedit.AppendString(nil, `["Ask Lindqvist"]`)) + ","
	data := `[{"last_name":"Lindqvist"},` + strings.Repeat(note, maxProse+1000) + "1]"
	for _, flood := range []*Flood{nil, {Limit: 20, Rules: marking{}, Settler: marking{}}} {
		found := findWith(t, data, Options{Bulk: true, Flood: flood})
		if edited := found[len(found)-1]; strings.Count(edited, "Ask person_name") != maxProse+1000 {
			t.Errorf("%d names are left", strings.Count(edited, "Lindqvist"))
		}
	}
}
