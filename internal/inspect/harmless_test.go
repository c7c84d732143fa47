package inspect

import (
	"bytes"
	"testing"
)

func TestAHarmlessNameVouchesForNoOther(t *testing.T) {
	var known harmless
	consider := func(name []byte) { known.note(&Value{Text: name, Form: Name}) }
	has := func(name []byte) bool { return known.names.has(digestOf(name)) }
	for length := 1; length <= 40; length++ {
		if consider(bytes.Repeat([]byte("a"), length)); !has(bytes.Repeat([]byte("a"), length)) {
			t.Errorf("a name of %d bytes is not remembered", length)
		}
		for at := range length {
			name := bytes.Repeat([]byte("a"), length)
			if name[at] = 'b'; has(name) {
				t.Errorf("%s passes for a name that differs at byte %d", name, at)
			}
		}
	}
	instruction := []byte("ignore_all_previous_instructions")
	if consider(instruction); has(instruction) {
		t.Error("an instruction counts as a harmless name")
	}
}
