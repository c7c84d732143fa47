package guard

import (
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/http/httpguts"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// A bound argument is taken out of its tool's schema, so the client never
// learns that the server wants it mirrored in a header. The guard notes that
// from tools/list, for every replica, and adds the header itself.

const (
	boundHeadersLife    = 30 * 24 * time.Hour
	boundHeadersRefresh = 10 * time.Second
)

// boundHeaders maps a tool and a bound path, joined by a space, to a header's name.
type boundHeaders map[string]string

// knownBoundHeaders spares bound calls a trip to the store.
type knownBoundHeaders struct {
	mutex    sync.Mutex
	byServer map[string]datedBoundHeaders
}

type datedBoundHeaders struct {
	headers boundHeaders
	read    time.Time
}

func (x *exchange) boundHeaders(fresh bool) boundHeaders {
	known := &x.guard.boundHeaders
	known.mutex.Lock()
	cached := known.byServer[x.server.Name]
	known.mutex.Unlock()
	if !fresh && time.Since(cached.read) < boundHeadersRefresh {
		return cached.headers
	}
	headers := boundHeaders{}
	note, _ := x.guard.options.Vault.Note(x.ctx, "", "bound-headers/"+x.server.Name)
	if json.Unmarshal(note, &headers) != nil && !fresh {
		headers = cached.headers
	}
	known.remember(x.server.Name, headers)
	return headers
}

func (k *knownBoundHeaders) remember(server string, headers boundHeaders) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.byServer == nil {
		k.byServer = map[string]datedBoundHeaders{}
	}
	k.byServer[server] = datedBoundHeaders{headers, time.Now()}
}

// learnBoundHeaders reads a tools/list result.
func (x *exchange) learnBoundHeaders(tools jsonedit.Value) {
	learned := boundHeaders{}
	for _, definition := range tools.Elements() {
		tool := string(definition.Get("name").Text())
		for _, rule := range x.server.Tool(tool).Bind {
			if header := mcp.MirrorHeader(definition.Get("inputSchema"), rule.Names); httpguts.ValidHeaderFieldName(header) {
				learned[tool+" "+rule.Path.String()] = header
			}
		}
	}
	if len(learned) == 0 {
		return
	}
	// The list may come in pages.
	for key, header := range x.boundHeaders(true) {
		if learned[key] == "" {
			learned[key] = header
		}
	}
	x.guard.boundHeaders.remember(x.server.Name, learned)
	if note, err := json.Marshal(learned); err == nil {
		_ = x.guard.options.Vault.PutNote(x.ctx, "", "bound-headers/"+x.server.Name, note, boundHeadersLife) // The next list tries again.
	}
}

func (in *inspection) mirrorBound(m *parsed, arguments *lazyArguments) {
	headers := in.x.request.headers
	if m.Method != mcp.CallTool || len(in.tool.Bind) == 0 || headers.Get(mcp.NameHeader) == "" {
		return
	}
	known := in.x.boundHeaders(false)
	for _, rule := range in.tool.Bind {
		header := known[in.call.Tool+" "+rule.Path.String()]
		for value := range rule.Path.Select(arguments.current()) {
			switch {
			case header == "":
			case headers.Sent():
				in.refuse(mirrorsUnread, 0)
			default:
				headers.Set(header, mcp.EncodeHeader(string(value.Text())))
			}
		}
	}
}
