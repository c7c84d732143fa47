package console

import (
	"strconv"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

// An argument is a value of a call, laid out for a person. It has Text if it is
// a string, Fields if it holds other values, and otherwise its JSON Literal.
type argument struct {
	Name    revealed
	Text    revealed
	Literal string
	Fields  []argument
}

func parseArguments(arguments []byte) argument {
	doc, err := jsonedit.Parse(arguments)
	if err != nil {
		return argument{Text: reveal(string(arguments))}
	}
	defer doc.Release()
	return layOut("", doc.Root())
}

func layOut(name string, value jsonedit.Value) argument {
	laidOut := argument{Name: reveal(name)}
	switch value.Kind() {
	case jsonedit.Object:
		for member, field := range value.Members() {
			laidOut.Fields = append(laidOut.Fields, layOut(string(member.Text()), field))
		}
	case jsonedit.Array:
		for i, element := range value.Elements() {
			laidOut.Fields = append(laidOut.Fields, layOut("#"+strconv.Itoa(i+1), element))
		}
	case jsonedit.String:
		laidOut.Text = reveal(string(value.Text()))
	default:
	}
	if laidOut.Text == nil && laidOut.Fields == nil {
		laidOut.Literal = string(value.Raw())
	}
	return laidOut
}

// Suspicious reports whether a name or a value within holds invisible characters.
func (a argument) Suspicious() bool {
	for _, field := range a.Fields {
		if field.Suspicious() {
			return true
		}
	}
	return a.Name.suspicious() || a.Text.suspicious()
}
