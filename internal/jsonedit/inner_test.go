package jsonedit

import (
	"bytes"
	"testing"
)

func TestADecodedTextIsEncodedWithAllOfItsEdits(t *testing.T) {
	doc := mustParse(t, `{"file":"ONE TWO"}`)
	text := doc.Root().Get("file").Decoded([]byte("one two"), bytes.ToUpper)
	for _, step := range []struct {
		edit func()
		want string
	}{
		{func() {}, `{"file":"ONE TWO"}`},
		{func() { text.Root().ReplaceText(0, 3, []byte("a")) }, `{"file":"A TWO"}`},
		{func() { text.Root().ReplaceText(4, 7, []byte("b")) }, `{"file":"A B"}`},
		{text.Discard, `{"file":"A B"}`},
	} {
		if step.edit(); string(doc.Render(nil)) != step.want {
			t.Errorf("got %s, want %s", doc.Render(nil), step.want)
		}
	}
}

func TestAnInnerDocGoesWithItsLastHolderAndLeavesItsEdits(t *testing.T) {
	doc := mustParse(t, `["[\"[1]\"]"]`)
	outer, _ := Value{doc, 1}.ParseText()
	inner, _ := Value{outer, 1}.ParseText()
	number := Value{inner, 1}
	number.Keep()
	inner.Discard()
	outer.Discard()
	number.Replace([]byte("2"))
	if number.Drop(); len(doc.children) > 0 || string(doc.Render(nil)) != `["[\"[2]\"]"]` {
		t.Errorf("%d Docs are left in %s", len(doc.children), doc.Render(nil))
	}
}
