package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	someNames = []string{
		`"a":`, `"b":`, `"\u0061":`, `"id": `, `"id" :`, "\n  \"ab\": ", `"":`, `"a_name_that_is_longer_than_any_lead":`,
	}
	someScalars = []string{
		`1`, `0`, `120`, `-3`, `1.5`, `2e3`, `2E3`, `true`, `null`,
		`""`, `"x"`, `"more than eight bytes"`, `"a\"b"`, ` 7`,
	}
)

// alikeRecords mostly repeat the names of the one before, and now and then change, add, drop or repeat one.
func alikeRecords(random *rand.Rand, depth int) string {
	order, count := random.Perm(len(someNames)), random.IntN(4)
	records := make([]string, 1+random.IntN(8))
	for i := range records {
		switch random.IntN(8) {
		case 0:
			from, to := random.IntN(5), random.IntN(len(order))
			order[from], order[to] = order[to], order[from]
		case 1:
			count = random.IntN(5)
		}
		members := make([]string, count)
		for j := range members {
			name, value := someNames[order[j]], someScalars[random.IntN(len(someScalars))]
			if random.IntN(60) == 0 {
				name = someNames[order[random.IntN(5)]]
			}
			if depth < 2 && random.IntN(12) == 0 {
				value = alikeRecords(random, depth+1)
			}
			members[j] = name + value
		}
		records[i] = "{" + strings.Join(members, ",") + "}"
	}
	return "[" + strings.Join(records, ",") + "]"
}

// tokensOf returns the names and the scalars as jsontext reads them.
func tokensOf(src []byte) (tokens []string) {
	for decoder := jsontext.NewDecoder(bytes.NewReader(src)); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return tokens
		}
		if kind := token.Kind(); kind == '"' || kind == '0' {
			tokens = append(tokens, token.String())
		}
	}
}

func TestExpectedNamesChangeNoVerdict(t *testing.T) {
	const typos = "{}[]\",: \\0.e\n"
	random, verdicts := rand.New(rand.NewPCG(1, 2)), map[error]int{}
	for range 20_000 {
		src := []byte(alikeRecords(random, 0) + strings.Repeat(" ", random.IntN(2)*longestLead))
		if random.IntN(3) == 0 {
			src[random.IntN(len(src))] = typos[random.IntN(len(typos))]
		}
		doc, err := Parse(src)
		if verdicts[err]++; (err == nil) != jsontext.Value(src).IsValid() {
			t.Fatalf("Parse(%q) = %v, and jsontext disagrees", src, err)
		}
		if err != nil {
			continue
		}
		var got []string
		for i := range doc.nodes {
			if v := (Value{doc, int32(i)}); v.Kind() == String || v.Kind() == Number {
				got = append(got, string(v.Text()))
			}
		}
		if want := tokensOf(src); !slices.Equal(got, want) {
			t.Fatalf("%q is read as %q, want %q", src, got, want)
		}
		doc.Release()
	}
	if min(verdicts[nil], verdicts[ErrDuplicate], verdicts[ErrSyntax]) < 1000 {
		t.Errorf("too few of some verdict: %v", verdicts)
	}
}

func TestADuplicateIsFoundPastTheLastShape(t *testing.T) {
	var members strings.Builder
	for i := range 2 * maxShapes {
		fmt.Fprintf(&members, `"k%d":{"a":1},`, i)
	}
	record := "{" + members.String()
	for ending, want := range map[string]error{`"z":1}`: nil, `"k1":1}`: ErrDuplicate, `"z":{"a":1,"a":2}}`: ErrDuplicate} {
		if _, err := Parse([]byte("[" + record + `"z":1},` + record + ending + "]")); !errors.Is(err, want) {
			t.Errorf("ending in %s: %v, want %v", ending, err, want)
		}
	}
}

func BenchmarkParseRecords(b *testing.B) {
	records := make([]string, 900)
	for i := range records {
		records[i] = fmt.Sprintf(`{"id":"cus_%04d","email":"ada.%04[1]d.00000000@customer-mail.com","tier":"silver",`+
			`"created":1770000000,"orders":[{"order_id":"W7%04[1]d","status":"shipped","title":"Kettle",`+
			`"price":42.5}],"note":"Leave it at the door"}`, i)
	}
	src := []byte("[" + strings.Join(records, ",") + "]")
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		doc, err := Parse(src)
		if err != nil {
			b.Fatal(err)
		}
		doc.Release()
	}
}
