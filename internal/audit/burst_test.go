package audit_test

import (
	"testing"

	"github.com/hushproc/hushproc/internal/audit"
)

type recorded []audit.Event

func (r *recorded) Record(event *audit.Event) { *r = append(*r, *event) }

func TestABurstMergesOnlyQuietEventsOfOneCall(t *testing.T) {
	quiet := audit.Event{Outcome: audit.Passed, Method: "notifications/progress", TraceID: "a", Bytes: 10}
	for name, change := range map[string]func(*audit.Event){
		"a finding":      func(e *audit.Event) { e.Findings = []audit.Finding{{Type: "email", Action: "pass", Count: 1}} },
		"a refusal":      func(e *audit.Event) { e.Outcome = audit.Refused },
		"a flag":         func(e *audit.Event) { e.Injection = true },
		"a canary":       func(e *audit.Event) { e.CanaryOwner = "u_1" },
		"another call":   func(e *audit.Event) { e.TraceID = "b" },
		"another policy": func(e *audit.Event) { e.Policy = "b" },
	} {
		var got recorded
		burst, odd := audit.Burst{Recorder: &got}, quiet
		change(&odd)
		for i := range 201 {
			if i == 100 {
				burst.Record(&odd)
			} else {
				burst.Record(&quiet)
			}
		}
		burst.Flush()
		if len(got) != 35 {
			t.Fatalf("%s: %d events, want 32, the rest, the odd one and the rest", name, len(got))
		}
		before, after := got[32], got[34]
		if got[31].Messages != 0 || before.Count() != 68 || before.Bytes != 680 || got[33].Count() != 1 ||
			after.Count() != 100 || after.Method != quiet.Method {
			t.Errorf("%s: %+v", name, got[31:])
		}
	}
}
