package guard

import (
	"errors"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

// lazyArguments are a call's arguments as the tool would get them, with the
// edits so far. Most calls never need them.
type lazyArguments struct {
	params jsonedit.Value
	docs   []*jsonedit.Doc
}

// current returns them, or a missing value if a changed name made two keys equal.
func (a *lazyArguments) current() jsonedit.Value {
	if len(a.docs) == 0 {
		raw := []byte("{}")
		if given := a.params.Get("arguments"); given.Kind() > jsonedit.Null {
			raw = given.Render(nil)
		}
		if !a.push(raw) {
			return jsonedit.Value{}
		}
	}
	return a.docs[len(a.docs)-1].Root()
}

// commit makes the edits to the current arguments visible in them.
func (a *lazyArguments) commit() bool {
	last := a.docs[len(a.docs)-1]
	return !last.Edited() || a.push(last.Render(nil))
}

// writeBack puts the arguments into the call, if a commit changed them.
func (a *lazyArguments) writeBack() {
	if len(a.docs) > 1 {
		a.params.Set("arguments", a.current().Raw())
	}
}

func (a *lazyArguments) push(raw []byte) bool {
	doc, err := jsonedit.Parse(raw)
	if err == nil {
		a.docs = append(a.docs, doc)
	}
	return err == nil
}

func (a *lazyArguments) release() {
	for _, doc := range a.docs {
		doc.Release()
	}
}

var errMissing = errors.New("it is missing")

// required returns the values at a path that a rule needs, or refuses the call.
func (in *inspection) required(arguments *lazyArguments, path *jsonedit.Path, line int) []jsonedit.Value {
	targets, err := path.Resolve(arguments.current())
	if err == nil && len(targets) == 0 {
		err = errMissing
	}
	values := make([]jsonedit.Value, len(targets))
	for i, target := range targets {
		if values[i] = target.Value; !target.Value.Exists() && err == nil {
			err = errMissing
		}
	}
	if err != nil {
		in.refuse(invalidArgument(path, err), line)
		return nil
	}
	return values
}

func invalidArgument(path *jsonedit.Path, err error) *fault {
	return &fault{
		code: codeInvalidArgument, cause: "the argument " + path.String() + " cannot be checked (" + err.Error() + ")",
		next: "Give it once, with the name and type that the tool's schema has.",
	}
}
