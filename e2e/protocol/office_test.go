package protocol

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// Both profileURI and signedURL are changed on the way out.
	profileURI  = "crm://people/" + manager
	handbookURI = "docs://handbook"
	aDay        = 24 * 60 * 60 * 1000
	// roundState looks like personal data, but must come back as it left.
	roundState = "round=1;for=" + contact
)

var (
	question = &mcp.CreateMessageParams{
		MaxTokens: 50, Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "Greet " + manager}}},
	}
	form = &mcp.ElicitParams{
		Message:         "Who stands in for " + manager + "?",
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{"deputy":{"type":"string"}}}`),
	}
)

func say(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func newOffice() *mcp.Server {
	office := mcp.NewServer(&mcp.Implementation{Name: "office", Version: "1"}, &mcp.ServerOptions{
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		SetCacheable: func(_ context.Context, _ mcp.Request, cacheable *mcp.Cacheable) {
			*cacheable = mcp.Cacheable{TTLMs: aDay, CacheScope: "public"}
		},
	})
	for name, handler := range map[string]mcp.ToolHandler{
		"lookup":       func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return say(staff), nil },
		"slow_lookup":  hangUpFirst,
		"interview":    askDuringTheCall,
		"round_lookup": askInRounds,
	} {
		office.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, handler)
	}
	for uri, text := range map[string]string{profileURI: "Joined in May.", signedURL: "The plan.", handbookURI: "Be kind."} {
		office.AddResource(&mcp.Resource{URI: uri, Name: text}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, Text: text}}}, nil
		})
	}
	office.AddPrompt(&mcp.Prompt{Name: "brief", Arguments: []*mcp.PromptArgument{{Name: "reader"}}},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{
				{Role: "user", Content: &mcp.ResourceLink{URI: profileURI, Name: "Joined in May."}},
				{Role: "user", Content: &mcp.ResourceLink{URI: signedURL, Name: "The plan."}},
			}}, nil
		})
	return office
}

// hangUpFirst leaves its result to a GET with Last-Event-ID.
func hangUpFirst(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	request.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: time.Millisecond})
	return say(staff), nil
}

func askDuringTheCall(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if _, err := request.Session.CreateMessage(ctx, question); err != nil {
		return nil, err
	}
	answer, err := request.Session.Elicit(ctx, form)
	if err != nil {
		return nil, err
	}
	return say(answer.Action), nil
}

func askInRounds(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	switch answers := request.Params.InputResponses; {
	case len(answers) == 0:
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"greeting": question, "deputy": form}, RequestState: roundState}, nil
	case len(answers) != 2 || request.Params.RequestState != roundState:
		return nil, fmt.Errorf("got %d answers, or another state", len(answers))
	}
	return say(staff), nil
}
