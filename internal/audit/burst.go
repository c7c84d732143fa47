package audit

// burstAlone is how many notifications of a burst get an event each.
const burstAlone = 32

// A Burst records notifications that arrive together. Past the first few, those in which nothing was
// found share one event, so that a chatty server cannot push other events out of the log's queue.
// It serves one goroutine.
type Burst struct {
	Recorder Recorder

	seen   int
	shared Event
}

// Record implements [Recorder].
func (b *Burst) Record(event *Event) {
	b.seen++
	isQuiet := event.Outcome == Passed && len(event.Findings) == 0 && !event.Injection && event.CanaryOwner == ""
	if s := &b.shared; !isQuiet || s.Server != event.Server || s.Tool != event.Tool || s.TraceID != event.TraceID ||
		s.Policy != event.Policy || s.Mode != event.Mode || s.Role != event.Role {
		b.Flush()
	}
	switch s := &b.shared; {
	case !isQuiet || b.seen <= burstAlone:
		b.Recorder.Record(event)
	case s.Messages == 0:
		*s, s.Messages = *event, 1
	default:
		s.Messages, s.Time, s.Bytes, s.Duration = s.Messages+1, event.Time, s.Bytes+event.Bytes, s.Duration+event.Duration
		if s.Method != event.Method {
			s.Method = ""
		}
	}
}

// Flush records the shared event, if there is one.
func (b *Burst) Flush() {
	if b.shared.Messages > 0 {
		b.Recorder.Record(&b.shared)
		b.shared = Event{}
	}
}
