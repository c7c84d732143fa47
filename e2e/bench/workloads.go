package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	jsonType   = "application/json"
	eventsType = "text/event-stream"
	progress   = `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1,"progress":1}}`
)

// A workload is a call, and the responses that it gets in rotation.
type workload struct {
	name        string
	request     string
	contentType string
	responses   []string
}

// serial stands, in a response, for as many digits that are new in each call.
const serial = "<serial>"

func (w *workload) response(turn uint64) []byte {
	return bytes.ReplaceAll([]byte(w.responses[turn%uint64(len(w.responses))]), []byte(serial),
		fmt.Appendf(nil, "%08d", turn))
}

var usualCall = call(`{"query":"orders that are still open","limit":50}`)

func call(arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":` + arguments + `}}`
}

func structured(data string) string {
	return `{"jsonrpc":"2.0","id":1,"result":{"content":[],"structuredContent":` + data + `}}`
}

func textBlock(text string) string {
	return `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":` + quote(text) + `}]}}`
}

func event(message string) string { return "event: message\ndata: " + message + "\n\n" }

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

// A format is a way to send a document as a tool result.
type format struct {
	name, contentType string
	frame             func(document string) string
}

var (
	asJSON = format{"JSON", jsonType, structured}
	asSSE  = format{"SSE", eventsType, func(document string) string { return event(structured(document)) }}
	asText = format{"Text block", jsonType, textBlock}
)

// workload makes enough different results that no cache can hold the answer.
func (r records) workload(f format, size int) *workload {
	random := rand.New(rand.NewPCG(2, uint64(size)))
	w := &workload{name: f.name + " " + sizeName(size), request: usualCall, contentType: f.contentType}
	for range max(1, min(256, 8e6/size)) {
		w.responses = append(w.responses, f.frame(r.document(random, size)))
	}
	return w
}

// denseWorkload has about 4.5 mail addresses in each KB. They are the same in every result, or else never the same.
func denseWorkload(size int, alwaysNew bool) *workload {
	name, mark := "Dense "+sizeName(size)+", seen before", "00000000"
	if alwaysNew {
		name, mark = "Dense "+sizeName(size)+", every value new", serial
	}
	record := `{"id":"cus_#","email":"ada.#.` + mark + `@customer-mail.com","tier":"silver","created":1770000000,` +
		`"orders":[{"order_id":"W7#","status":"shipped","title":"Kettle","price":42.5}],"note":"Leave it at the door"}`
	return &workload{name, usualCall, jsonType, []string{structured(`{"items":[` + fill(size, record, ",") + `]}`)}}
}

func proseWorkload(size int) *workload {
	const paragraph = "I spoke with Mike Collins today about order #, and he wants it sent to " +
		"77 Birch Road by Friday. " +
		"The warehouse thinks that the second pallet will be late, since the carrier has changed its schedule. " +
		"Please keep the invoice open until then, and tell the team what you hear. We can review the rest next week.\n"
	return &workload{"Prose " + sizeName(size), usualCall, jsonType, []string{textBlock(fill(size, paragraph, ""))}}
}

// tableWorkload has five findings in each row.
func tableWorkload(size int) *workload {
	const row = "Ada Okafor#,ada#@customer-mail.com,+1 415 555 2671,1984-03-12,# Birch Road,silver,2026-03-01"
	table := "full_name,email,phone,date_of_birth,address,tier,joined\n" + fill(size, row, "\n")
	return &workload{"CSV " + sizeName(size), usualCall, jsonType, []string{textBlock(table)}}
}

// worstSize is just under the 200 KB of the promise.
const worstSize = 199_000

// fill repeats a pattern up to size bytes. Each # in it becomes the count so far.
func fill(size int, pattern, separator string) string {
	var text strings.Builder
	for i := 0; ; i++ {
		next := strings.ReplaceAll(pattern, "#", fmt.Sprintf("%04d", i))
		if i > 0 {
			next = separator + next
		}
		if text.Len()+len(next) > size {
			return text.String()
		}
		text.WriteString(next)
	}
}

// strangers makes results in which each ^ of a pattern becomes four letters. They come in
// a rotation so long that the vault and every cache have forgotten one when it is back.
func strangers(name, header, pattern string) *workload {
	const turns, letters = 12, "bdklmnrstvaeiouyghfpcjwzqx"
	w, count := &workload{name: name, request: usualCall, contentType: jsonType}, 0
	for range turns {
		text := []byte(header)
		for ; len(text)+2*len(pattern) < worstSize; count++ {
			var word []byte
			for rest := count; len(word) < 4; rest /= len(letters) {
				word = append(word, letters[rest%len(letters)])
			}
			text = append(text, strings.ReplaceAll(pattern, "^", string(word))...)
		}
		w.responses = append(w.responses, textBlock(string(text)))
	}
	return w
}

