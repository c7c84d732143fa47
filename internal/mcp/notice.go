package mcp

import (
	"strconv"
	"strings"
	"time"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

// TextBlock returns a content block that holds text.
func TextBlock(text string) []byte {
	return append(jsonedit.AppendString([]byte(`{"type":"text","text":`), text), '}')
}

// A Notice is something that the guard has to say about a result.
type Notice struct {
	// Text is for the model.
	Text string
	// Key and Detail, raw JSON, go into _meta for the host, unless Key is "".
	Key    string
	Detail []byte
}

// Annotate adds notices to the result of a method, where its model will see them.
func Annotate(result jsonedit.Value, method Method, notices []Notice) {
	if len(notices) == 0 || result.Kind() != jsonedit.Object {
		return
	}
	text := joinTexts(notices)
	switch method {
	case CallTool, TaskResult:
		if content := result.Get("content"); content.Kind() == jsonedit.Array {
			content.Append(TextBlock(text))
		} else if !NeedsInput(result) && !CreatedTask(result).Exists() {
			result.Set("content", []byte("["+string(TextBlock(text))+"]"))
		}
	case GetPrompt:
		if messages := result.Get("messages"); messages.Kind() == jsonedit.Array {
			messages.Append([]byte(`{"role":"user","content":` + string(TextBlock(text)) + "}"))
		}
	case ReadResource:
		// An item of its own, so that the resource itself stays as it is.
		if contents := result.Get("contents"); contents.Kind() == jsonedit.Array {
			item := []byte(`{"uri":"hushproc:notice","mimeType":"text/plain","text":`)
			contents.Append(append(jsonedit.AppendString(item, text), '}'))
		}
	default:
	}
	addMeta(result, notices)
}

// AnnotateError adds notices to the message of a JSON-RPC error.
func AnnotateError(rpcError jsonedit.Value, notices []Notice) {
	if message := rpcError.Get("message"); len(notices) > 0 && message.Kind() == jsonedit.String {
		end := len(message.Text())
		message.ReplaceText(end, end, []byte("\n"+joinTexts(notices)))
	}
}

func joinTexts(notices []Notice) string {
	texts := make([]string, len(notices))
	for i, notice := range notices {
		texts[i] = notice.Text
	}
	return strings.Join(texts, "\n")
}

func addMeta(result jsonedit.Value, notices []Notice) {
	existing := result.Get("_meta")
	var entries []string
	for _, notice := range notices {
		switch {
		case notice.Key == "":
		case existing.Kind() == jsonedit.Object:
			existing.Set(notice.Key, notice.Detail)
		default:
			entries = append(entries, strconv.Quote(notice.Key)+":"+string(notice.Detail))
		}
	}
	if len(entries) > 0 {
		result.Set("_meta", []byte("{"+strings.Join(entries, ",")+"}"))
	}
}

// MakePrivate keeps a cacheable result from other users, and from outliving
// the placeholders in it.
func MakePrivate(result jsonedit.Value, life time.Duration) {
	if scope := result.Get("cacheScope"); scope.Exists() && !scope.Is("private") {
		scope.ReplaceWithString([]byte("private"))
	}
	if ttl := result.Get("ttlMs"); ttl.Kind() == jsonedit.Number {
		if ms, _ := strconv.ParseFloat(string(ttl.Raw()), 64); ms > float64(life.Milliseconds()) {
			ttl.Replace(strconv.AppendInt(nil, life.Milliseconds(), 10))
		}
	}
}
