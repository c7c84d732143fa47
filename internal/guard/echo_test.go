package guard

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAnEchoSetFindsWhatALoopFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	word := func(longest int) []byte {
		letters := make([]byte, 1+random.IntN(longest))
		for i := range letters {
			letters[i] = "ab"[random.IntN(2)]
		}
		return letters
	}
	for range 2000 {
		values := make([]restored, 1+random.IntN(8))
		text, want := word(10), []byte(nil)
		for i := range values {
			values[i].Value = word(7)
			if bytes.HasPrefix(text, values[i].Value) && len(values[i].Value) > len(want) {
				want = values[i].Value
			}
		}
		set, got := newEchoSet(values), []byte(nil)
		if e := set.longest(text); e != nil && set.mayOpen(text) {
			got = e.form
		}
		if !bytes.Equal(got, want) {
			t.Fatalf("%s starts with %q, but %q was found", text, want, got)
		}
	}
}

func TestAnEchoIsHiddenWhereNoDetectorLooks(t *testing.T) {
	r := newRig(t, "tools: {t: {input: {restore: {$.id: [bank_account]}}}}")
	issued := r.result("t", `{"content":[{"type":"text","text":"account_no: 73310582"}],"structuredContent":{"account_no":73310582}}`)
	got := r.run(trip{
		request:  callOf("t", `{"id":"`+tokenPattern.FindString(issued)+`"}`),
		response: []string{answerOf(structured(`["x73310582y",73310582,173310582]`))},
	})
	wantSame(t, got.server, callOf("t", `{"id":73310582}`))
	wantSame(t, got.client, strings.ReplaceAll(answerOf(structured(`["xTy","T",173310582]`)), "T", "«bank_account»"))
}
