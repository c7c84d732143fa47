package guard

import (
	"errors"
	"strings"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

var (
	overDailyLimit = &fault{code: codeOverLimit, cause: "%s would pass the user's limit for 24 hours", next: keepToLimit}
	tooManyPending = &fault{
		code: codeOverLimit, cause: "too many calls already wait for this user's confirmation", next: "Ask the user to confirm or cancel those first.",
	}
	tooLargeToConfirm = &fault{code: codeTooLarge, cause: "the arguments are too large for a person to confirm", next: sendLess}
)

// seekApproval lets a call through only once its owner has confirmed it, and
// charges it to the day's limits.
func (in *inspection) seekApproval(m *parsed, arguments *lazyArguments) {
	rule := in.tool.Approval
	if rule == nil && len(in.charges) == 0 {
		return
	}
	if in.dry {
		if rule != nil {
			in.refuse(pending("", ""), rule.Line)
		}
		return
	}

	x, approvals := in.x, in.x.guard.options.Approvals
	wanted := approval.Call{
		Owner: x.caller, Server: x.server.Name, Tool: in.call.Tool, MaskedTool: in.event.Tool,
		Arguments: arguments.current().AppendCanonical(nil), Charges: in.charges, TraceID: in.call.TraceID,
	}
	in.call.admitted = &wanted
	elicited := mcp.RemoveOwnRound(m.Params)
	if !elicited && mcp.IsLaterRound(m.Params) {
		continues, err := approvals.ClaimRound(x.ctx, wanted, string(m.Params.Get("requestState").Text()))
		if in.refuseOnError(err) || continues {
			return
		}
	}
	if rule == nil {
		if within, err := approvals.Charge(x.ctx, wanted); !in.refuseOnError(err) && !within {
			in.refuse(overDailyLimit, 0)
		}
		return
	}

	// A client that can open the page is asked at once; its retry then waits.
	elicit := !elicited && m.IsRequest() && x.policy.Console.URL != "" && mcp.TakesURLElicitation(m.Params)
	summary, cause := summarize(rule, in.call.Tool, arguments.current())
	if cause != nil {
		in.refuse(cause, rule.Line)
		return
	}
	wanted.Summary, wanted.TTL = summary, rule.TTL
	if !elicit {
		wanted.Wait = rule.Wait
	}
	outcome, err := approvals.Submit(x.ctx, wanted)
	if in.refuseOnError(err) {
		return
	}
	in.event.RequestID = outcome.RequestID
	if cause := x.faultOf(outcome); cause != nil {
		in.refuse(cause, rule.Line)
	}
	if elicit && outcome.State == approval.Pending {
		in.elicitation = "This action waits for your confirmation. Nothing has happened yet."
	}
}

func (x *exchange) faultOf(outcome approval.Outcome) *fault {
	switch outcome.State {
	case approval.Granted:
		return nil
	case approval.OverLimit:
		return overDailyLimit
	case approval.TooManyPending:
		return tooManyPending
	case approval.Pending:
		if x.policy.Console.URL == "" {
			return pending(outcome.RequestID, "")
		}
		return pending(outcome.RequestID, approval.ConfirmURL(x.policy.Console.URL, outcome.RequestID))
	default:
		return &fault{
			code: codeApprovalCancelled, cause: "the user did not confirm this call", requestID: outcome.RequestID,
			next: "Do not try it again unless the user asks.",
		}
	}
}

func pending(requestID, confirmURL string) *fault {
	where := ""
	if confirmURL != "" {
		where = " at " + confirmURL
	}
	return &fault{
		code: codeApprovalPending, cause: "nothing has happened yet: the user must confirm this call first",
		next:      "Ask the user to confirm it" + where + " and to tell you when that is done. Then make exactly the same call again.",
		requestID: requestID, confirmURL: confirmURL,
	}
}

func (in *inspection) refuseOnError(err error) bool {
	switch {
	case err == nil:
		return false
	case errors.Is(err, approval.ErrNoName):
		in.x.warnNameless()
		in.refuse(nameless, 0)
	case errors.Is(err, approval.ErrTooLarge):
		in.refuse(tooLargeToConfirm, 0)
	default:
		in.refuse(storeDown, 0)
	}
	return true
}

// summarize fills in the policy's template from the real arguments. It fails
// where the tool could read another value than the person would.
func summarize(rule *policy.Approval, tool string, arguments jsonedit.Value) (string, *fault) {
	if len(rule.Summary) == 0 {
		return "Run " + tool, nil
	}
	var summary strings.Builder
	for _, part := range rule.Summary {
		if part.Path == nil {
			summary.WriteString(part.Text)
			continue
		}
		targets, err := part.Path.Resolve(arguments)
		if err != nil {
			return "", invalidArgument(part.Path, err)
		}
		var values []string
		for _, target := range targets {
			if target.Value.Kind() == jsonedit.String {
				values = append(values, string(target.Value.Text()))
			} else if target.Value.Exists() {
				values = append(values, string(target.Value.AppendCanonical(nil)))
			}
		}
		if len(values) == 0 {
			values = []string{"(not given)"}
		}
		summary.WriteString(strings.Join(values, ", "))
	}
	return summary.String(), nil
}

// allowNextRound lets a confirmed call that asks for input go on without a second confirmation.
func (in *inspection) allowNextRound(result jsonedit.Value) {
	if admitted := in.call.admitted; admitted != nil && mcp.NeedsInput(result) {
		// If this is lost, the next round only needs a confirmation of its own.
		_ = in.x.guard.options.Approvals.AllowRound(in.x.ctx, *admitted, string(result.Get("requestState").Text()))
	}
}
