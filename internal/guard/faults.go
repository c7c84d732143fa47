package guard

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// Refusal codes. They are part of the contract, and docs/refusals.md lists them.
const (
	codeBlocked             mcp.Code = "blocked"
	codeDenied              mcp.Code = "denied"
	codeToolChanged         mcp.Code = "tool_changed"
	codeMalformed           mcp.Code = "malformed"
	codeTooLarge            mcp.Code = "too_large"
	codeTooDeep             mcp.Code = "too_deep"
	codeUnsupported         mcp.Code = "unsupported"
	codeHeaderMismatch      mcp.Code = "header_mismatch"
	codeUnknownServer       mcp.Code = "unknown_server"
	codeUnknownCall         mcp.Code = "unknown_call"
	codeOverloaded          mcp.Code = "overloaded"
	codePlaceholder         mcp.Code = "placeholder"
	codeUnknownPlaceholder  mcp.Code = "unknown_placeholder"
	codeInternalDestination mcp.Code = "internal_destination"
	codeStoreUnavailable    mcp.Code = "store_unavailable"
	codeNoIdentity          mcp.Code = "no_identity"
	codeIdentityMismatch    mcp.Code = "identity_mismatch"
	codeInvalidArgument     mcp.Code = "invalid_argument"
	codeNotFromUser         mcp.Code = "not_from_user"
	codeOverLimit           mcp.Code = "over_limit"
	codeApprovalPending     mcp.Code = "approval_pending"
	codeApprovalCancelled   mcp.Code = "approval_cancelled"
	codeCanary              mcp.Code = "canary"
	codeInjection           mcp.Code = "injection"
)

// A fault is a reason to refuse a message. It holds no protected value.
type fault struct {
	code mcp.Code
	// cause is a clause. "%s" at its start stands for the message: "the result".
	cause string
	// next tells the sender of a request what to do.
	next string
	// status is for a request that has no id to answer. The default is 400.
	status    int
	retryable bool

	requestID, confirmURL string
}

const (
	tellOperator = "Tell the user that the operator has to look into it."
	sendLess     = "Send less at once."
)

var (
	overloaded = &fault{
		code: codeOverloaded, cause: "the guard is too busy to inspect more now", next: "Try again in a moment.",
		status: http.StatusServiceUnavailable, retryable: true,
	}
	storeDown = &fault{
		code: codeStoreUnavailable, cause: "the guard's store is unavailable", next: "Make the same call again in a moment.",
		status: http.StatusServiceUnavailable, retryable: true,
	}
	unknownServer = &fault{
		code: codeUnknownServer, cause: "the guard's policy lists no server for this route", next: tellOperator,
		status: http.StatusBadGateway,
	}
	unknownCall = &fault{code: codeUnknownCall, cause: "%s came apart from its call, and the guard cannot tell which tool's rules apply"}
	tooDeep     = &fault{
		code: codeTooDeep, cause: fmt.Sprintf("%%s is nested more than %d levels deep", jsonedit.MaxDepth), next: "Send flatter data.",
	}
	badCharset  = unsupported("%s has a charset other than UTF-8", "Send UTF-8.", http.StatusUnsupportedMediaType)
	badEncoding = unsupported("%s has a content encoding that the guard does not read", "Send it uncompressed.", http.StatusUnsupportedMediaType)
	upgrade     = unsupported("the guard cannot inspect an upgraded connection", "Use Streamable HTTP.", http.StatusBadRequest)
	// To a GET, 405 tells a client that the server offers no stream.
	endlessStream = unsupported("a stream that stays open cannot pass Envoy's BUFFERED response body mode",
		"The operator can set FULL_DUPLEX_STREAMED.", http.StatusMethodNotAllowed)
)

func unsupported(cause, next string, status int) *fault {
	return &fault{code: codeUnsupported, cause: cause, next: next, status: status}
}

func tooLarge(limit int) *fault {
	return &fault{
		code: codeTooLarge, cause: fmt.Sprintf("%%s is larger than the limit of %d bytes", limit), next: sendLess,
		status: http.StatusRequestEntityTooLarge,
	}
}

// malformed takes an error of jsonedit or mcp, which quote nothing.
func malformed(err error) *fault {
	if errors.Is(err, jsonedit.ErrDepth) {
		return tooDeep
	}
	return &fault{code: codeMalformed, cause: "%s cannot be read (" + err.Error() + ")", next: "Send one well-formed JSON-RPC message."}
}

// refusal words a fault for the model: what is wrong, whether the tool ran, and what to do.
func (f *fault) refusal(direction audit.Direction, method mcp.Method, ran mcp.ToolRan, traceID string) *mcp.Refusal {
	isCall := method == mcp.CallTool || method == mcp.TaskResult || method == mcp.GetTask || method == mcp.NotifyTask
	var text string
	switch {
	case direction == audit.Input && method == mcp.CallTool:
		text = f.sentence("the call") + ", so the tool was not called. " + f.next
	case direction == audit.Input:
		text = f.sentence("the request") + ", so the server did not get the request. " + f.next
	case !isCall:
		text = f.sentence("the answer") + ", so the answer was withheld."
	case ran == mcp.RanYes:
		text = f.sentence("the result") + ", so the result was withheld. The tool did run: do not repeat a call that changes something. " + f.afterResult()
	default:
		text = f.sentence("the result") + ", so the result was withheld. The tool may have run: check before you repeat a call that changes something. " + f.afterResult()
	}
	refusal := &mcp.Refusal{
		Text: text, Code: f.code, ToolRan: ran, TraceID: traceID,
		RequestID: f.requestID, ConfirmURL: f.confirmURL, Retryable: f.retryable,
	}
	if f.code == codeHeaderMismatch {
		refusal.ErrorCode = mcp.ErrorHeaderMismatch
	}
	return refusal
}

func (f *fault) sentence(message string) string {
	text := f.cause
	if text[:2] == "%s" {
		text = message + text[2:]
	}
	return string(text[0]-'a'+'A') + text[1:]
}

func (f *fault) afterResult() string {
	switch {
	case f.retryable:
		return "A call that only reads can be tried again in a moment."
	case f.code == codeTooLarge:
		return "Ask for less at once."
	}
	return "Tell the user."
}
