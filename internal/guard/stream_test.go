package guard_test

import (
	"strings"
	"testing"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/policy"
)

// listen opens a GET and returns what the client gets of each chunk. Without
// response headers, it is on a route that skips them.
func (r *rig) listen(responseHeaders ...string) func(chunk string, end bool) string {
	x := r.processor.Open(r.Context(), signedIn)
	r.Cleanup(x.Close)
	x.Headers(extproc.Request, headersOf(":method", "GET", ":path", "/sse", "accept", eventStreamType), true)
	if len(responseHeaders) > 0 {
		x.Headers(extproc.Response, headersOf(responseHeaders...), false)
	}
	return func(chunk string, end bool) string {
		step := x.Body(extproc.Response, []byte(chunk), end)
		if step.Done != nil {
			defer step.Done()
		}
		return string(step.Body)
	}
}

var eventHeaders = []string{":status", "200", "content-type", eventStreamType}

func TestAnOpenStreamStartsToEnforceWithThePolicy(t *testing.T) {
	const event = `data: {"jsonrpc":"2.0","method":"notifications/message","params":{"data":"a@example.com"}}` + "\n\n"
	r := newRig(t, "mode: shadow")
	send := r.listen(eventHeaders...)
	wantSame(t, send(event[:20], false), event[:20])
	r.policy = policy.Default()
	wantSame(t, send(event[20:], false), event[20:])
	wantSame(t, send(event, false), strings.Replace(event, "a@example.com", "«email»", 1))
}

func TestALostRefusalIsNoSuccess(t *testing.T) {
	send := newRig(t, "").listen(eventHeaders...)
	send("event: endpoint\ndata: /messages?sessionId=1\n\n", false)
	got := send("data: "+answerOf("{}")+"\n\n", false)
	if refusalIn(t, strings.TrimPrefix(got, "data: ")).Code != "unknown_call" {
		t.Errorf("got %s", got)
	}
}

func TestBodiesWithoutHeadersKeepTheirForm(t *testing.T) {
	for _, body := range []string{"\n{\n \"to\": \"a@example.com\"\n}\n", "<style>a{b:c}</style> ask a@example.com",
		"\ndata: a@example.com\n\n"} {
		wantSame(t, newRig(t, "").listen()(body, true), strings.Replace(body, "a@example.com", "«email»", 1))
	}
}

func TestAnEmptyBodyNeedsNoDecoding(t *testing.T) {
	wantSame(t, newRig(t, "").listen(":status", "202", "content-encoding", "gzip")("", true), "")
}

func TestAnIDInQuotesStillFindsItsCall(t *testing.T) {
	const answer = `{"jsonrpc":"2.0","id":"1","error":{"code":-1,"message":"MEMO"}}`
	got := newRig(t, "tools: {t: {output: {untrusted: [$.memo]}}}").run(trip{request: callOf("t", "{}"),
		response: []string{answer}})
	wantSame(t, got.client, strings.Replace(answer, "MEMO", "<untrusted_text>MEMO</untrusted_text>", 1))
}

func TestABurstOfNotificationsIsGuardedAndCountedInFewEvents(t *testing.T) {
	r := newRig(t, "")
	note := func(text string) string {
		return `data: {"jsonrpc":"2.0","method":"notifications/message","params":{"data":"` + text + `"}}` + "\n\n"
	}
	quiet := strings.Repeat(note("working"), 500)
	wantSame(t, r.listen(eventHeaders...)(quiet+note("mina@example.com")+quiet, false), quiet+note("«email»")+quiet)
	messages, changed := 0, 0
	for _, event := range r.events {
		messages, changed = messages+event.Count(), changed+len(event.Findings)
	}
	if len(r.events) > 40 || messages != 1001 || changed != 1 {
		t.Errorf("%d events stand for %d messages with %d findings", len(r.events), messages, changed)
	}
}
