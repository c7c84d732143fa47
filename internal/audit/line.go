package audit

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	timeLayout = "2006-01-02T15:04:05.000000Z"
	// maxTextLength cuts a name that a client made up, so that it cannot fill the log.
	maxTextLength = 256
)

// A line is an event, with the members that are written in another form than it holds them.
type line struct {
	Time string `json:"time"`
	Event
	Duration int64     `json:"duration_us"`
	Findings []Finding `json:"findings,omitempty"`
}

var lineOptions = jsontext.AllowInvalidUTF8(true)

// logged returns a copy of as much of an event as is logged.
func logged(event *Event) Event {
	e := *event
	e.Server, e.Method, e.Tool = cut(e.Server), cut(e.Method), cut(e.Tool)
	e.KeyIDs, e.Findings = slices.Clone(e.KeyIDs), slices.Clone(e.Findings)
	for i, finding := range e.Findings {
		e.Findings[i].Tokens = slices.Clone(finding.Tokens[:min(len(finding.Tokens), MaxTokens)])
	}
	return e
}

// lineOf returns an event as one line of JSON.
func lineOf(event *Event) ([]byte, error) {
	l := line{event.Time.UTC().Format(timeLayout), *event, event.Duration.Microseconds(), event.Findings}
	text, err := json.Marshal(&l, lineOptions)
	return append(escapeUnprintable(text), '\n'), err
}

func cut(name string) string { return name[:min(len(name), maxTextLength)] }

// escapeUnprintable keeps a name from forging a line or steering a terminal.
// JSON itself escapes only the characters below the space.
func escapeUnprintable(line []byte) []byte {
	if !slices.ContainsFunc(line, func(b byte) bool { return b > '~' }) {
		return line
	}
	var escaped []byte
	for _, r := range string(line) {
		switch {
		case strconv.IsPrint(r):
			escaped = utf8.AppendRune(escaped, r)
		case r > 0xffff:
			escaped = utf8.AppendRune(escaped, utf8.RuneError)
		default:
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		}
	}
	return escaped
}