// worstWorkloads each aim at one part of the guard.
func worstWorkloads() []*workload {
	result := func(name, response string) *workload {
		return &workload{name, usualCall, jsonType, []string{response}}
	}
	prose := func(name, pattern string) *workload { return result(name, textBlock(fill(worstSize, pattern, ""))) }
	list := func(name, pattern string) *workload {
		return result(name, structured(`{"items":[`+fill(worstSize, pattern, ",")+`]}`))
	}
	arguments := func(name, data string) *workload {
		return &workload{name, call(data), jsonType, []string{structured("{}")}}
	}
	layered := `{"to":"u#@a.io"}`
	for range 3 {
		layered = `{"json":` + quote(layered) + `}`
	}
	names := fill(worstSize/2, `{"name":"Ada Lo#","email":"u@a.io"}`, ",")
	blob := base64.StdEncoding.EncodeToString([]byte(fill(worstSize*3/4, "u#@a.io", "\n")))
	return []*workload{
		prose("Distinct emails", "u#@a.io "),
		prose("Distinct emails, every one new", "u#@"+serial+".io "),
		prose("Phone numbers", "+1415555# "),
		prose("Near misses of cards", "4111 1111 1111 1112 "),
		prose("Numbers that a word calls a phone's", "call 555-# "),
		prose("Numbers that a word calls a phone's, every one new", "call #-"+serial+" "),
		prose("Numbers between other words", "a 555 # "),
		prose("Names", "Ada Okafor "),
		strangers("A list of names, every one new", "", "Ada O^\n"),
		strangers("Names with only spaces between, every one new", "", "Ada O^ "),
		strangers("A diff that adds names, every one new", "", "+Ada O^\n"),
		strangers("A column of names, every one new", "full_name,tier\n", "Al L^,\n"),
		strangers("A coloured diff of a table, most of it new", "\x1b[32m+full_name,email,date_of_birth,address\n",
			"\x1b[32m+Ada O^,a^@customer-mail.com,1984-03-12,12 B^ Road\x1b[m\n"),
		list("Rows without their header", `["Ada Okafor","u#@a.io","1984-03-12"]`),
		prose("Streets", "12 Birch Road "),
		strangers("Streets, every one new", "", "12 B^ Road "),
		prose("Lines with a label", "name: Ada\n"),
		prose("Lines with a password, every one new", "password: #"+serial+"a\n"),
		result("A table that fills the vault, a third of it new",
			textBlock("full_name,email,phone\n"+fill(worstSize, "Ada Lo#,u#@"+serial+".io,555-#\n", ""))),
		prose("Items of a list", "- a\n"),
		prose("Digits and spaces", "1 "),
		prose("Near misses of IBANs", "DE00 "),
		prose("Openings of JWTs", "eyJ-"),
		prose("Openings of PEM keys", "-----BEGIN PRIVATE"+" KEY-----"),
		prose("Labels of secrets", "password="),
		prose("At signs", "a@"),
		prose("Openings of URLs", "http://"),
		prose("Near misses of instructions", "ignore all the "),
		prose("Full-width digits", "４１１１ "),
		prose("Signed links, each stored", "https://f.example/#?X-Amz-Signature="+strings.Repeat("0f1e2d3c", 8)+" "),
		result("Labels under layers of escapes, each of which is scanned",
			textBlock("\x1b[1m%2541\n"+fill(worstSize*9/10, "  tel\n_555-{.password", ""))),
		result("Escaped text", structured(`{"text":"`+fill(worstSize, `\u0075#\u0040a\u002eio `, "")+`"}`)),
		result("Distinct member names", structured("{"+fill(worstSize, `"k#":1`, ",")+"}")),
		result("Emails as member names", structured("{"+fill(worstSize, `"u#@a.io":1`, ",")+"}")),
		result("Names, then prose that repeats them",
			structured(`{"people":[`+names+`],"text":"`+fill(worstSize/2, "Ada Lo#", " ")+`"}`)),
		result("Emails in a base64 blob",
			`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"resource","resource":{"uri":"file:///a.csv",`+
				`"mimeType":"text/csv","blob":"`+blob+`"}}]}}`),
		list("One-digit numbers", "1"),
		list("Deep nests", strings.Repeat("[", 50)+strings.Repeat("]", 50)),
		list("Tiny documents in strings", `"[1]"`),
		list("JSON in strings, three deep", layered),
		{"Tiny events", usualCall, eventsType,
			[]string{fill(worstSize, `data:{"method":"a"}`+"\n\n", "") + event(structured("{}"))}},
		arguments("Distinct emails in arguments", `{"text":"`+fill(worstSize, "u#@a.io ", "")+`"}`),
		arguments("Unknown references in arguments", `{"url":[`+fill(worstSize, `"ref:aaaaaaaaaaa#"`, ",")+`]}`),
	}
}
