package guard

import (
	"slices"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
)

var (
	nameless = &fault{
		code: codeNoIdentity, cause: "this tool needs to know who the user is, and the request names nobody",
		next: "Tell the user to sign in, or to ask the operator.",
	}
	consoleToken = &fault{
		code: codeNoIdentity, cause: "the request carries a token for the console, with which an agent could confirm its own calls",
		next: tellOperator,
	}
)

func (in *inspection) requireName() {
	caller := &in.x.caller
	if !caller.Named {
		in.x.warnNameless()
		in.refuse(nameless, 0)
	} else if audience := caller.Claims["aud"]; audience != "" && audience == in.x.policy.Console.ClientID {
		in.refuse(consoleToken, 0)
	}
}

// bind sets arguments from the verified identity.
func (in *inspection) bind(arguments *lazyArguments) {
	for _, rule := range in.tool.Bind {
		if cause := in.bindOne(arguments, rule); cause != nil {
			in.refuse(cause, rule.Line)
			return
		}
	}
	arguments.writeBack()
}

func (in *inspection) bindOne(arguments *lazyArguments, rule policy.Bind) *fault {
	claim, verified := in.x.caller.Claim(rule.Claim)
	if !verified {
		return &fault{code: codeNoIdentity, cause: "the user's identity has no claim " + rule.Claim + ", which this tool needs", next: tellOperator}
	}
	targets, err := rule.Path.Resolve(arguments.current())
	if err != nil {
		return invalidArgument(rule.Path, err)
	}
	target := targets[0] // A path of plain names has exactly one.
	switch kind := target.Value.Kind(); {
	case kind == jsonedit.Missing:
		raw := jsonedit.AppendString(nil, claim)
		for _, name := range slices.Backward(target.Rest[1:]) {
			raw = slices.Concat(jsonedit.AppendString([]byte("{"), name), []byte(":"), raw, []byte("}"))
		}
		target.Parent.Add(target.Rest[0], raw)
		if !arguments.commit() {
			return tooDeep
		}
	case kind != jsonedit.String && kind != jsonedit.Number:
		return invalidArgument(rule.Path, jsonedit.ErrWrongType)
	case string(target.Value.Text()) != claim:
		return &fault{
			code: codeIdentityMismatch, cause: "the argument " + rule.Path.String() + " names somebody other than the signed-in user",
			next: "You can act only for that user: leave the argument out.",
		}
	case kind == jsonedit.Number:
		// A tool that reads numbers as floats would round a long id to a neighbour's.
		target.Value.ReplaceWithString([]byte(claim))
		arguments.commit()
	}
	return nil
}

// isOwnValue reports whether a position holds a value that the user or their
// identity vouches for, which is never masked.
func isOwnValue(tool *policy.Tool, steps []jsonedit.Step) bool {
	return tool.FromUser.Cover(steps) ||
		slices.ContainsFunc(tool.Bind, func(rule policy.Bind) bool { return rule.Path.Match(steps) == jsonedit.At })
}
