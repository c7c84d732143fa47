package mcp

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

// HTTP headers of the protocol, in lower case.
const (
	SessionHeader = "mcp-session-id"
	NameHeader    = "mcp-name"
	// ParamPrefix starts each header that mirrors an argument.
	ParamPrefix = "mcp-param-"
)

const wrapperStart, wrapperEnd = "=?base64?", "?="

// DecodeHeader returns the value that a mirrored header stands for.
func DecodeHeader(header string) string {
	inner, starts := strings.CutPrefix(header, wrapperStart)
	inner, ends := strings.CutSuffix(inner, wrapperEnd)
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(inner, "=")); starts && ends && err == nil {
		return string(decoded)
	}
	return header
}

// EncodeHeader returns the header that mirrors a value.
func EncodeHeader(value string) string {
	unprintable := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	if unprintable || strings.TrimSpace(value) != value || strings.HasPrefix(value, wrapperStart) {
		return wrapperStart + base64.StdEncoding.EncodeToString([]byte(value)) + wrapperEnd
	}
	return value
}

// MirrorText returns a string, number or boolean as a header states it.
func MirrorText(v jsonedit.Value) (text string, mirrored bool) {
	switch v.Kind() {
	case jsonedit.String:
		return string(v.Text()), true
	case jsonedit.Number, jsonedit.Bool:
		return string(v.Raw()), true
	default:
		return "", false
	}
}

// Mirrors reports whether a decoded header states v.
func Mirrors(header string, v jsonedit.Value) bool {
	text, mirrored := MirrorText(v)
	if v.Kind() != jsonedit.Number || text == header {
		return mirrored && text == header
	}
	stated, err := strconv.ParseFloat(header, 64)
	actual, _ := strconv.ParseFloat(text, 64)
	return err == nil && stated == actual
}

// NameMember returns the parameter that the Mcp-Name header mirrors.
func NameMember(method Method) string {
	switch {
	case strings.HasPrefix(string(method), "resources/"):
		return "uri"
	case strings.HasPrefix(string(method), "tasks/"):
		return "taskId"
	}
	return "name"
}

// MirrorHeader returns the header that mirrors the argument which names lead
// to in an input schema, or "".
func MirrorHeader(schema jsonedit.Value, names []string) string {
	for _, name := range names {
		schema = schema.Get("properties").Get(name)
	}
	if suffix := schema.Get("x-mcp-header").Text(); len(suffix) > 0 {
		return ParamPrefix + strings.ToLower(string(suffix))
	}
	return ""
}

// Traceparent reads W3C trace context. Both ids are "" unless it is well formed.
func Traceparent(value string) (traceID, spanID string, sampled bool) {
	parts := strings.Split(value, "-")
	if len(parts) < 4 || !isID(parts[1], 16) || !isID(parts[2], 8) {
		return "", "", false
	}
	flags, _ := strconv.ParseUint(parts[3], 16, 8)
	return strings.ToLower(parts[1]), strings.ToLower(parts[2]), flags&1 == 1
}

func isID(text string, size int) bool {
	id, err := hex.DecodeString(text)
	return err == nil && len(id) == size && strings.Trim(text, "0") != ""
}
