package inspect

import (
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/sheet"
)

// A Value is one thing to inspect, with all that is known of where it stands.
type Value struct {
	JSON jsonedit.Value
	// Text is a string decoded, or a number as it was written.
	Text  []byte
	Place jsonedit.Place
	Scope
	Form Form
	// opensWrapper says that the untrusted wrapper goes around this very value.
	opensWrapper bool
	// harmless says that the finders have seen its like, and found nothing.
	harmless bool
	// hasFindings says that the search holds some.
	hasFindings bool
	// order is its position among the values of its batch, and later among those of the message.
	order int32
	// digest, unless 0, stands for its text and the names that lead to it.
	digest digest
}

// A Form says what kind of thing a value is.
type Form uint8

// Finders read the text of the forms up to Number.
const (
	String Form = iota
	Name
	Number
	// Document is a string that holds JSON, whose values are collected one by one.
	Document
	// Unwanted is any value that the policy key `only` leaves out.
	Unwanted
	// Unreadable is the bytes of a file that cannot be inspected, or may not pass.
	Unreadable
)

// A Role says what a string is for, where that changes how it is inspected.
type Role uint8

// The roles.
const (
	Data Role = iota
	// Prose is free text beside a tool's data, or a file's content.
	Prose
	// Description is text about something, so the name of its field says nothing.
	Description
	// Choice is a value that must be sent back exactly, so only a secret counts in it.
	Choice
	// Typed is what a person has entered in the receiver's own form.
	Typed
	// Argument is an argument of a prompt, or one that is being completed.
	Argument
	// URI names a resource, and URITemplate a family of them.
	URI
	URITemplate
)

// A Scope is what holds for a value and all within it. It is passed by value.
type Scope struct {
	// Tool is the tool that the value belongs to, or that it describes.
	Tool *policy.Tool
	Role Role
	// Answer says that it is a client's answer to a server's request.
	Answer bool
	// InData says that it is within a tool's own data, which a policy's paths reach.
	InData bool
	// Structured says that it is in the structured form of that data, of which a result often has a copy as text.
	Structured bool
	// Nesting counts the strings that hold it as JSON.
	Nesting uint8

	// sheet, unless nil, holds what was found in it as a part of a larger text.
	sheet *sheet.Sheet
	// root is the depth of $.
	root int16
	// pruning says that Options.Keep keeps just some parts of it.
	pruning bool
	// wrapped says that it is inside an untrusted wrapper.
	wrapped bool
	// decoded says that it is the text of a file, which its place calls encoded.
	decoded bool
	// boxed says that the tool's data is a box around its return value.
	boxed bool
}

// Steps returns the way to the value from $, or from the message's root outside
// a tool's data, in the memory of buffer.
func (v *Value) Steps(buffer []jsonedit.Step) []jsonedit.Step {
	return v.Place.Steps(buffer, int(v.root))
}

// A Span is the bytes [Start, End) of a value's text.
type Span struct{ Start, End int }

// All returns the span of the whole text.
func (v *Value) All() Span { return Span{0, len(v.Text)} }
