package audit

import (
	"strconv"
	"unicode/utf8"
)

const (
	timeLayout = "2006-01-02T15:04:05.000000Z"
	// maxTextLength cuts a name that a client made up, so that it cannot fill the log.
	maxTextLength = 256
)

// appendLine appends an event as one line of JSON, without its empty fields.
func appendLine(line []byte, e *Event) []byte {
	line = append(e.Time.UTC().AppendFormat(append(line, `{"time":"`...), timeLayout), '"')
	line = appendField(line, `,"trace_id":`, e.TraceID)
	line = appendField(line, `,"direction":`, string(e.Direction))
	line = appendField(line, `,"server":`, e.Server)
	line = appendField(line, `,"method":`, e.Method)
	line = appendField(line, `,"tool":`, e.Tool)
	line = appendField(line, `,"user":`, string(e.User))
	line = appendField(line, `,"mode":`, e.Mode)
	line = appendField(line, `,"outcome":`, string(e.Outcome))
	line = appendField(line, `,"code":`, e.Code)
	line = appendField(line, `,"request_id":`, e.RequestID)
	if e.Injection {
		line = append(line, `,"injection":true`...)
	}
	line = appendField(line, `,"canary_owner":`, string(e.CanaryOwner))
	line = appendList(line, `,"key_ids":`, e.KeyIDs)
	line = appendField(line, `,"policy":`, e.Policy)
	if e.Bytes > 0 {
		line = strconv.AppendInt(append(line, `,"bytes":`...), int64(e.Bytes), 10)
	}
	line = strconv.AppendInt(append(line, `,"duration_us":`...), e.Duration.Microseconds(), 10)
	opening := `,"findings":[{"type":`
	for _, finding := range e.Findings {
		line = appendText(append(line, opening...), finding.Type)
		line = appendField(line, `,"action":`, finding.Action)
		line = strconv.AppendInt(append(line, `,"count":`...), int64(finding.Count), 10)
		line = appendList(line, `,"tokens":`, finding.Tokens[:min(len(finding.Tokens), MaxTokens)])
		opening = `},{"type":`
	}
	if len(e.Findings) > 0 {
		line = append(line, "}]"...)
	}
	return append(line, "}\n"...)
}

func appendField(line []byte, name, text string) []byte {
	if text == "" {
		return line
	}
	return appendText(append(line, name...), text)
}

func appendList(line []byte, name string, texts []string) []byte {
	if len(texts) == 0 {
		return line
	}
	line = append(append(line, name...), '[')
	for _, text := range texts {
		line = append(appendText(line, text), ',')
	}
	line[len(line)-1] = ']'
	return line
}

// appendText escapes all that does not print, so no name can forge a line or
// steer a terminal.
func appendText(line []byte, text string) []byte {
	const digits = "0123456789abcdef"
	line = append(line, '"')
	for _, r := range text[:min(len(text), maxTextLength)] {
		switch {
		case r == '"' || r == '\\':
			line = append(line, '\\', byte(r))
		case ' ' <= r && r <= '~':
			line = append(line, byte(r))
		case strconv.IsPrint(r):
			line = utf8.AppendRune(line, r)
		case r > 0xffff:
			line = utf8.AppendRune(line, utf8.RuneError)
		default:
			line = append(line, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
		}
	}
	return append(line, '"')
}
