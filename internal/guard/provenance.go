package guard

import (
	"regexp"
	"slices"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/provenance"
)

// checkProvenance refuses a from_user argument that the user never typed.
func (in *inspection) checkProvenance(arguments *lazyArguments) {
	if len(in.tool.FromUser) == 0 {
		return
	}
	line := in.tool.Lines.FromUser
	words, err := in.x.guard.options.Vault.Words(in.x.ctx, in.x.caller.Pseudonym)
	if err != nil {
		in.refuse(storeDown, line)
		return
	}
	said := provenance.Words(words)
	for _, path := range in.tool.FromUser {
		for _, value := range in.required(arguments, path, line) {
			if cause := in.fromUser(value, path, said); cause != nil {
				in.refuse(cause, line)
			}
		}
	}
}

func (in *inspection) fromUser(v jsonedit.Value, path *jsonedit.Path, said *provenance.Said) *fault {
	switch text := string(v.Text()); v.Kind() {
	case jsonedit.String:
		if said.HasText(text) || said.HasAmount(text) || in.isRestoredLink(text) {
			return nil
		}
	case jsonedit.Number:
		if said.HasAmount(text) {
			return nil
		}
	case jsonedit.Object, jsonedit.Array:
		return in.allFromUser(v, path, said)
	default:
		return invalidArgument(path, jsonedit.ErrWrongType)
	}
	return &fault{
		code: codeNotFromUser, cause: "the argument " + path.String() + " must come from the user, and the user did not type this value",
		next: "Ask the user for it. Do not take it from a tool's result.",
	}
}

// plainName matches a member's name that a schema could have given. Any other is data.
var plainName = regexp.MustCompile(`^[A-Za-z_][\w-]{0,39}$`)

func (in *inspection) allFromUser(container jsonedit.Value, path *jsonedit.Path, said *provenance.Said) *fault {
	if container.Len() == 0 {
		return invalidArgument(path, errMissing)
	}
	for name, member := range container.Members() {
		if text := name.Text(); !plainName.Match(text) || len(in.scanner.ScanName(text)) > 0 {
			if cause := in.fromUser(name, path, said); cause != nil {
				return cause
			}
		}
		if cause := in.fromUser(member, path, said); cause != nil {
			return cause
		}
	}
	for _, element := range container.Elements() {
		if cause := in.fromUser(element, path, said); cause != nil {
			return cause
		}
	}
	return nil
}

// A model can pass a reference on but cannot change it, so it carries nothing out.
func (in *inspection) isRestoredLink(text string) bool {
	return slices.ContainsFunc(in.call.Restored, func(r restored) bool { return r.Type == policy.LinkType && string(r.Value) == text })
}
