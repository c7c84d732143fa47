package sheet_test

import (
	"bytes"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/sheet"
)

func read(t *testing.T, document string, scan sheet.Scan) (jsonedit.Value, *sheet.Sheet) {
	t.Helper()
	doc, err := jsonedit.Parse([]byte(document))
	if err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	return doc.Root(), sheet.Read(new(jsonedit.Containers).Enter(doc.Root(), jsonedit.Place{}), jsonedit.Value.Text, scan)
}

func TestASparseSheetMakesASmallPage(t *testing.T) {
	const cells = `[{"row":0,"col":1,"value":"a"},{"row":0,"col":16000000,"value":"b"},{"row":1,"col":1,"value":"c"}]`
	var page []byte
	read(t, cells, func(text []byte) iter.Seq[detectors.Span] {
		page = text
		return func(func(detectors.Span) bool) {}
	})
	if len(page) > 1000 || !bytes.HasPrefix(page, []byte("a\t")) || !bytes.HasSuffix(page, []byte("\tb\nc")) {
		t.Errorf("the page has %d bytes: %.40q", len(page), page)
	}
}

// Whatever is found on a page, each value gets spans that are in order and within it.
func TestFindingsStayWithinTheirValues(t *testing.T) {
	random, info := rand.New(rand.NewPCG(1, 2)), new(detectors.TypeInfo)
	values := []string{`"a,b\n"`, `""`, `null`, `12345`, `"x\ty"`, `"é,é"`, `[]`, `{"v":"ab","w":"<ab>"}`, `{"v":{}}`}
	scan := func(text []byte) iter.Seq[detectors.Span] {
		step := 1 + random.IntN(7)
		return func(yield func(detectors.Span) bool) {
			for at := 0; at < len(text) && yield(detectors.Span{Start: at, End: min(at+step, len(text)), Info: info}); {
				at += step + 1
			}
		}
	}
	checked := 0
	for range 500 {
		for _, document := range []string{
			`["a,b\n",%,%,%]`, `{"A1":%,"C1":%,"note":%,"B2":%}`, `[["a",%],%,[%,%]]`, `[[{"value":1},%],{"cells":[%]}]`,
			`[{"cell":"B2","value":1},{"cell":"A1","value":%},%,{"row":3,"col":0,"value":%}]`,
		} {
			for strings.Contains(document, "%") {
				document = strings.Replace(document, "%", values[random.IntN(len(values))], 1)
			}
			root, found := read(t, document, scan)
			jsonedit.Walk(root, func(v jsonedit.Value, _ *jsonedit.Place) {
				if found == nil {
					return
				}
				end := 0
				for _, span := range found.Join(v, nil) {
					if span.Start < end || span.End <= span.Start || span.End > len(v.Text()) {
						t.Fatalf("%s in %s has the span %d-%d", v.Raw(), document, span.Start, span.End)
					}
					end, checked = span.End, checked+1
				}
			})
		}
	}
	if checked < 1000 {
		t.Errorf("only %d spans were checked", checked)
	}
}
