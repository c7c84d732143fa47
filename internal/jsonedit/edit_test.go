package jsonedit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEdits(t *testing.T) {
	for name, c := range map[string]struct {
		src  string
		edit func(root Value)
		want string
	}{
		"escapes around an edit survive": {
			`{"a" : "\u00e9 x\u0040y \/"}`,
			func(root Value) { root.Get("a").ReplaceText(3, 6, []byte(`"hid"`)) },
			`{"a" : "\u00e9 \"hid\" \/"}`,
		},
		"the outer edit wins": {
			`{"a":{"b":"x"}}`,
			func(root Value) { root.Get("a").Get("b").Replace([]byte("1")); root.Get("a").Replace([]byte("2")) },
			`{"a":2}`,
		},
		"an overlap leaves nothing of either range": {
			`"abcdef"`,
			func(root Value) { root.ReplaceText(2, 5, []byte("Y")); root.ReplaceText(0, 3, []byte("X")) },
			`"Xf"`,
		},
		"insertions go around a replacement": {
			`"abc"`,
			func(root Value) {
				root.ReplaceText(0, 3, []byte("X"))
				root.ReplaceText(3, 3, []byte(">"))
				root.ReplaceText(0, 0, []byte("<"))
			},
			`"<X>"`,
		},
		"JSON in JSON in a string": {
			`{"t":"{\"u\": \"[\\\"a\\\", 5]\"}"}`,
			func(root Value) {
				outer, _ := root.Get("t").ParseText()
				inner, _ := outer.Root().Get("u").ParseText()
				for i, element := range inner.Root().Elements() {
					if i == 1 {
						element.ReplaceWithString([]byte("b"))
					}
				}
			},
			`{"t":"{\"u\": \"[\\\"a\\\", \\\"b\\\"]\"}"}`,
		},
	} {
		doc := mustParse(t, c.src)
		c.edit(doc.Root())
		if got := string(doc.Render(nil)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestPlainTextIsNotEscaped(t *testing.T) {
	doc := Plain([]byte("a \"\xff\" b"))
	defer doc.Release()
	doc.Root().ReplaceText(6, 7, []byte("<\"\n>"))
	doc.Root().ReplaceText(7, 7, []byte("!"))
	if got := string(doc.Render(nil)); got != "a \"\xff\" <\"\n>!" {
		t.Errorf("got %q", got)
	}
}

// Every mix of removals and additions must leave the commas right.
func TestRemoveAndAddKeepCommas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gap := func() string { return []string{"", " ", "\r\n\t"}[random.IntN(3)] }
	for range 3000 {
		var members []string
		for i := range random.IntN(5) {
			members = append(members, fmt.Sprintf(`%s"k%d"%s:%s[%d]%s`, gap(), i, gap(), gap(), i, gap()))
		}
		src := "[{" + strings.Join(members, ",") + gap() + "}]"
		doc := mustParse(t, src)
		want := map[string][]int{}
		for _, object := range doc.Root().Elements() {
			for i := range members {
				switch name := fmt.Sprint("k", i); random.IntN(3) {
				case 0:
					object.Get(name).Remove()
				case 1:
					object.Get(name).Append([]byte("9"))
					want[name] = []int{i, 9}
				default:
					want[name] = []int{i}
				}
			}
			for i := range random.IntN(3) {
				object.Add(fmt.Sprint("new", i), []byte("[]"))
				want[fmt.Sprint("new", i)] = []int{}
			}
		}
		var got []map[string][]int
		out := doc.Render(nil)
		if err := json.Unmarshal(out, &got); err != nil || fmt.Sprint(got[0]) != fmt.Sprint(want) {
			t.Fatalf("%q became %q (%v), want %v", src, out, err, want)
		}
		if len(out) > doc.RenderedSize() {
			t.Fatalf("%q passes its promised size", out)
		}
	}
}
